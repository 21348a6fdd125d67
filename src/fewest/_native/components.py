"""The connected components of a graph, by union and find."""

from __future__ import annotations

from .arrays import I32
from .jit import i64, inline, kernel


@inline
def _least_member(parents: I32, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = i64(parents[node])
    return node


@kernel
def number_components(ends: I32, other_ends: I32, labels: I32) -> None:
    """In order of their least members. Until the last loop, a label is a lesser member, or the node."""
    for node in range(len(labels)):
        labels[node] = node
    for edge in range(len(ends)):
        one, other = _least_member(labels, i64(ends[edge])), _least_member(labels, i64(other_ends[edge]))
        labels[max(one, other)] = min(one, other)
    count = 0
    for node in range(len(labels)):
        if labels[node] == node:
            labels[node], count = count, count + 1
        else:
            labels[node] = labels[labels[node]]
