"""Backup and restore, the health check and metrics."""
