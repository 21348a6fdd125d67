"""Twisty puzzles, from twsearch's and cubing.js's files."""
