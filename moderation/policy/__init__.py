"""Thresholds, rules and the watch list, and how a score becomes a status and a case."""
