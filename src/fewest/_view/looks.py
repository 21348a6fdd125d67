"""The shape, colour and label of each symbol, the same in SVG and in the terminal."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

from .._model.notation.alphabet import FLOOR
from .._model.notation.drawing import WALL
from .._model.notation.legend import Appearance, Artwork, Legend
from .._model.notation.position import ANY
from .._model.pictured import OFF_THE_BOARD
from .colours import BLUE, GOAL, GREY, RED, colours_of, ink_on, letter_colour, piece_of

Shape = Literal["tile", "peg", "lamp", "player", "box", "target", "mark", "floor", "wall", "any", "nothing"]
Cells = tuple[str, ...]


class Look(NamedTuple):
    shape: Shape
    label: str = ""
    fill: str = GREY
    piece: str | None = None  # the same on any ground and at any twist; None for what never slides
    mark: str | None = None  # the symbol of the ground beneath

    @property
    def ink(self) -> str:
        return ink_on(self.fill)


Looks = dict[str, Look]

_FLOOR, _WALL = Look("floor"), Look("wall", fill="#565c68")
_FIXED = {WALL: _WALL, ANY: Look("any", ANY), OFF_THE_BOARD: Look("nothing")}
_BY_ROLE = {
    "floor": _FLOOR,
    "wall": _WALL,
    "target": Look("target", fill=GOAL),
    "player": Look("player", fill=BLUE),
    "box": Look("box", fill="#d0a468"),
}
_LAMPS = {"0": Look("lamp", "0", "#47536b"), "1": Look("lamp", "1", "#ffd24a")}
_FACE_COLOURS = dict(zip("URFDLB", "WRGYOB", strict=True))
_PLAYER = "@"
_INSTEAD_OF_RED = "#8a94a6"


def site_looks(symbols: Collection[str], first: Cells, legend: Legend, targets: Collection[str]) -> Looks:
    """For the symbols seen, and the rest of the puzzle's. What the puzzle says of one comes first."""
    fixed = _FIXED | {legend.floor or FLOOR: _FLOOR}
    fixed |= {"0": _FLOOR} if legend.symbols and legend.floor is None and _zero_is_blank(first) else {}
    spellings = {symbol for symbol in legend.on_marks if not legend.is_mark(symbol)}
    others = {*symbols, *legend.symbols} - fixed.keys() - spellings
    looks = fixed | _pieces(others, is_a_puzzles=bool(legend.symbols))
    for symbol in others & {*targets, *legend.on_marks}:
        looks[symbol] = Look("mark", symbol, GOAL if symbol in targets else looks[symbol].fill)
    looks = {symbol: _as_told(symbol, look, legend) for symbol, look in looks.items()}
    for symbol, (piece, mark) in legend.on_marks.items():
        own = looks[symbol] if symbol == mark else _as_told(symbol, looks[piece], legend)
        looks[symbol] = own._replace(mark=mark)
    return looks


def block_looks(symbols: Collection[str], legend: Legend, wanted: Collection[str]) -> Looks:
    """Only the blocks that the goal wants are red."""
    looks = _FIXED | {FLOOR: _FLOOR}
    for letter in set(symbols) - looks.keys():
        usual = _INSTEAD_OF_RED if letter_colour(letter) == RED else letter_colour(letter)
        looks[letter] = Look("tile", letter, RED if letter in wanted else usual, letter)
    return {symbol: _as_told(symbol, look, legend) for symbol, look in looks.items()}


def cube_looks(symbols: Collection[str]) -> Looks:
    """The letters of the faces have the usual colours; any others are taken for colours' initials."""
    names = set(symbols) - {ANY}
    initials = {name: _FACE_COLOURS[name] if names <= _FACE_COLOURS.keys() else name for name in names}
    colours = colours_of(initials.values())
    return _FIXED | {name: Look("tile", name, colours[initial]) for name, initial in initials.items()}


def set_looks(symbols: Collection[str]) -> Looks:
    """Each set has its own row, so a label leaves out its name, and its colours run through the rainbow."""
    by_set, looks = defaultdict[str, dict[str, str]](dict), dict(_FIXED)
    for symbol in set(symbols) - _FIXED.keys():
        name, _, label = symbol.rpartition(":")
        by_set[name][label] = symbol
    for own in by_set.values():
        looks |= {
            own[label]: Look("tile", label, fill, piece_of(own[label]))
            for label, fill in colours_of(own).items()
        }
    return looks


def disc_looks(discs: Sequence[str]) -> Looks:
    return {disc: Look("tile", disc, fill, disc) for disc, fill in colours_of(discs).items()}


def _pieces(symbols: set[str], *, is_a_puzzles: bool) -> Looks:
    if is_a_puzzles and symbols == {"o"}:
        return {"o": Look("peg", "o", BLUE, "o")}
    if is_a_puzzles and symbols == _LAMPS.keys():
        return _LAMPS
    looks = {
        symbol: Look("tile", symbol, fill, piece_of(symbol)) for symbol, fill in colours_of(symbols).items()
    }
    return looks | {_PLAYER: _BY_ROLE["player"]._replace(piece=_PLAYER)} if _PLAYER in symbols else looks


def _as_told(symbol: str, look: Look, legend: Legend) -> Look:
    told = legend.appearances.get(symbol, Appearance())
    if told.role in _BY_ROLE:
        slides = told.role in ("player", "box")
        look = _BY_ROLE[told.role]._replace(piece=look.piece or symbol if slides else None)
    elif told.role is not None and look.shape == "player":
        look = look._replace(shape="tile", label=symbol)
    return look._replace(
        fill=told.colour or look.fill, label=look.label if told.label is None else told.label
    )


def _zero_is_blank(cells: Cells) -> bool:
    """Whether 0 is the gap among distinct tiles, rather than a digit or a dark lamp."""
    counts = Counter(cells)
    tiles = [count for symbol, count in counts.items() if symbol not in ("0", WALL, ANY)]
    return set(tiles) == {1} and len(tiles) > counts["0"] > 0


def artwork_looks(symbols: Iterable[str], artwork: Artwork) -> Looks:
    """For where no sprite can be drawn: the character and the main colour of the top object that shows."""
    looks = {}
    for symbol in symbols:
        shown = [name for name in symbol.split("+") if name and any(artwork.sprites[name])]
        colours = Counter(filter(None, artwork.sprites[shown[-1]])) if shown else Counter([artwork.backdrop])
        label = artwork.glyphs.get(shown[-1], shown[-1][0]) if shown else " "
        looks[symbol] = Look("tile", label, max(colours, key=colours.__getitem__))
    return looks
