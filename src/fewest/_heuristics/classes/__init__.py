"""Pattern databases with one entry for each symmetry class."""
