"""Packs of levels: drawings with text between them, as in `.xsb` and `.sok` files, or XML as in `.slc`."""
