"""What follows from the rules alone: reversal, invariants, packing, symmetry and abstractions."""
