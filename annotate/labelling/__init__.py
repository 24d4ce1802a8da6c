"""Labelling jobs and second opinions."""
