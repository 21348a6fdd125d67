"""The ways to state a puzzle, one folder each. All end in a `Puzzle`, which poses the model's questions."""
