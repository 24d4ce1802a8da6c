"""Exporting and erasing a person, and retention."""
