"""Rules as arrays: packed states, the kernels' look-up tables, and ranks."""
