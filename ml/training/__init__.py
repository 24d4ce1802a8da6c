"""Makes models. `ml.serving` never imports this package."""
