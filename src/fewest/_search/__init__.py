"""The search algorithms, one to a file. None knows a puzzle by name."""
