"""Kernels: arrays in, arrays out. They allocate nothing, link to nothing and release the GIL.

They are written in Numba's subset of Python, and compiled when the package is built. A kernel imports only
from this folder, so the folder's contents say whether compiled code is current.
"""
