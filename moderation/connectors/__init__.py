"""Connections to platforms. Each platform is a folder, listed in registry.py."""
