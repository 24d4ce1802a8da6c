"""Loading a model and scoring with it. Needs no torch."""
