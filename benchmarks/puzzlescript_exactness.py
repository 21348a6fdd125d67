"""Holds fewest to PuzzleScript's own engine: its recorded tests, random keys, and known lengths."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import subprocess
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import fewest
from fewest._frontends.puzzle import Variant
from fewest._frontends.puzzlescript.puzzle import TurnPuzzle
from fewest._frontends.puzzlescript.reader import read_puzzlescript
from fewest._model.notation.text import plain_lines
from fewest._model.turn_question import TurnQuestion, TurnState
from fewest._model.turns import KEYS, OPENING, Command
from fewest._successors.turns import TurnPlayer

_RECORDED_KEYS = ("up", "left", "down", "right", "action")
_SAME = "the same"


def engine_says(checkout: Path, driver: Path, *task: object) -> Iterator[dict[str, Any]]:
    command = ["node", Path(__file__).with_name("puzzlescript_engine_says.js"), driver, *task]
    environment = os.environ | {"PUZZLESCRIPT": str(checkout)}
    said = subprocess.run(list(map(str, command)), env=environment, stdout=subprocess.PIPE, check=True).stdout
    return map(json.loads, said.splitlines())


class Session:
    """What a recording needs and a search does not: undo, the key to restart, and the next level."""

    def __init__(self, text: str, messages: list[bool], entry: int) -> None:
        self._puzzle, self._messages = read_puzzlescript(plain_lines(text), "test"), messages
        self._flags = {line.strip().lower() for line in text.splitlines()}
        self._game = replace(self._puzzle._game, keeps_checkpoint=True)
        self._enter(entry)

    def press(self, key: int | str) -> None:
        if key == "undo":
            self._undo()
        elif key == "restart" and "norestart" not in self._flags:
            self._earlier.append(self.state)
            checkpoint = self.state.cells[len(self.state.cells) // 2 :]
            self._open(replace(self.state, cells=2 * checkpoint))
        elif isinstance(key, int):
            before, self.state = self.state, self._played(self.state, KEYS.index(_RECORDED_KEYS[key]))
            if _board(self.state) != _board(before):
                self._earlier.append(before)
        if self.state.is_won:
            self._enter(self._entry + 1)

    def board(self) -> str:
        """As the recordings have it: down the columns, in lines as long as a row, each cell named once."""
        position = self._puzzle._glyphs.picture(self.state)
        columns, numbers, text = self.state.columns, dict[str, int](), ""
        for site, cell in enumerate(
            (cell for column in range(columns) for cell in position[column::columns]), 1
        ):
            names = " ".join(sorted(cell.split("+")))
            text += "" if names in numbers else f"{names}:"
            text += f"{numbers.setdefault(names, len(numbers))}," + "\n" * (site % columns == 0)
        return text

    def _enter(self, entry: int) -> None:
        """Behind a message, and after the last level, keys still move the last board, but cannot win."""
        self._entry = entry
        if entry == len(self._messages) or self._messages[entry]:
            winless = self._game.with_rules(lambda rule: rule._replace(commands=rule.commands & ~Command.WIN))
            self.state = replace(self.state, is_won=False)
            self._player = TurnPlayer(replace(winless, wins=()), self.state, print)
            return
        drawn = self._puzzle._glyphs.read(
            self._puzzle._own_levels[self._messages[:entry].count(False)].position
        )
        drawn = replace(drawn, cells=drawn.cells * (1 if self._puzzle._game.keeps_checkpoint else 2))
        self._player, self._earlier = TurnPlayer(self._game, drawn, print), list[TurnState]()
        self._open(drawn)

    def _open(self, drawn: TurnState) -> None:
        self.state: TurnState = self._played(drawn, OPENING) if self._game.opens_with_rules else drawn

    def _played(self, state: TurnState, key: int) -> TurnState:
        return self._player.after(state, key) or state

    def _undo(self) -> None:
        """It leaves the checkpoint as it is."""
        while self._earlier and "noundo" not in self._flags:
            if (board := _board(self._earlier.pop())) != _board(self.state):
                self.state = replace(self.state, cells=board + self.state.cells[len(board) :])
                return


def _board(state: TurnState) -> bytes:
    return state.cells[: len(state.cells) // 2]


def recorded_tests(checkout: Path, driver: Path) -> Iterator[tuple[str, str]]:
    for test in engine_says(checkout, driver, "recorded"):
        try:
            session = Session(test["text"], test["messages"], test["entry"])
        except fewest.FewestError as error:
            yield (
                test["name"],
                f"refused, as {test['left_out']}" if test["left_out"] else f"WRONGLY refused: {error}",
            )
            continue
        for key in test["inputs"]:
            session.press(key)
        yield test["name"], _SAME if session.board() == test["board"] else "WRONG board"


def random_keys(checkout: Path, driver: Path, files: list[Path]) -> Iterator[tuple[str, str]]:
    load = cache(fewest.load)
    for said in engine_says(checkout, driver, "keys", *files):
        name = f"{Path(said['file']).name} {said.get('level', '')}"
        try:
            puzzle = load(said["file"])
        except fewest.FewestError as error:
            yield (
                name,
                f"refused, as {said['left_out']}" if "left_out" in said else f"WRONGLY refused: {error}",
            )
            continue
        assert isinstance(puzzle, TurnPuzzle)
        if "left_out" in said:
            yield name, f"WRONGLY read, though {said['left_out']}"
        else:
            yield (
                name,
                _compared(
                    puzzle._pose(puzzle._own_levels[said["level"] - 1].position, None, Variant()), said
                ),
            )


def _compared(question: TurnQuestion, said: dict[str, Any]) -> str:
    """Where a turn never settles, the engine's last board is wherever it was stopped."""
    states = [] if question.never_opens else [question.start]
    for key in said["keys"]:
        states += [step.state for step in question.steps_named(states[-1], key)]
    digests = [_digest(question, state) for state in states]
    is_won = bool(states) and states[-1].is_won
    return (
        _SAME
        if (digests, is_won) == (said["digests"][: -1 if said["endless"] else None], said["won"])
        else "WRONG"
    )


