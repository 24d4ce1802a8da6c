"""The event feed, and retried delivery from the outbox to any connector."""
