"""What `play` serves: the levels in hand, the solver beside them, and the local server."""
