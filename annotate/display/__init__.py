"""How users' text and scores are shown: marked, masked, veiled and put in words."""
