"""Labels, history and answers as CSV or JSON Lines."""
