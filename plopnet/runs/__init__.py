"""The Run: how it is computed, its tables, its manifest and its folder."""
