"""Creating a community, and changing its settings."""
