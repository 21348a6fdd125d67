"""Pattern databases over merged pieces."""