def _digest(question: TurnQuestion, state: TurnState) -> str:
    rows = (",".join(map(_as_json, row)) for row in question.notation.picture(state)._rows)
    return hashlib.md5(f"[[{'],['.join(rows)}]]".encode()).hexdigest()


@cache
def _as_json(cell: str) -> str:
    return json.dumps(sorted(filter(None, cell.split("+"))), separators=(",", ":"), ensure_ascii=False)


def known_lengths(demos: Path, lengths: Path) -> Iterator[tuple[str, str]]:
    """Where only a least length is known, no shorter solution may be found."""
    load = cache(fewest.load)
    for known in json.loads(lengths.read_text()):
        limit = known["at_least"] - 1 if "at_least" in known else None
        result = fewest.solve(load(demos / known["game"]), level=known["level"], max_moves=limit)
        is_right = result.length == known.get("length") and result.status != "out_of_budget"
        yield f"{known['game']} {known['level']}", _SAME if is_right else f"WRONG length {result.length}"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.puzzlescript_exactness", description=__doc__)
    parser.add_argument("checkout", type=Path, help="of increpare/PuzzleScript")
    parser.add_argument("driver", type=os.path.abspath, help="a Node module that plays that engine headless")
    parser.add_argument("lengths", type=Path, help="a JSON list of demo levels, with `length` or `at_least`")
    given = parser.parse_args()
    demos, is_right = given.checkout / "src/demo", True
    warnings.simplefilter("ignore")
    for title, verdicts in {
        "recorded tests": recorded_tests(given.checkout, given.driver),
        "levels under random keys": random_keys(given.checkout, given.driver, sorted(demos.glob("*.txt"))),
        "lengths": known_lengths(demos, given.lengths),
    }.items():
        tally = Counter[str]()
        for name, verdict in verdicts:
            tally[verdict] += 1
            if verdict.startswith("WRONG"):
                print(f"{name}: {verdict}", flush=True)
                is_right = False
        print(
            f"{title}: {'; '.join(f'{count} {verdict}' for verdict, count in tally.most_common())}",
            flush=True,
        )
    raise SystemExit(not is_right)


if __name__ == "__main__":
    main()
