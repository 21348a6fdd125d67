"""Checks every complete published table of up to 500 million positions.

    python -m benchmarks.published FILE

FILE is a JSON list of {"name": "pancake_11", "layers": [...], "complete": true}.
"""

from __future__ import annotations

import json
import re
import sys
import time
from pathlib import Path
from typing import Any

import fewest

_MOST_POSITIONS = 500_000_000
_SPECIAL: dict[str, tuple[str, dict[str, Any]]] = {
    "sliding_3x3_centre": ("tiles:3x3", {"start": "1 2 3 / 4 0 5 / 6 7 8"}),
    "cube2_htm": ("cube:2", {}),
    "cube3_corners_htm": ("cube:corners", {}),
    "cube3_corners_qtm": ("cube:corners", {"metric": "quarter"}),
}


def _question(name: str) -> tuple[str, dict[str, Any]]:
    usual = re.sub(r"_([^_]+)$", r":\1", name).replace("_", "-").replace("sliding", "tiles")
    return _SPECIAL.get(name, (usual, {}))


def main(path: str) -> int:
    wrong = 0
    for entry in json.loads(Path(path).read_text()):
        is_wanted = entry.get("complete") and sum(entry["layers"]) <= _MOST_POSITIONS
        if is_wanted and not entry["name"].endswith("mod_symmetry"):
            name, options = _question(entry["name"])
            began, found = time.monotonic(), fewest.explore(fewest.load(name), **options)
            agrees = found.complete and found.layers == entry["layers"]
            wrong += not agrees
            verdict = "ok" if agrees else "WRONG"
            print(
                f"{verdict:5} {entry['name']:20} {found.states:13,} {time.monotonic() - began:6.1f} s",
                flush=True,
            )
    return int(wrong > 0)


sys.exit(main(sys.argv[1]))
