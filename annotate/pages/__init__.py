"""The desk and the pages around it."""
