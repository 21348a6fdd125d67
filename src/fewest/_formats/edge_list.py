"""The reader for graphs given as a list of edges."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from .._model.errors import InputError, quoted, warn
from .._model.limits import MAX_SITES, within_limit
from .._model.notation.position import split_words
from .._model.notation.text import plain_typography

_HEADER_WORDS = re.compile(
    r"from|to|source|target|src|dst|dest|destination|head|tail|(node|vertex|site)_?[12ab]"
)
_INNERMOST_LIST = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_NUMBER = re.compile(r"-?[0-9]{1,18}")
_FAILED_CELL = re.compile(r"(?:^|[,;\s\"])(#N/A|#(?:REF|VALUE|DIV/0|NUM|NULL|SPILL)!|#NAME\?)(?![^,;\s\"])")
_LONGEST_TITLE = 4  # lines
Rows = list[tuple[int, list[str]]]  # each line's number and words


class Graph(NamedTuple):
    names: list[str]
    edges: list[tuple[str, str]]

    @property
    def is_numbered(self) -> bool:
        return all(map(_NUMBER.fullmatch, self.names))


def read_edge_list(text: str) -> Graph:
    """An edge is two names on a line or in brackets; one name alone is a site with no edge."""
    rows = _without_header(_without_title(_rows(plain_typography(text))))
    _doubt_counts(rows)
    for line, words in rows:
        if len(words) > 2:
            raise InputError(
                f"an edge is two names, but this has {len(words)}: {quoted(' '.join(words))}", line=line
            )
        if len(words) == 2 and words[0] == words[1]:
            raise InputError(f"the edge joins {quoted(words[0])} to itself", line=line)
    if all(len(words) == 1 for _, words in rows):
        raise InputError("the file has no edges", line=1)
    names = list(dict.fromkeys(word for _, words in rows for word in words))
    within_limit(len(names), MAX_SITES, "sites")
    _doubt_strays(rows)
    distinct = {frozenset(words): (words[0], words[1]) for _, words in rows if len(words) == 2}
    graph = Graph(names, list(distinct.values()))
    return graph._replace(names=sorted(names, key=int)) if graph.is_numbered else graph


def _rows(text: str) -> Rows:
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if failed := _FAILED_CELL.search(line.partition("# ")[0]):
            raise InputError(f"{failed[1]} is a spreadsheet's error, not a site", line=number)
        line = re.sub(r"(^|\s)#.*|^sep=.$|\{\}", "", line)  # comments; Excel's hint; NetworkX's attributes
        line = re.sub(r"(?<=\d)\.0+\b", "", line)
        if len(split_words(line)) == 1 and re.search("[,;\t]", line) and "[" not in line:
            raise InputError(f"the edge {quoted(line)} lacks an end", line=number)
        for part in [*_INNERMOST_LIST.findall(line), _INNERMOST_LIST.sub("", line)]:
            part = re.sub(r"(?<=\d)-(?=\d)|\s(--?|<->)\s", " ", part)
            if words := split_words(part):
                rows.append((number, words))
    return rows


def _is_header(words: list[str]) -> bool:
    return all(_HEADER_WORDS.fullmatch(word.lower()) for word in words)


def _without_title(rows: Rows) -> Rows:
    """Whatever stands above a header whose words name no site."""
    for index, (line, words) in enumerate(rows[1 : _LONGEST_TITLE + 1], 1):
        is_header = len(words) == 2 and _is_header(words)
        if is_header and sum(not set(words).isdisjoint(each) for _, each in rows) == 1:
            doubt = f"this is skipped as a title, since line {line} is a header; a # before it says so"
            warn(doubt, line=rows[0][0])
            return rows[index:]
    return rows


def _doubt_counts(rows: Rows) -> None:
    """Contests put the number of sites, of edges or of both on the first line."""
    if len(rows) < 2 or not all(word.isdecimal() and _NUMBER.fullmatch(word) for word in rows[0][1]):
        return
    (line, words), sites = rows[0], {word for _, words in rows[1:] for word in words}
    first, last, edges = int(words[0]), int(words[-1]), len(rows) - 1
    counts_one = len(words) == 1 and first in (edges, len(sites))
    counts_both = len(words) == 2 and first >= len(sites) and last == edges
    if not (counts_one or counts_both):
        return
    doubt = f"{quoted(' '.join(words))} may be a count of the sites or edges; if so, put a # before it"
    if len(words) == 2 and first == last:
        raise InputError(doubt, line=line)
    warn(f"{doubt}, and if not, move it down", line=line)


def _doubt_strays(rows: Rows) -> None:
    """A title or a note reads as sites of its own, and a missing value as a word among numbers."""
    uses = Counter(word for _, words in rows for word in words)
    are_numbers = 2 * sum(bool(_NUMBER.fullmatch(name)) for name in uses) > len(uses)
    has_a_web = max(uses.values()) > 1
    for line, words in rows:
        is_apart = line in (rows[0][0], rows[-1][0]) and has_a_web and all(uses[word] == 1 for word in words)
        strays = [word for word in words if not _NUMBER.fullmatch(word)]
        if strays and (are_numbers or (is_apart and (len(words) == 2 or line == rows[0][0]))):
            doubt = f"{quoted(strays[0])} is read as a site; if this line is no edge, put a # before it"
            warn(doubt, line=line)
            return


def _without_header(rows: Rows) -> Rows:
    if len(rows) < 2:
        return rows
    (line, first), later = rows[0], {word for _, words in rows[1:] for word in words}
    if later.intersection(first):
        return rows
    labels_numbers = all(map(_NUMBER.fullmatch, later)) and not any(map(_NUMBER.fullmatch, first))
    if labels_numbers or _is_header(first):
        return rows[1:]
    if [word.lower() for word in first] == ["u", "v"]:
        raise InputError("this could be a header or an edge; delete it, or move the edge down", line=line)
    return rows
