"""Numba kernels: arrays in, arrays out. They allocate nothing and release the GIL."""
