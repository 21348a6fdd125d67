"""Stating a puzzle as rules. The catalogue and every file format end here."""
