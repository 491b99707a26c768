"""Readers of the standard instance formats. Each gives plain arrays, or an error that names the line."""
