"""Automorphisms of a coloured graph, by refining colours and pinning nodes (McKay's method).

Colours are hashes, so they only guide the search: every mapping is checked against the links in full.
"""

from __future__ import annotations

import numpy as np

from .._native.arrays import Array, sorted_distinct

_MOST_WORK = 10_000_000  # links visited; counted, not timed, so that every run finds the same group
_LEAST_ROUND = 4_000  # what a round costs even on a tiny graph
_ODD = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93], np.uint64)


def automorphisms(colours: Array, links: Array, essential: int, most: int) -> list[Array]:
    """A group of up to `most` mappings, identity first, that differ on the first `essential` nodes.

    A link is a row (kind, node, node, node).
    """
    search = _Search(colours, links)
    group, found_so_far = [np.arange(len(colours))], list[Array]()
    for level in reversed(range(len(search.pins))):
        node, before = search.pins[level], search.colourings[level]
        for image in np.flatnonzero(before == before[node]).tolist():
            if search.work > _MOST_WORK or 2 * len(group) > most:
                return group
            if all(mapping[node] != image for mapping in group):
                found = search.complete(level, before, image)
                if found is not None and (larger := _generated([*found_so_far, found], essential, most)):
                    group, found_so_far = larger, [*found_so_far, found]
    return group


def generators(colours: Array, links: Array) -> list[Array]:
    """Of the whole group, or of as much as the work allows. Most of them move only a few nodes."""
    search, found, orbits = _Search(colours, links), list[Array](), np.arange(len(colours))
    for level in reversed(range(len(search.pins))):
        node, before = search.pins[level], search.colourings[level]
        for image in np.flatnonzero(before == before[node]).tolist():
            if orbits[image] != orbits[node] and search.work < _MOST_WORK:
                mapping = search.guess(level, before, image)
                if mapping is not None or (mapping := search.complete(level, before, image)) is not None:
                    found.append(mapping)
                    orbits = _orbits(orbits, found)
    return found


def _orbits(orbits: Array, mappings: list[Array]) -> Array:
    """For each node, the least that the mappings can take it to."""
    while True:
        lower = np.minimum.reduce([orbits, *(orbits[mapping] for mapping in mappings)])
        if np.array_equal(lower, orbits):
            return orbits
        orbits = lower[lower]


def _generated(mappings: list[Array], essential: int, most: int) -> list[Array] | None:
    group = [np.arange(len(mappings[0]))]
    seen = {group[0][:essential].tobytes()}
    for element in group:
        for product in (generator[element] for generator in mappings):
            if (key := product[:essential].tobytes()) not in seen:
                seen.add(key)
                group.append(product)
        if len(group) > most:
            return None
    return group


def mixed(values: Array) -> Array:
    values = (values + np.uint64(1)) * _ODD[0]
    return np.asarray((values ^ (values >> np.uint64(29))) * _ODD[1])


class _Search:
    """Pins one node after another until all colours differ, then looks for other nodes to pin alike."""

    def __init__(self, colours: Array, links: Array) -> None:
        self._colours, self._links = colours, links
        self._kinds, self._ends = links[:, 0].astype(np.uint64), np.ascontiguousarray(links[:, 1:].T)
        self._sorted_links = self._image(np.arange(len(colours)))
        self.work = 0
        self.pins: list[int] = []
        self.colourings = [self._refined(mixed(colours))]
        while (node := self._ambiguous(self.colourings[-1])) is not None and self.work < _MOST_WORK:
            self.pins.append(node)
            self.colourings.append(self._pinned(self.colourings[-1], node))

    def guess(self, level: int, colours: Array, image: int) -> Array | None:
        """As `complete`, but it only tries to keep the order of the nodes that are still alike."""
        mapping, model = np.empty(len(colours), np.int64), self.colourings[level + 1]
        mapping[np.argsort(model, kind="stable")] = np.argsort(self._pinned(colours, image), kind="stable")
        return mapping if self._is_automorphism(mapping) else None

    def complete(self, level: int, colours: Array, image: int) -> Array | None:
        """An automorphism in which the pin of this level goes to `image`, given the colours so far."""
        colours, model = self._pinned(colours, image), self.colourings[level + 1]
        if self.work > _MOST_WORK or not np.array_equal(np.sort(colours), np.sort(model)):
            return None
        if level + 1 == len(self.pins):
            mapping = np.empty(len(colours), np.int64)
            mapping[np.argsort(model)] = np.argsort(colours)
            return mapping if self._is_automorphism(mapping) else None
        for following in np.flatnonzero(colours == model[self.pins[level + 1]]).tolist():
            if (found := self.complete(level + 1, colours, following)) is not None or self.work > _MOST_WORK:
                return found
        return None

    def _is_automorphism(self, mapping: Array) -> bool:
        same_colours = np.array_equal(self._colours[mapping], self._colours)
        return same_colours and np.array_equal(self._image(mapping), self._sorted_links)

    def _image(self, mapping: Array) -> Array:
        shape = (int(self._links[:, 0].max(initial=0)) + 1, *[len(mapping)] * 3)
        return sorted_distinct(
            np.ravel_multi_index((self._links[:, 0], *mapping[self._ends]), shape)[:, None]
        )

    @staticmethod
    def _ambiguous(colours: Array) -> int | None:
        """The first node of a smallest class that has more than one."""
        _, classes, sizes = np.unique(colours, return_inverse=True, return_counts=True)
        rivals = np.where(sizes[classes] > 1, sizes[classes], len(colours) + 1)
        return int(rivals.argmin()) if len(sizes) < len(colours) else None

    def _pinned(self, colours: Array, node: int) -> Array:
        colours = colours.copy()
        colours[node] ^= _ODD[2]
        return self._refined(colours)

    def _refined(self, colours: Array) -> Array:
        """Mix each node's colour with those around it, until no class splits."""
        classes = 0
        while (count := len(sorted_distinct(colours[:, None]))) > classes:
            classes, self.work = count, self.work + max(len(self._links), _LEAST_ROUND)
            seen = self._kinds
            for end in self._ends:
                seen = mixed(seen ^ colours[end])
            colours = mixed(colours)
            for role, end in enumerate(self._ends):
                np.add.at(colours, end, mixed(seen + np.uint64(role)))
        return colours
