"""Notices on pages, and alerts by e-mail or chat."""
