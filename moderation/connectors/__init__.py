"""Webhooks, Discourse and Discord: each tells a platform what the outbox holds."""
