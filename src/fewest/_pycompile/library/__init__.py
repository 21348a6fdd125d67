"""Python's built-ins, written in the part of Python that can be compiled, and compiled with their callers.

A `raise` here gives the state back to plain Python, which then raises the real error.
"""

from . import arrays, dicts, entries, iterators, maths, sequences, tables, text

__all__ = ["arrays", "dicts", "entries", "iterators", "maths", "sequences", "tables", "text"]
