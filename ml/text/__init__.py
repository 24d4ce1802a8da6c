"""Normalising, splitting, matching and comparing text."""
