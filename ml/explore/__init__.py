"""Find the kinds of comment in a community, by clustering."""
