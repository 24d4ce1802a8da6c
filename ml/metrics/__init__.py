"""Measuring models, audits and agreement."""
