"""Answers drawn from a landscape and its networks: routes, statistics, funnels and measures."""
