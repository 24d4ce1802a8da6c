"""Pages for signing in, running a community and reporting a comment."""
