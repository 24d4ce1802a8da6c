"""Pages for signing in, for one's own account and for a community's members."""
