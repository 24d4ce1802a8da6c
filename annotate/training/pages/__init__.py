"""Pages for versions, recipes and thresholds."""
