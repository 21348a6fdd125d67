"""Token swapping on a graph from an edge list."""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path

from ..._model.errors import located
from ..._model.notation.alphabet import natural_order
from ..._model.notation.notation import Notation
from ..._model.notation.position import ANY, split_words
from ..._model.notation.text import read_text
from ..._model.pickling import Remembered
from ..builder.builder import Builder
from ..edges.edge_list import EdgeList, read_edge_list
from ..puzzle import Puzzle


def token_swap(path: str) -> Puzzle:
    """The start names the tokens. The goal has each on the site of its name, or else all in order."""
    name = f"Token swapping on {Path(path).name}"
    with located(file=path):
        graph = read_edge_list(read_text(path))
    respelling = _Respelling(graph.respelled, graph.names)

    def with_tokens(tokens: tuple[str, ...]) -> Puzzle:
        sites = _site_names(graph, len(tokens))
        number = {site: index for index, site in enumerate(sites, 1)}
        edges = [(number[a], number[b]) for a, b in graph.edges]
        symbols = sorted({*tokens, *sites} - {ANY} if ANY in tokens else set(tokens), key=natural_order)
        builder = Builder(name, symbols=symbols, edges=edges, sites=len(sites))
        for (a, b), (site, other) in zip(graph.edges, edges, strict=True):
            builder.move(f"swap@{a}-{b}", take={site: other, other: site}, group="swap")
        goal = sites if set(tokens) == set(sites) else tokens
        notation = _Respelling(graph.respelled, sites)
        return builder.build(goal=" ".join(goal) if len(goal) == len(sites) else None, notation=notation)

    remembered = Remembered(with_tokens, 64)

    def member(text: str, _metric: str | None) -> Puzzle:
        tokens = split_words(respelling.read(text)) or graph.names
        if len(tokens) < len(graph.names) or len(tokens) == 1:
            tokens = list("".join(tokens))
        return remembered(tuple(sorted(tokens, key=natural_order)))

    return Builder.family(name, member, symbols=sorted(graph.names, key=natural_order))


class _Respelling(Notation):
    """A position may have `New York` as the file does, for `New_York`."""

    def __init__(self, names: dict[str, str], sites: list[str]) -> None:
        self._site_names = sites
        self._names = {"".join(written.split()): name for written, name in names.items()}
        longest_first = map(re.escape, sorted(names, key=len, reverse=True))
        spaced = "|".join(longest_first).replace(r",\ ", r",\s*").replace(r"\ ", r"\s+")
        self._written = rf"(?<!\w)(?:{spaced})(?!\w)"

    def read(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        if not self._names:
            return text
        return re.sub(self._written, lambda found: f" {self._names[''.join(found[0].split())]} ", text)


def _site_names(graph: EdgeList, tokens: int) -> list[str]:
    """Numbered sites that no edge mentions exist if there are tokens for them."""
    if graph.is_numbered and tokens > len(graph.names):
        first = min(1, int(graph.names[0]))
        numbers = [str(number) for number in range(first, first + tokens)]
        if set(graph.names) <= set(numbers):
            return numbers
    return graph.names
