"""The transaction in which all state, events, outbox rows and tallies are written."""
