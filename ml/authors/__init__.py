"""Who writes, and among whom: their traits, their record and their network."""
