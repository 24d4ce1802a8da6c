"""The scoring worker, the live model and model versions."""
