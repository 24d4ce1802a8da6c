"""Learning a community's rules from their wording, examples and removals."""
