"""Settings, URLs, Celery and the `flagdesk` entry point."""
