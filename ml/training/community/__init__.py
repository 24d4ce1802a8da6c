"""Adapting a base model to a community, and the gate that a version must pass."""
