"""The Discourse connector."""
