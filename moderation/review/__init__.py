"""Deciding, escalating, undoing and reversing."""
