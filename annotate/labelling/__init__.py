"""Labelling jobs and spot checks."""
