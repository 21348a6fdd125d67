"""Where a breadth-first search keeps its layers: a set, a hash table, bitmaps or a disk."""
