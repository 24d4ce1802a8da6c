"""Clustering a community's comments, and labelling a cluster."""
