"""The review desk, the list and the history."""
