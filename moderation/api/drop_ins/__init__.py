"""Other services' APIs, answered by Flagdesk, so that their clients need only a new URL and key."""
