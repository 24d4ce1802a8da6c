"""Validating and storing the comments, edits and deletions that a platform sends."""
