"""The open and closed states of a best-first search."""
