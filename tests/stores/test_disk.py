import errno
import itertools
import os
import shutil
import sys
import threading

import pytest
from conftest import EXAMPLES, FIXTURES

import fewest

PANCAKE_6 = [1, 5, 20, 79, 199, 281, 133, 2]


@pytest.fixture(autouse=True)
def many_shards(thresholds):
    thresholds(MOST_STATES_PER_TASK=400)


def snapshot(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()
    }


def explore(folder, **options):
    return fewest.explore(fewest.load("pancake:6"), work_dir=folder, threads=1, **options)


def solve(folder):
    return fewest.solve(fewest.load(EXAMPLES / "magic-board.toml"), work_dir=folder, count=True, threads=1)


class Killed(BaseException):
    pass


@pytest.mark.parametrize("search", [explore, solve])
@pytest.mark.parametrize("failure", [Killed(), OSError(errno.ENOSPC, "full")])
def test_an_interruption_at_every_write_point(search, failure, tmp_path, monkeypatch):
    expected, replace = search(tmp_path / "whole"), os.replace
    for point in itertools.count():
        folder, writes = tmp_path / str(point), itertools.count()

        def failing(draft, path, point=point, writes=writes):
            if next(writes) >= point:
                shutil.copy(draft, f"{path}.left.draft")  # as kill -9 would leave it
                raise failure
            replace(draft, path)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", failing)
            try:
                stopped = search(folder)
            except Killed:
                stopped = None
        if stopped == expected:
            break
        assert stopped is None or "disk is full" in stopped.reason
        finished = {path: state for path, state in snapshot(folder).items() if path.suffix == ".shard"}
        assert search(folder) == expected
        assert finished.items() <= snapshot(folder).items()
    assert point > 20


def test_a_larger_limit_continues(tmp_path):
    assert explore(tmp_path, max_moves=4).layers == PANCAKE_6[:5]
    before = {path: state for path, state in snapshot(tmp_path).items() if path.suffix == ".shard"}
    assert explore(tmp_path).layers == PANCAKE_6 and before.items() <= snapshot(tmp_path).items()
    assert explore(tmp_path, max_moves=2).layers == PANCAKE_6[:3]


def test_damaged_shards_are_named_and_rebuilt(tmp_path, caplog):
    explore(tmp_path)
    shards = sorted(tmp_path.rglob("*.shard"))
    for shard, other in itertools.pairwise(shards):
        good = shard.read_bytes()
        for bad in good[:-1], good[:12] + bytes([good[12] ^ 1]) + good[13:], other.read_bytes():
            shard.write_bytes(bad)
            caplog.clear()
            assert explore(tmp_path).layers == PANCAKE_6
            assert str(shard) in caplog.text and shard.read_bytes() == good


def test_a_released_work_folder_still_resumes(tmp_path, caplog):
    shutil.copytree(FIXTURES / "work-v1", tmp_path / "work")
    before = {path: state for path, state in snapshot(tmp_path).items() if path.suffix == ".shard"}
    assert explore(tmp_path / "work").layers == PANCAKE_6
    assert before and before.items() <= snapshot(tmp_path).items() and not caplog.text


@pytest.mark.parametrize("trouble", ["another search", "other files", "in use", "damaged"])
def test_a_folder_that_is_not_ours_is_left_untouched(cli, tmp_path, trouble):
    import fcntl

    cli(
        "explore",
        "lrx:5" if trouble == "another search" else "pancake:6",
        "--max-moves",
        2,
        "--work-dir",
        tmp_path,
    )
    holder = os.open(tmp_path, os.O_RDONLY)
    if trouble == "other files":
        (tmp_path / "notes.txt").write_text("mine")
    elif trouble == "in use":
        fcntl.flock(holder, fcntl.LOCK_EX)
    elif trouble == "damaged":
        (tmp_path / "manifest.json").write_text(
            (tmp_path / "manifest.json").read_text().replace("[1,", "[2,")
        )
    before, run = snapshot(tmp_path), cli("explore", "pancake:6", "--work-dir", tmp_path)
    os.close(holder)
    assert run.code == 2 and trouble in run.err and snapshot(tmp_path) == before


def test_dask_loses_a_worker_midway(tmp_path):
    from distributed import Client, LocalCluster

    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster, Client(cluster) as client:
        pids, found = set(client.run(os.getpid).values()), []
        puzzle, options = (
            fewest.load("pancake:7"),
            {"work_dir": tmp_path, "cluster": cluster.scheduler_address},
        )
        search = threading.Thread(target=lambda: found.append(fewest.explore(puzzle, **options)))
        search.start()
        while search.is_alive() and not any(tmp_path.glob("forward/5/*.run")):
            search.join(0.005)
        assert search.is_alive()
        os.kill(min(pids), 9)
        search.join()
    assert found[0].layers == [1, 6, 30, 149, 543, 1357, 1903, 1016, 35]


def test_a_local_cluster(cli, tmp_path):
    run = cli(
        "solve",
        "pancake:5",
        "35142",
        "--work-dir",
        tmp_path,
        "--cluster",
        "local",
        "--memory",
        "600M",
        "--json",
    )
    assert run.object["moves"] == fewest.solve(fewest.load("pancake:5"), "35142").moves


def test_without_dask_the_message_says_what_to_install(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    run = cli("explore", "pancake:4", "--work-dir", tmp_path, "--cluster", "local")
    assert run.code == 2 and 'pip install ".[cluster]"' in run.err
