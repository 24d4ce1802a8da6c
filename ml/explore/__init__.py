"""Cluster a community's comments, and describe the clusters."""
