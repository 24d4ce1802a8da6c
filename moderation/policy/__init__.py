"""Thresholds, rules and automations, and how they give a comment its status and its case."""
