"""What releases have fixed for good. `python tests/released.py` prints today's, in the fixture's form."""

import inspect
import json
import tempfile
from pathlib import Path

import click

import fewest
from fewest._cli.commands import fewest as commands

PUZZLES = Path(__file__).parent.parent / "fixtures" / "puzzles"  # as they were released
STARTS = {
    "solitaire": "4,4 4,5 5,4 6,5",
    "rush-hour": "BB.C../...C.D/.AAC.D/.E..../.EFF.G/.....G",
    "klotski": "ABBC/ABBC/DEEF/DGHF/I..J",
    "sokoban.toml": "###### / #----# / #-$$-# / #-#.-# / #@-.-# / ######",
}


def stored_fingerprints(name):
    """Of the rules, as a table file holds it, and of an exploration, as a work folder does."""
    with tempfile.TemporaryDirectory() as scratch:
        edges, folder = Path(scratch, "edges.txt"), Path(scratch, "work")
        edges.write_text("1 2\n2 3\n2 4\n")
        source = PUZZLES / name if name.endswith(".toml") else name.replace("EDGES", str(edges))
        puzzle, start = fewest.load(source), STARTS.get(name)
        rules = _rules_fingerprint(puzzle, start)
        has_costs = name == "turning-maze.toml"
        fewest.explore(puzzle, start, max_moves=0, work_dir=folder, metric="moves" if has_costs else None)
        return {"rules": rules, "search": json.loads((folder / "manifest.json").read_text())["search"]}


def _rules_fingerprint(puzzle, start):
    from fewest._analysis.fingerprint import rules_fingerprint
    from fewest._frontends.puzzle import Variant

    return rules_fingerprint(puzzle._pose(start, None, Variant()).rules)


def parameters(function):
    """Each as `name`, or `*name` if it goes by keyword only, with `=default` where it has one."""
    return [
        "*" * (each.kind is each.KEYWORD_ONLY)
        + each.name
        + ("" if each.default is each.empty else f"={each.default!r}")
        for each in inspect.signature(function).parameters.values()
    ]


def public_names():
    """The parameters of every public call, and None for every other public name."""
    names = {}
    for name in fewest.__all__:
        value = getattr(fewest, name)
        is_made_by_users = name not in ("FewestError", "Notation", "Puzzle", "Table")
        names[name] = parameters(value) if is_made_by_users else None
        if inspect.isclass(value) and not issubclass(value, Exception):
            annotated = [key for base in value.__mro__ for key in inspect.get_annotations(base)]
            for key in sorted({*dir(value), *annotated}):
                member = getattr(value, key, None)
                if not key.startswith("_") or key == "_repr_svg_":
                    names[f"{name}.{key}"] = parameters(member) if inspect.isroutine(member) else None
    return names


def flags():
    context = click.Context(commands)
    return {
        name: sorted(
            flag for each in commands.get_command(context, name).params for flag in each.opts if "-" in flag
        )
        for name in commands.list_commands(context)
    }


RELEASED = Path(__file__).parent.parent / "fixtures" / "released.json"

if __name__ == "__main__":
    puzzles = json.loads(RELEASED.read_text())["fingerprints"]
    fingerprints = {name: stored_fingerprints(name) for name in puzzles}
    print(json.dumps({"fingerprints": fingerprints, "names": public_names(), "flags": flags()}, indent=1))
