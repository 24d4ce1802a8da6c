"""Figures: the overview, the transparency report, accuracy and forecasts."""
