"""Admissible heuristics: the interface, and one file or folder a kind."""
