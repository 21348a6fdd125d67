"""The reader for puzzle files in TOML."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import AbstractContextManager
from typing import Any

from ..._model.board import as_list, make_board
from ..._model.errors import InputError, located, quoted, unknown
from ..._model.notation.alphabet import Alphabet
from ..._model.notation.drawing import Style
from ..._model.notation.position import ANY, as_text, row_width, split_rows, split_words
from ..._model.pickling import Remembered
from ..builder.builder import Builder
from ..builder.rule_puzzle import PuzzleFamily
from ..puzzle import Puzzle, Variant
from .lines import KeyLines, parse_toml
from .symbols import SymbolFinder

Table = dict[str, Any]
_POSITION_KEYS = ("start", "goal", "avoid")
_FILE_KEYS = ("name", "symbols", "board", "moves", "after", "look", *_POSITION_KEYS)
_SHAPE_KEYS = ("grid", "hypercube", "edges", "sites")
_GROUND_KEYS = ("floor", "ground", "walls")
_RULE_KEYS = ("rule", "directions", "at", "cost", "when", "letters", "everywhere")
_CYCLE_KEYS = ("cycles", "inverse", "cost", "when")
_HOMES = dict.fromkeys(_FILE_KEYS, "at the top of the file, before any [table]")
_HOMES |= dict.fromkeys(_GROUND_KEYS, "under [board]") | {"after": "in a table of its own: [after]"}


def read_toml(text: str, name: str, file: str | None = None) -> Puzzle:
    return _PuzzleFile(text, name, file).puzzle()


class _PuzzleFile:
    def __init__(self, text: str, name: str, file: str | None) -> None:
        self.document = parse_toml(text)
        self.lines = KeyLines(text)
        self.file = file
        self._check_keys(self.document, _FILE_KEYS)
        self.name = self.document.get("name", name)
        if not isinstance(self.name, str):
            raise InputError("the name must be text", line=self.lines.of("name"))
        board = self._table("board")
        self._check_keys(board, _SHAPE_KEYS + _GROUND_KEYS, "board")
        self.shape = {key: value for key, value in board.items() if key in _SHAPE_KEYS}
        self.ground = {key: value for key, value in board.items() if key in _GROUND_KEYS}
        self.moves = {name: self._move(name, move) for name, move in self._table("moves").items()}
        self.after = self._optional_table("after")
        self.look = self._optional_table("look")
        self.sites = None if self.shape == {"grid": "auto"} else self._count_sites()
        self.style, self.alphabet = self._notation()

    def puzzle(self) -> Puzzle:
        start = self.document.get("start")
        if self.sites is not None:
            return self._build(self.shape, start)
        with self._at("start"):
            own_shape = None if start is None else self._shape_of(as_text(start))

        def build(shape: tuple[int, int]) -> Puzzle:
            return self._build({"grid": shape}, start if shape == own_shape else None)

        shaped = Remembered(build, 64)

        def level(text: str, _metric: str | None) -> Puzzle:
            return shaped(self._shape_of(text))

        # Faults in the file are reported now, not with the first level.
        sample = self._on_no_level() if own_shape is None else shaped(own_shape)
        with self._at("start"):
            sample._pose(None, None, Variant())
        return PuzzleFamily(self.name, level, (), start, self.alphabet.listed, self.style, sample._notes)

    def _shape_of(self, text: str) -> tuple[int, int]:
        if drawing := self.style.drawing_in(text, (*self.alphabet.names, ANY)):
            return len(drawing.rows), len(drawing.rows[0])
        if not (rows := self.alphabet.split_rows(text)):
            raise InputError('with grid = "auto" the board takes its shape from the start; give one')
        if re.search(r"\n\s*\n", text.strip()):
            raise InputError("this holds several levels; give a pack with --levels")
        for words in split_rows(text) if sum(map(len, rows)) > len(split_words(text)) else ():
            if len(words) > 1 and max(map(len, words)) > 1:
                fix = (
                    f"write {self.style.floor} for the floor"
                    if self.style.is_drawn
                    else "give the floor a symbol"
                )
                raise InputError(f"in the row {quoted(' '.join(words))} a space is not a site; {fix}")
        return len(rows), row_width(rows)

    def _at(self, *path: str) -> AbstractContextManager[None]:
        part = " ".join(path).replace("moves ", "move ", 1) if path[0] != "board" else "board"
        return located(file=self.file, line=self.lines.of(*path), part=part)

    def _table(self, key: str) -> Table:
        table = self.document.get(key)
        if not isinstance(table, dict) or not table:
            raise InputError(f"the file needs a [{key}] table with something in it", line=self.lines.of(key))
        return table

    def _optional_table(self, key: str) -> Table:
        if not isinstance(table := self.document.get(key, {}), dict):
            raise InputError(
                f"`{key}` is a table: write [{key}], and its entries below", line=self.lines.of(key)
            )
        for name in table.keys() & set(_POSITION_KEYS):
            if "->" not in str(table[name]):
                raise InputError(f"`{name}` belongs {_HOMES[name]}", line=self.lines.of(key, name))
        return table

    def _check_keys(self, table: Table, known: Collection[str], *path: str) -> None:
        for key in table.keys() - set(known):
            with located(line=self.lines.of(*path, key)):
                raise (
                    InputError(f"`{key}` belongs {_HOMES[key]}")
                    if key in _HOMES
                    else unknown("key", key, known)
                )

    def _move(self, name: str, move: object) -> Table:
        with self._at("moves", name):
            if name in _POSITION_KEYS + _GROUND_KEYS and not re.search("->|cycles", str(move)):
                raise InputError(f"`{name}` belongs {_HOMES[name]}")
            if isinstance(move, str):
                return {"rule": move}
            if isinstance(move, dict):
                self._check_keys(move, _RULE_KEYS + _CYCLE_KEYS, "moves", name)
            if not isinstance(move, dict) or ("rule" in move) == ("cycles" in move):
                raise InputError('a move is a rule like "o . -> . o", or a table with `rule` or `cycles`')
            kind, keys = ("rule", _RULE_KEYS) if "rule" in move else ("cycles", _CYCLE_KEYS)
            for key in move.keys() - set(keys):
                raise InputError(f"`{key}` does not go with `{kind}`")
            if not isinstance(move.get("inverse", False), bool):
                raise InputError("`inverse` is true or false")
            if move.get("inverse") and f"{name}'" in self.document["moves"]:
                raise InputError(f"its inverse would share the name of the move {name}'")
            return move

    def _count_sites(self) -> int:
        with self._at("board", *list(self.shape)[-1:]):
            return make_board(**self.shape).sites

    def _notation(self) -> tuple[Style, Alphabet]:
        floor, ground, walls = map(self.ground.get, _GROUND_KEYS)
        with self._at("board", "floor"):
            Alphabet((), floor)
        with self._at("board", "ground"):
            implied = Alphabet((), floor if walls is None else floor or ".", ground)
        with self._at("board", "walls"):
            style = Style.read_keys(implied.floor, floor, walls)
        if (listed := self.document.get("symbols")) is None:
            listed = self._found_symbols(SymbolFinder(self.sites, style, implied.listed))
        with self._at("symbols"):
            return style, Alphabet(as_list(listed, 'a list of symbols, like ["o", "."]'), floor, ground)

    def _found_symbols(self, finder: SymbolFinder) -> list[str]:
        for key in _POSITION_KEYS:
            with self._at(key):
                finder.add_positions(self.document.get(key, []))
        entries = {("moves", name): move for name, move in self.moves.items()}
        entries |= {
            ("after", name): each if isinstance(each, dict) else {"rule": each}
            for name, each in self.after.items()
        }
        finder.weigh([entry.get("rule") for entry in entries.values()])
        for path, entry in entries.items():
            with self._at(*path):
                if "rule" in entry:
                    finder.add_rule(entry["rule"])
                finder.add_conditions(entry.get("when"))
        for key in ("goal", "avoid"):
            with self._at(key):
                finder.add_conditions(self.document.get(key))
        if not finder.symbols():
            raise InputError("the file names no symbols; give it a `goal` or `symbols`", line=1)
        return finder.symbols()

    def _build(self, shape: Table, start: object) -> Puzzle:
        goal, avoid = self.document.get("goal"), self.document.get("avoid", ())
        return self._built(shape, self.moves, start=start, goal=goal, avoid=avoid, after=self.after)

    def _on_no_level(self) -> Puzzle:
        """The parts that fit any board, on the smallest."""

        def anywhere(table: Table) -> Table:
            placed = {"at", "cycles"}
            return {
                name: each
                for name, each in table.items()
                if not isinstance(each, dict) or placed.isdisjoint(each)
            }

        def conditions(key: str) -> list[Table]:
            given = self.document.get(key)
            return [
                each for each in (given if isinstance(given, list) else [given]) if isinstance(each, dict)
            ]

        parts = {
            "goal": conditions("goal") or None,
            "avoid": conditions("avoid"),
            "after": anywhere(self.after),
        }
        return self._built({"grid": (1, 1)}, anywhere(self.moves), **parts)

    def _built(self, shape: Table, moves: Table, **parts: Any) -> Puzzle:
        with self._at("board"):
            builder = Builder(self.name, symbols=self.alphabet.listed, **shape, **self.ground)
        for name, move in moves.items():
            with self._at("moves", name):
                (builder.rule if "rule" in move else builder.cycles)(name, **move)
        try:
            return builder.build(**parts, look=self.look)
        except InputError as error:
            with self._at(*re.sub("^move ", "moves ", error.part or "start").split(" ", 1)):
                raise
