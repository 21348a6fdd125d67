"""A PuzzleScript game's text as a puzzle."""

from __future__ import annotations

import re
from dataclasses import replace

from ..._model.errors import InputError, located, quoted, warn
from ..._model.notation.legend import Artwork
from ..._model.turns import ACTION, KEYS, Command, TurnGame, WinCondition
from .glyphs import Glyphs
from .levels import own_levels
from .names import Names
from .objects import Drawn, read_objects
from .palettes import USUAL_PALETTE, Palette
from .prelude import Setting, read_prelude
from .puzzle import TurnPuzzle
from .rule_syntax import DIRECTIONS
from .rules import read_rules
from .sections import PRELUDE, Line, sections_of

_SOUND = re.compile(
    rf"(\w+)\s+(?:(move|cantmove|action|create|destroy)\s+(?:(?:{'|'.join(DIRECTIONS)})\s+)*)?\d+"
)
_SOUND_EVENT = re.compile(
    r"sfx(?:10|[0-9])|undo|restart|cancel|titlescreen|(?:start|end)(?:game|level)|(?:show|close)message"
)
_WIN = re.compile(r"(all|some|any|no)\s+(\w+)(?:\s+on(?:\s+(\w+))?)?")


def read_puzzlescript(text: str, name: str) -> TurnPuzzle:
    sections = sections_of(text)
    settings = read_prelude(sections[PRELUDE])
    palette = _palette(settings)
    objects = read_objects(sections["objects"], palette)
    names = Names(objects, sections["legend"], sections["collisionlayers"])
    for needed in ("player", "background"):
        if needed not in names.meanings:
            raise InputError(
                f"no object, and no name in the legend, is {quoted(needed)}",
                line=objects[0].line if objects else 1,
            )
    _check_sounds(sections["sounds"], names)
    wins = [line for line in sections["winconditions"] if line.text]
    game = _game(sections["rules"], wins, names, settings)

    typed = _glyphs_as_typed(names, text.split("\n"))
    goal = " and ".join(" ".join(line.text.split()) for line in wins) or "a rule gives the command win"
    artwork = _artwork(objects, names, typed, _backdrop(settings, palette))
    glyphs = Glyphs(names, artwork, typed, goal, game.keeps_checkpoint)
    if not (levels := own_levels(sections["levels"], text, glyphs)):
        raise InputError("the game has no levels", line=text.rstrip().count("\n") + 1)
    title = settings["title"].value if "title" in settings else ""
    return TurnPuzzle(title or name, game, glyphs, ["", *names.value_of], levels)


def _game(rules: list[Line], wins: list[Line], names: Names, settings: dict[str, Setting]) -> TurnGame:
    bare = TurnGame(
        layers=names.layers,
        blocks=(),
        player=names.presence("player"),
        wins=(),
        keys=tuple(key for key in range(len(KEYS)) if key != ACTION or "noaction" not in settings),
        opens_with_rules="run_rules_on_level_start" in settings,
        needs_player_to_move="require_player_movement" in settings,
        keeps_checkpoint=False,
    )
    game = replace(
        bare, blocks=read_rules(rules, names, bare), wins=tuple(_win(line, names) for line in wins)
    )
    return replace(game, keeps_checkpoint=Command.RESTART in game.commands)


def _win(line: Line, names: Names) -> WinCondition:
    with located(line=line.number):
        if not (match := _WIN.fullmatch(line.text)):
            raise InputError(
                "a win condition is like `no Gem`, `some Player on Exit` or `all Target on Crate`"
            )
        place = names.presence(match[3]) if match[3] else None
        return WinCondition(
            "all" if match[1] == "all" else "no" if match[1] == "no" else "some",
            names.presence(match[2]),
            place,
        )


def _check_sounds(lines: list[Line], names: Names) -> None:
    """No sound bears on play, and the engine plays on without a mistaken one."""
    for number, text, _ in (line for line in lines if line.text):
        match = _SOUND.fullmatch(text)
        if not match or not (match[1] in names.meanings if match[2] else _SOUND_EVENT.fullmatch(match[1])):
            warn("a sound is like `sfx0 123456` or `Crate move 123456`", line=number)


def _palette(settings: dict[str, Setting]) -> Palette:
    line, name = settings.get("color_palette", (None, USUAL_PALETTE))
    with located(line=line):
        return Palette(name)


def _backdrop(settings: dict[str, Setting], palette: Palette) -> str:
    line, colour = settings.get("background_color", (None, "black"))
    with located(line=line):
        return next(filter(None, palette.colours(colour)), "#000000")


def _glyphs_as_typed(names: Names, lines: list[str]) -> dict[str, str]:
    typed = {}
    for name, (kind, _, line) in names.meanings.items():
        if len(name) == 1 and kind != "property":
            words = lines[line - 1].replace("=", " = ").split()
            typed[name] = next((word for word in words if word.lower() == name), name)
    return typed


def _artwork(objects: list[Drawn], names: Names, typed: dict[str, str], backdrop: str) -> Artwork:
    glyphs = {
        names[name].objects[0]: glyph
        for name, glyph in reversed(typed.items())
        if names[name].kind == "object"
    }
    return Artwork({each.name: each.pixels for each in objects}, glyphs, backdrop)
