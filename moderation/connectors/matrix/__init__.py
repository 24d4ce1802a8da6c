"""A bot in Matrix rooms, through the client-server API."""
