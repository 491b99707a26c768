"""Grids of runs or trials on local cores or a cluster, and the two papers' experiments."""
