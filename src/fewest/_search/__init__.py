"""The search algorithms, one a file. None of them chooses another, or knows a puzzle."""
