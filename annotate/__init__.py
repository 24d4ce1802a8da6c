"""People judging, and learning from them."""
