"""Features of authors: their traits, their record and their network."""
