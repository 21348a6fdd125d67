"""Sokoban packs in XML: `<Level Id="title">` holds an `<L>` for each row."""

from __future__ import annotations

from typing import NamedTuple
from xml.parsers import expat

from ..._model.errors import InputError


class XmlLevel(NamedTuple):
    line: int
    title: str
    rows: list[str]


def read_slc(text: str) -> list[XmlLevel]:
    parser, levels, inside = expat.ParserCreate(), list[XmlLevel](), [""]

    def begin(tag: str, attributes: dict[str, str]) -> None:
        name, line = tag.rpartition(":")[2].lower(), parser.CurrentLineNumber
        if inside[-1] == "l" or (name == "l" and inside[-1] != "level"):
            raise InputError("a row is an <L> inside a <Level>, and holds only text", line=line)
        inside.append(name)
        if name == "level":
            titles = [value for key, value in attributes.items() if key.lower() == "id"]
            levels.append(XmlLevel(line, "".join(titles).strip(), []))
        elif name == "l":
            levels[-1].rows.append("")

    def end(_tag: str) -> None:
        if inside.pop() == "l":
            levels[-1].rows[-1] = levels[-1].rows[-1].strip("\n") or " "

    def add_text(characters: str) -> None:
        if inside[-1] == "l":
            levels[-1].rows[-1] += characters

    def refuse_entity(*_: object) -> None:
        """One may expand without end, or name a file."""
        raise InputError("a pack cannot have entities of its own", line=parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = begin, end
    parser.CharacterDataHandler, parser.buffer_text = add_text, True
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    blank_lines = text[: len(text) - len(text.lstrip())].count("\n")  # XML allows none at the top
    try:
        parser.Parse(text.lstrip().replace(">", ">" + "\n" * blank_lines, 1), True)
    except expat.ExpatError as error:
        raise InputError(f"not valid XML: {expat.ErrorString(error.code)}", line=error.lineno) from None
    return levels
