"""A map of positions and moves, as a file for Graphviz or in GraphML."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .wording import escaped, printable

_GOAL_FILL, _DEAD_FILL, _USUAL_FILL = "#a8e6c4", "#f3b8b8", "#ffffff"
_ROW_BREAK = re.compile(r" / |(?<=[+|])/(?=[+|])|\n")
_GRAPHML_KEYS = {
    "node": {
        "label": "string",
        "distance": "int",
        "to_goal": "int",
        "goal": "boolean",
        "dead_end": "boolean",
    },
    "edge": {"move": "string"},
}


class GraphNode(NamedTuple):
    """None stands for what is not known."""

    text: str
    distance: int  # from the start
    moves: Sequence[tuple[str, int]]  # each one's name, and the number of the node that it leads to
    to_goal: int | None = None
    dead_end: bool | None = None

    @property
    def facts(self) -> dict[str, str]:
        known = {
            "distance": self.distance,
            "to_goal": self.to_goal,
            "goal": self.to_goal == 0,
            "dead_end": self.dead_end,
        }
        return {name: str(value).lower() for name, value in known.items() if value is not None}


def graph_lines(name: str, nodes: Sequence[GraphNode], suffix: str) -> Iterator[str]:
    return (_graphml if suffix == ".graphml" else _dot)(name, nodes)


def _dot(name: str, nodes: Sequence[GraphNode]) -> Iterator[str]:
    yield f'digraph "{_in_dot(name)}" {{\n'
    yield '  node [shape=box, style=filled, fontname="monospace"];\n'
    for number, node in enumerate(nodes):
        label = "\\n".join(map(_in_dot, [*_ROW_BREAK.split(node.text), _caption(node)]))
        fill = _GOAL_FILL if node.to_goal == 0 else _DEAD_FILL if node.dead_end else _USUAL_FILL
        looks = (
            f'fillcolor="{fill}"'
            + ", peripheries=2" * (node.to_goal == 0)
            + ", penwidth=3" * (not node.distance)
        )
        facts = ", ".join(f"{key}={value}" for key, value in node.facts.items())
        yield f'  n{number} [label="{label}", position="{_in_dot(node.text)}", {facts}, {looks}];\n'
    for number, node in enumerate(nodes):
        for move, other in node.moves:
            # Only moves that lead onward place a node, so each row of the drawing is one distance.
            backward = ", constraint=false" * (nodes[other].distance <= node.distance)
            yield f'  n{number} -> n{other} [label="{_in_dot(move)}"{backward}];\n'
    yield "}\n"


def _caption(node: GraphNode) -> str:
    here = f"{node.distance} from the start" if node.distance else "start"
    if node.to_goal is None:
        return here + ", dead end" * bool(node.dead_end)
    return f"{here}, {node.to_goal} to go" if node.to_goal else f"{here}, goal"


def _in_dot(text: str) -> str:
    """Graphviz reads escapes and HTML's entities in a label."""
    return printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _graphml(name: str, nodes: Sequence[GraphNode]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, keys in _GRAPHML_KEYS.items():
        for key, kind in keys.items():
            yield f'  <key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>\n'
    yield f'  <graph edgedefault="directed">\n    <desc>{escaped(name)}</desc>\n'
    for number, node in enumerate(nodes):
        yield f'    <node id="n{number}">{_data({"label": node.text} | node.facts)}</node>\n'
    for number, node in enumerate(nodes):
        for move, other in node.moves:
            yield f'    <edge source="n{number}" target="n{other}">{_data({"move": move})}</edge>\n'
    yield "  </graph>\n</graphml>\n"


def _data(values: dict[str, str]) -> str:
    return "".join(f'<data key="{key}">{escaped(value)}</data>' for key, value in values.items())
