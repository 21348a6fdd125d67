"""Where moves commute, a solution is how often each is made. Elimination finds all of those."""
