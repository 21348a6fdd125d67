"""Which rows of an edge list are edges, and which columns their ends. What could be either is refused."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from ..._model.errors import InputError, located, quoted
from ..._model.limits import MAX_SITES, within_limit
from ..._model.notation.alphabet import checked_symbol
from ..._model.notation.position import split_words
from ..._model.notation.text import plain_typography
from .brackets import OPENING, bracketed_rows
from .rows import TextRow, column_rows, data_lines

_NOUN = "(?:node|vertex|site|city|station|room|point|id|name)"
_END_LABELS = [  # of the first end, of the second, and of either
    re.compile(rf"(?:from|source|src|origin|start|parent){_NOUN}?|{_NOUN}(?:1|a|from)"),
    re.compile(rf"(?:to|target|dst|dest|destination|end|child){_NOUN}?|{_NOUN}(?:2|b|to)"),
    re.compile("head|tail"),
]
_COUNTER_LABELS = ("", "id", "index", "edge", "edgeid", "no", "nr")
_MISSING = ("na", "n_a", "nan", "null", "none", "<na>", "-")
_WHOLE = re.compile(r"-?[0-9]{1,18}")
_NUMBER = re.compile(r"[-+]?[0-9]*[.,]?[0-9]+(e[-+]?[0-9]+)?")
_FLOAT = re.compile(r"-?[0-9]{1,15}(\.0+|(\.[0-9]+)?E\+0[0-9])")  # as spreadsheets save a whole number
_JOINERS = re.compile("[\u200c-\u200f]")  # unseen, so no symbol may hold one
_LONGEST_TITLE = 8  # rows


class EdgeList(NamedTuple):
    names: list[str]
    edges: list[tuple[str, str]]
    respelled: dict[str, str]  # as the file has a name that is no single word, and as `names` has it

    @property
    def is_numbered(self) -> bool:
        return all(map(_WHOLE.fullmatch, self.names))


def read_edge_list(text: str) -> EdgeList:
    """An edge is two names on a line or in brackets; one name alone is a site with no edge."""
    lines = data_lines(unicodedata.normalize("NFC", plain_typography(text)))
    has_brackets = any(map(OPENING.match, lines))
    rows = list(bracketed_rows(lines)) if has_brackets else column_rows(lines)
    below_header = _below_header(rows)
    rows = _first_two_columns(_without_counts(rows)) if below_header is None else below_header
    rows, spellings = _with_names(rows)
    if all(len(row.cells) == 1 for row in rows):
        raise InputError("the file has no edges", line=1)
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    within_limit(len(names), MAX_SITES, "sites")
    _refuse_lookalikes(rows)
    _refuse_strays(rows, may_have_title=below_header is None)

    edges = {frozenset(cells): (cells[0], cells[1]) for _, cells, _ in rows if len(cells) == 2}
    graph = EdgeList(
        names, list(edges.values()), {as_written: name for name, as_written in spellings.items()}
    )
    return graph._replace(names=sorted(names, key=int)) if graph.is_numbered else graph


# Columns


def _below_header(rows: list[TextRow]) -> list[TextRow] | None:
    """The two ends in each row. None if there is no header. What stands above one is a title."""
    uses = Counter(cell for row in rows for cell in row.cells)
    for index, header in enumerate(rows[: _LONGEST_TITLE + 1]):
        ends = _labelled_ends(header.cells)
        if not ends and not any(uses[cell] > 1 for row in rows[:index] for cell in row.cells if cell):
            ends = _ends_over_numbers(header, rows[index + 1 :])
        if not ends or any(uses[header.cells[end]] > 1 for end in ends):
            continue
        edges = [_ends_of(row, ends, len(header.cells)) for row in rows[index + 1 :]]
        sites = {cell for row in edges for cell in row.cells}
        if not any(len(row.cells) > 1 and sites.issuperset(row.cells[:2]) for row in rows[:index]):
            return edges
    return None


def _labelled_ends(cells: list[str]) -> list[int]:
    labels = list(map(_label, cells))
    ends = [column for kind in _END_LABELS for column, label in enumerate(labels) if kind.fullmatch(label)]
    return ends if len(ends) == 2 else []


def _ends_over_numbers(header: TextRow, later: list[TextRow]) -> list[int]:
    """Any words are a header if one stands above a column of numbers."""
    if len(header.cells) < 2 or any(map(_NUMBER.fullmatch, header.cells)) or not later:
        return []
    first = int(len(header.cells) > 2 and _label(header.cells[0]) in _COUNTER_LABELS)
    full = [row.cells for row in later if len(row.cells) >= len(header.cells)]
    has_numbers = any(all(map(_NUMBER.fullmatch, column)) for column in zip(*full, strict=False))
    is_as_wide = 2 * len(full) > len(later) and all(header.cells[first : first + 2])
    return [first, first + 1] if has_numbers and is_as_wide else []


def _label(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())


def _ends_of(row: TextRow, ends: list[int], width: int) -> TextRow:
    if not row.is_delimited and len(row.cells) > width:
        raise _too_many_names(row, "if a name has a space, put quotation marks round it")
    if len(row.cells) == 1:
        return row
    return row._replace(cells=[row.cells[end] if end < len(row.cells) else "" for end in ends])


def _without_counts(rows: list[TextRow]) -> list[TextRow]:
    """Contests put the number of sites, of edges or of both on the first line."""
    if len(rows) < 2 or not all(cell.isdecimal() and _WHOLE.fullmatch(cell) for cell in rows[0].cells):
        return rows
    (line, cells, _), sites = rows[0], {cell for row in rows[1:] for cell in row.cells[:2]}
    first, last, edges = int(cells[0]), int(cells[-1]), len(rows) - 1
    counts_one = len(cells) == 1 and first in (edges, len(sites))
    counts_both = len(cells) == 2 and first >= len(sites) and last == edges
    if not (counts_one or counts_both):
        return rows
    # No edge joins a site to itself, and a line that says nothing new is as well left out.
    is_no_edge = len(cells) == 2 and first == last
    if is_no_edge or any(set(cells) <= set(row.cells[:2]) for row in rows[1:]):
        return rows[1:]
    raise InputError(
        f"{quoted(' '.join(cells))} may be a count of the sites or edges; "
        "if so, put a # before it, and if not, put the header `from to` above it",
        line=line,
    )


def _first_two_columns(rows: list[TextRow]) -> list[TextRow]:
    """With no header. More columns must not be a site's neighbours, nor an edge's number."""
    edges = [row for row in rows if len(row.cells) > 1]
    if wide := [row for row in edges if any(row.cells[2:])]:
        is_table = len(edges) > 1 and all(len(row.cells) == len(wide[0].cells) for row in edges)
        if not is_table or not _has_remarks_after_the_ends(edges):
            raise _too_many_names(wide[0], "if these are columns, head the ends with `from` and `to`")
    return [row._replace(cells=row.cells[:2]) for row in rows]


def _has_remarks_after_the_ends(rows: list[TextRow]) -> bool:
    first, second, third, *_ = (set(column) for column in zip(*(row.cells for row in rows), strict=True))
    if not all(map(_NUMBER.fullmatch, third - {""})):
        return rows[0].is_delimited and third.isdisjoint(first | second) and not _counts_up(rows)
    if not rows[0].is_delimited:
        return not all(map(_WHOLE.fullmatch, first | second | third))
    pairs = {(row.cells[0], other) for row in rows for other in row.cells[1:] if other}
    return any((other, site) not in pairs for site, other in pairs)  # neighbours list each other


def _counts_up(rows: list[TextRow]) -> bool:
    """The first column numbers the rows, and the second has names."""
    return all(_WHOLE.fullmatch(row.cells[0]) and not _WHOLE.fullmatch(row.cells[1]) for row in rows)


def _too_many_names(row: TextRow, advice: str) -> InputError:
    shown = quoted(" ".join(row.cells))
    return InputError(
        f"an edge is two names, but this has {len(row.cells)}: {shown}; {advice}", line=row.line
    )


# Names


def _with_names(rows: list[TextRow]) -> tuple[list[TextRow], dict[str, str]]:
    """Each cell as a name that a position can hold; and by name, any other way in which it was written."""
    named, spellings = [], dict[str, str]()
    for row in rows:
        with located(line=row.line):
            cells = [_as_whole_number(cell.strip("'")) for cell in row.cells]
            names = ["_".join(split_words(_JOINERS.sub("", cell))) for cell in cells]
            if not all(names):
                raise InputError(f"the edge {quoted(','.join(cells))} lacks an end")
            for name, cell in zip(map(checked_symbol, names), cells, strict=True):
                if spellings.setdefault(name, cell).replace(" ", "") != cell.replace(" ", ""):
                    raise InputError(
                        f"{quoted(cell)} and {quoted(spellings[name])} would both be called {name}"
                    )
            if len(names) == 2 and names[0] == names[1]:
                raise InputError(f"the edge joins {quoted(names[0])} to itself")
        named.append(row._replace(cells=names))
    return named, {name: cell for name, cell in spellings.items() if name != cell}


def _as_whole_number(cell: str) -> str:
    return str(int(float(cell))) if _FLOAT.fullmatch(cell) and float(cell).is_integer() else cell


def _refuse_lookalikes(rows: list[TextRow]) -> None:
    """Such as `Hub` and `hub.`, unless one of them also has a line of its own."""
    declared, seen = {row.cells[0] for row in rows if len(row.cells) == 1}, dict[str, str]()
    for row in rows:
        for name in row.cells:
            plain = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
            if (
                (first := seen.setdefault(plain, name)) != name
                and len(plain) > 2
                and not {first, name} & declared
            ):
                raise InputError(
                    f"{quoted(name)} may be {quoted(first)}; "
                    "if it is another site, add a line with that name alone",
                    line=row.line,
                )


def _refuse_strays(rows: list[TextRow], *, may_have_title: bool) -> None:
    """A title or a note reads as sites of its own, and a missing value as a word among numbers."""
    uses = Counter(name for row in rows for name in row.cells)
    declared = {row.cells[0] for row in rows if len(row.cells) == 1 and uses[row.cells[0]] > 1}
    are_numbers = 2 * sum(bool(_WHOLE.fullmatch(name)) for name in uses) > len(uses)
    is_joined_up = max(uses.values()) > 1
    for row in rows:
        words = [name for name in row.cells if not _WHOLE.fullmatch(name)]
        if not words or not declared.isdisjoint(row.cells):
            continue
        is_title = may_have_title and row is rows[0]
        is_outermost = is_title or (row is rows[-1] and len(row.cells) == 2)
        is_apart = is_outermost and is_joined_up and all(uses[name] == 1 for name in row.cells)
        odd = [word for word in words if word.lower() in _MISSING or (are_numbers and uses[word] == 1)]
        if is_apart or odd or (is_title and _is_unsure_header(row, uses)):
            raise InputError(
                f"{quoted((odd or words)[0])} may be no site; if this line is no edge, put a # before it, "
                "and if it is, add a line with that name alone",
                line=row.line,
            )


def _is_unsure_header(row: TextRow, uses: Counter[str]) -> bool:
    return [name.lower() for name in row.cells] == ["u", "v"] and all(uses[name] == 1 for name in row.cells)
