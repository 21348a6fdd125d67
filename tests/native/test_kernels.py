"""The way from a kernel's source to a call of its machine code."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import EXAMPLES

import fewest
from fewest._native import known_states, shards
from fewest._native.toolchain import files, loader

STATES = np.array([[1], [2], [5]], np.uint64)
OTHERS = np.array([[2]], np.uint64)


@pytest.mark.parametrize(
    ("others", "words"),
    [
        (OTHERS.astype(np.int64), "of uint64, not 2-d int64"),
        (OTHERS.astype(">u8"), "of uint64, not 2-d >u8"),
        (OTHERS[0], "2-d array of uint64, not 1-d"),
        ([[2]], "not list"),
        (np.zeros((4, 1), np.uint64)[::2], "contiguous"),
        (np.zeros(9, np.uint8)[1:].view(np.uint64)[None], "aligned"),
    ],
)
def test_an_array_of_another_kind_is_refused(others, words):
    with pytest.raises(TypeError, match=f"shards.subtract: .*{words}"):
        shards.subtract(STATES.copy(), others)


def test_so_are_a_wrong_record_a_wrong_number_and_a_missing_argument():
    window = known_states.Window(np.zeros(1, np.uint64), STATES[0], 0)
    for arguments in (STATES, tuple(window)), (STATES, window._replace(shift=0.5)), (STATES,):
        with pytest.raises(TypeError, match=r"known_states\.mark"):
            known_states.mark(*arguments)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "cached_folder", lambda: tmp_path)
    return tmp_path


def subtracted():
    """By a kernel that is loaded afresh."""
    states, subtract = STATES.copy(), loader.Kernel(shards.subtract.function, is_vectorised=False)
    return states[: subtract(states, OTHERS)].ravel().tolist()


def test_damaged_machine_code_is_made_again(folder):
    assert subtracted() == [1, 5]
    (file,) = folder.glob("*.code")
    good = file.read_bytes()
    for bad in b"", bytes(4), good[:-9], good[:40] + bytes([good[40] ^ 1]) + good[41:]:
        file.write_bytes(bad)
        assert subtracted() == [1, 5] and file.read_bytes() == good


DENIED = """
import ctypes, sys
from fewest._cli.main import run
PR_SET_MDWE, REFUSE_EXEC_GAIN = 65, 1
if ctypes.CDLL(None).prctl(PR_SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0):
    sys.exit(77)
sys.exit(run(["explore", "pancake:9"]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it needs prctl")
def test_a_system_that_forbids_machine_code_is_named():
    done = subprocess.run([sys.executable, "-c", DENIED], capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("this kernel cannot forbid it")
    assert done.returncode == 4 and "MemoryDenyWriteExecute" in done.stderr


def test_old_kernel_folders_are_evicted(tmp_path, monkeypatch):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))

    a, b, c, d = (f"kernels-{digit * 16}-llvmlite0.44-linux-x86_64" for digit in "abcd")

    def left_after(days_idle):
        for name, days in days_idle.items():
            (tmp_path / name).mkdir(exist_ok=True)
            files.write(tmp_path / name, "kernel", b"code")
            os.utime(tmp_path / name, (time.time() - days * 86_400,) * 2)
        own = files.cached_folder.__wrapped__()
        return sorted(path.name for path in tmp_path.iterdir() if path != own)

    assert left_after({a: 30, "kernels-notes": 30}) == ["kernels-notes"]
    assert left_after({b: 1, c: 2, d: 3}) == [b, c, "kernels-notes"]
    (tmp_path / c / "notes.txt").write_text("mine")
    assert c in left_after({c: 30}) and os.listdir(tmp_path / c) == ["notes.txt"]


def test_an_edited_kernel_is_never_served_stale(tmp_path):
    shutil.copytree(Path(fewest.__file__).parent, tmp_path / "fewest")
    settings = os.environ | {"PYTHONPATH": str(tmp_path), "FEWEST_CACHE": str(tmp_path / "cache")}

    def warnings():
        command = [
            sys.executable,
            "-m",
            "fewest",
            "solve",
            EXAMPLES / "eight.toml",
            "--method",
            "bidirectional",
        ]
        done = subprocess.run(command, env=settings, capture_output=True, text=True)
        assert done.stdout.startswith("solved in 31 moves")
        return done.stderr.splitlines()

    warnings()
    source = tmp_path / "fewest/_native/moves.py"
    fields = "    guards: Guards\n    effects: Effects\n    avoid: Guards\n"
    assert fields in source.read_text()
    source.write_text(source.read_text().replace(fields, "".join(fields.splitlines(True)[::-1])))
    assert len([line for line in warnings() if "Numba compiles them" in line]) == 1
    assert warnings() == []
