"""Puzzle files in TOML."""
