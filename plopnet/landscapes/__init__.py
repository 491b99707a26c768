"""Spaces and their distances, problems, file readers and samplers."""
