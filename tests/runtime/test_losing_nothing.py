"""No output replaces a file of another kind, and the cache removes only what fewest wrote."""

import os

import numpy as np
import pytest

import fewest
from fewest._stores.files import cache

COMMANDS = {
    "out.txt": ["table", "pancake:3"],
    "out.html": ["solve", "pancake:3", "213", "--html"],
    **{f"out.{kind}": ["explore", "pancake:3", "--graph"] for kind in ("dot", "graphml")},
    **{f"out.{kind}": ["explore", "pancake:3", "--plot"] for kind in ("png", "svg", "pdf", "jpg", "webp")},
}


@pytest.mark.parametrize("name", COMMANDS)
def test_an_output_replaces_only_its_own_kind(cli, tmp_path, name):
    (file := tmp_path / name).write_text("2 1 3\n")
    run = cli(*COMMANDS[name], file)
    assert (run.code, run.out, file.read_text()) == (2, "", "2 1 3\n") and "would overwrite" in run.err
    file.write_text("")
    assert [cli(*COMMANDS[name], file).code for _ in range(2)] == [0, 0] and file.stat().st_size


def test_nor_does_one_from_python_or_through_a_link(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    (link := tmp_path / "link.dot").symlink_to(notes)
    puzzle = fewest.load("pancake:3")
    for write in (
        fewest.table(puzzle).save,
        lambda path: fewest.solve(puzzle, "213", html=path),
        lambda path: fewest.explore(puzzle, graph=path),
    ):
        with pytest.raises(fewest.FewestError, match="would overwrite"):
            write(link)
    assert notes.read_text() == "mine"


def test_an_input_of_the_outputs_kind_stays(cli, tmp_path):
    (page := tmp_path / "levels.html").write_text("<html><pre>\n\n#####\n#@$.#\n#####\n")
    assert "one of the inputs" in cli("solve", "sokoban", "--levels", page, "--html", page).err


def test_the_cache_makes_room_only_among_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))
    monkeypatch.setenv("FEWEST_CACHE_LIMIT", "8K")
    (folder := tmp_path / "patterns").mkdir()
    others = ["knitting.txt", "letter.draft", "c" * 32 + ".patterns"]
    for name in others:
        (folder / name).write_text("mine" * 4000)
    for key in "a" * 32, "b" * 32:
        cache.store(key, {"values": np.zeros(6000, np.uint8)})
    assert sorted(os.listdir(folder)) == sorted([*others, "b" * 32 + ".patterns"])
