"""The graphs that a cheapest-first search records."""
