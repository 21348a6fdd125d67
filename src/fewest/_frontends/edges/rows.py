"""Splitting an edge list into rows of cells, whatever separates them."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..._model.errors import InputError

_DELIMITERS = "\t;,|"
_QUOTED = re.compile(r'"[^"]*"')
_NOT_DATA = re.compile(r'^[ \t]*(?:#|```|"?sep=).*|("[^"\n]*")|[ \t]#(?![0-9]).*', re.MULTILINE)
_FAILED_CELL = re.compile(r"(?:^|[,;\s\"])(#N/A|#(?:REF|VALUE|DIV/0|NUM|NULL|SPILL)!|#NAME\?)(?![^,;\s\"])")
_LINK = re.compile(r"^(\s*\d+)-(?=\d+\s*$)|\s(?:--?|<->)\s")
ATTRIBUTES = re.compile(r"\{(?:[^{}]*:[^{}]*)?\}(?=\s*(?:[)\]]|$))")  # of an edge, as NetworkX writes them


class TextRow(NamedTuple):
    line: int
    cells: list[str]
    is_delimited: bool = False  # by more than spaces, so that it is surely in columns


def data_lines(text: str) -> list[str]:
    """Without comments, code fences and Excel's hint of the delimiter."""
    for number, line in enumerate(text.split("\n"), 1):
        if failed := _FAILED_CELL.search(line.partition("# ")[0]):
            raise InputError(f"{failed[1]} is a spreadsheet's error, not a site", line=number)
    return _NOT_DATA.sub(lambda found: found[1] or "", text).split("\n")


def column_rows(lines: list[str]) -> list[TextRow]:
    lines = [ATTRIBUTES.sub("", line) for line in lines]
    bare = [_QUOTED.sub("", line.strip(" ")) for line in lines]
    delimiter = max(_DELIMITERS, key=lambda mark: sum(mark in line for line in bare))
    rows = list(_records(lines, delimiter))
    has_spaced_names = any(" " in cell for row in rows if any(row.cells[1:]) for cell in row.cells[:2])
    return [
        row if any(row.cells[1:]) or has_spaced_names else _at_spaces(row, lines[row.line - 1])
        for row in rows
    ]


def _records(lines: list[str], delimiter: str) -> Iterator[TextRow]:
    reader, first = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for record in reader:
            if any("\n" in cell and (delimiter in cell or cell.count("\n") > 1) for cell in record):
                raise InputError("a quotation mark is not closed", line=first)
            if any(cells := [" ".join(cell.split()) for cell in record]):
                yield TextRow(first, cells, len(cells) > 1)
            first = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"this cannot be read as columns: {error}", line=first) from None


def _at_spaces(row: TextRow, line: str) -> TextRow:
    """For a row that has one cell, unless that is one name beside an empty cell."""
    text = _LINK.sub(r"\1 ", line.strip(_DELIMITERS + " "))
    cells = [word.strip('"') for word in re.findall(r'"[^"]*"|[^\s,;]+', text)]
    return TextRow(row.line, cells) if len(cells) > 1 else row
