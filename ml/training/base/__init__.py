"""Training the base models that ship with Flagdesk."""
