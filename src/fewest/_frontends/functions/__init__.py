"""Puzzles given as a Python function or a mapping."""
