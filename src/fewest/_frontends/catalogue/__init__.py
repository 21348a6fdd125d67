"""The catalogue, written with the public builder."""
