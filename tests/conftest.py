import io
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"

# Kernels compile once for the whole run, and never into the user's own cache.
os.environ["FEWEST_CACHE"] = str(ROOT / ".pytest_cache" / "fewest")


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def object(self):
        (only,) = self.objects
        return only


@pytest.fixture
def cli(capsysbinary, monkeypatch):
    """Runs the command in this process."""
    from fewest._cli.main import run

    def invoke(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        code = run([str(argument) for argument in arguments])
        out, err = capsysbinary.readouterr()
        return Run(code, out.decode(), err.decode())

    return invoke


@pytest.fixture
def tuned(monkeypatch):
    """No question is small enough for plain Python."""
    monkeypatch.setattr("fewest._search.reference_graph.plain_allowance", lambda: -1)


@pytest.fixture
def plain(monkeypatch):
    monkeypatch.setattr("fewest._search.reference_graph.plain_allowance", lambda: float("inf"))


@pytest.fixture
def symmetric(tuned, monkeypatch):
    monkeypatch.setattr("fewest._search.survey.WORTH_SYMMETRY", 0)
    monkeypatch.setattr("fewest._search.engine.WORTH_SYMMETRY", 0)


@pytest.fixture
def ranked(tuned, monkeypatch):
    """Bitmaps from the first layer, with rows so narrow that small puzzles have many."""
    monkeypatch.setattr("fewest._search.survey._LEAST_RANKS", 0)
    monkeypatch.setattr("fewest._search.survey._RANKS_PER_HASHED_STATE", 1 << 40)
    monkeypatch.setattr("fewest._search.ranked._LEAST_WIDTH", 1)
    monkeypatch.setattr("fewest._derive.ranking._USUAL_WIDTH", 24)


@pytest.fixture
def patterns(monkeypatch, own_pattern_cache):
    """Pattern databases from the first iteration, so small that they are true abstractions."""
    monkeypatch.setattr("fewest._search.bounds._TABLE_SIZES", (100,))
    monkeypatch.setattr("fewest._search.bounds._SECONDS_TO_PLAN", 0)
    monkeypatch.setattr("fewest._search.bounds._SECONDS_TO_BUILD", 0)
    monkeypatch.setattr("fewest._search.deepening._WORTH_SHARING", 0)


@pytest.fixture
def own_pattern_cache(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setattr("fewest._storage.cache.cache_folder", lambda _name: Path(folder))
        yield Path(folder)
