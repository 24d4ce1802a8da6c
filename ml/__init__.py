"""Text in, scores out. Knows nothing of Django."""
