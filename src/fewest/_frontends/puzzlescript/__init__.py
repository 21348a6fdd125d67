"""PuzzleScript games, as increpare/PuzzleScript 4db08eb plays them."""
