"""Statements of reasons, and appeals against removals, sanctions and rejected reports."""
