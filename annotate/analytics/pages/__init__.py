"""The overview and the transparency report."""
