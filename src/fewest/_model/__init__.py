"""Puzzles, moves, positions and results in plain Python: the reference semantics."""
