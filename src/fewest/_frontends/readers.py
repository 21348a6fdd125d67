"""Which front end reads a puzzle file. Any other suffix is TOML."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

from .._model.notation.text import read_text
from .puzzle import Puzzle

#: By suffix, a module and its function from a file's text and name to a `Puzzle`. Only one is imported.
READERS = {
    ".tws": ("twisty.tws", "read_tws"),
    ".def": ("twisty.tws", "read_tws"),
    ".json": ("twisty.kpuzzle", "read_kpuzzle"),
    ".psvn": ("psvn.reader", "read_psvn"),
    ".pddl": ("planning.puzzle", "read_pddl"),
    ".sas": ("planning.puzzle", "read_sas"),
    ".txt": ("puzzlescript.reader", "read_puzzlescript"),
}


def read_file(file: str) -> Puzzle:
    path, text = Path(file), read_text(file)
    if path.suffix.lower() not in READERS:
        from .toml.reader import read_toml

        return read_toml(text, path.stem, file)
    module, function = READERS[path.suffix.lower()]
    read = getattr(import_module(f".{module}", __package__), function)
    puzzle: Puzzle = read(text, path.name.partition(".")[0])
    return puzzle
