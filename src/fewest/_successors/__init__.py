"""Successor generators, and the task that offers them for a question."""
