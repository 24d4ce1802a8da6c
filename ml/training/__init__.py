"""Makes models. Serving code never imports this package."""
