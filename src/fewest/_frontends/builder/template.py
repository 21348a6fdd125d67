"""Reading a template, and what is to be placed on it."""

from __future__ import annotations

from collections.abc import Mapping

from ..._model.design import Span, Template
from ..._model.errors import InputError, located, quoted
from ..._model.levels import Opened
from ..._model.notation.ground import BARE
from ..._model.rules import only


def read_template(of_board: Opened, text: str, place: Mapping[str, object]) -> Template:
    game, spelling, floor = of_board.game, of_board.spelling, of_board.game.ground.floor
    with located(part="template"):
        (pattern,) = spelling.goal([text]).as_patterns
        fixed = {site: only(symbols) for site, symbols in pattern.guard}
        open_sites = tuple(site for site in range(game.sites) if site not in fixed)
    with located(part="--place"):
        amounts = {
            _placeable(of_board, str(name)): Span.read(each, f"the number of {name}")
            for name, each in place.items()
        }
    if not of_board.takes_walls and game.wall in {*fixed.values(), *amounts}:
        raise InputError("a wall could stand in a cycle's way, so this puzzle's templates take none")
    symbols = bytes(fixed.get(site, game.wall if floor is None else floor) for site in range(game.sites))
    return Template(game.ground, game.wall, spelling.board, symbols, open_sites, amounts).checked()


def _placeable(of_board: Opened, name: str) -> int:
    ground, alphabet = of_board.game.ground, of_board.spelling.alphabet
    symbol = alphabet.number(name)
    piece, mark = ground.piece_of[symbol], ground.mark_of[symbol]
    if symbol == ground.floor:
        raise InputError(f"{quoted(name)} is the floor, which fills the open cells that are left")
    if mark != BARE and piece != ground.floor:
        parts = alphabet.names[piece], alphabet.names[ground.spellings[mark][ground.floor or 0]]
        raise InputError(
            f"{quoted(name)} is {parts[0]} on {parts[1]}; place those, and the one may land on the other"
        )
    return symbol
