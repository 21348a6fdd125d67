"""Readers that turn files into puzzles."""
