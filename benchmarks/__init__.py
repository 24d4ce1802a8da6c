"""Flagdesk beside its peers. docs/benchmarks.md says how to run each module."""
