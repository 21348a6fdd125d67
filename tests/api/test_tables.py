from collections import Counter

import pytest
from conftest import FIXTURES

import fewest

RUSH = "B B . C / A A . C / . D D . / . . . ."


@pytest.mark.parametrize("name", ["listed-v1.table", "ranked-v1.table"])
def test_released_tables_still_open(name):
    puzzle = fewest.load("pancake:6")
    table = fewest.Table.open(FIXTURES / name, puzzle)
    assert table.layers == [1, 5, 20, 79, 199, 281, 133, 2]
    assert dict(table.items()) == dict(fewest.table(puzzle).items())


def test_every_damaged_byte_is_noticed(tmp_path):
    puzzle, path = fewest.load("pancake:4"), tmp_path / "table"
    fewest.table(puzzle).save(path)
    data = path.read_bytes()
    flipped = (data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :] for at in range(len(data)))
    for damaged in (*flipped, *(data[:at] for at in range(0, len(data), 7)), data + b"\n"):
        path.write_bytes(damaged)
        with pytest.raises(fewest.FewestError):
            fewest.Table.open(path, puzzle)


@pytest.mark.parametrize(
    "other",
    [
        ["lrx:4"],
        ["pancake:4", "--avoid", "4321"],
        ["pancake:4", "--goal", "4321"],
        ["pancake:4", "--moves", "flip2"],
    ],
)
def test_a_table_for_another_question_is_refused(cli, tmp_path, other):
    assert cli("table", "pancake:4", tmp_path / "table").code == 0
    run = cli("solve", *other, "2134", "--table", tmp_path / "table")
    assert run.code == 2 and "the table was made for" in run.err


def test_a_cut_off_table_never_says_unreachable(cli, tmp_path):
    assert (
        cli("table", "tiles:2x2", tmp_path / "table", "--max-moves", 2, "--json").object["complete"] is False
    )
    assert (
        cli("solve", "tiles:2x2", "2130", "--table", tmp_path / "table", "--json").object["status"]
        == "beyond_limit"
    )
    table = fewest.Table.open(tmp_path / "table", fewest.load("tiles:2x2"))
    assert table.distances([[2, 1, 3, 0], [1, 2, 0, 3]]).tolist() == [-2, 1]
    with pytest.raises(fewest.FewestError, match="limit"):
        table.distance("2130")
    assert fewest.table(fewest.load("tiles:2x2")).distance("2130") is None


def test_a_table_from_a_start_knows_what_it_does_not_cover(tmp_path):
    puzzle = fewest.load("rush-hour")
    fewest.table(puzzle, start=RUSH).save(tmp_path / "table")
    table = fewest.Table.open(tmp_path / "table", puzzle)
    assert table.distance(RUSH) == fewest.solve(puzzle, RUSH).length
    assert fewest.solve(puzzle, table.farthest[0], table=table).length == len(table.layers) - 1

    pegs = fewest.load("peg:triangle")
    table = fewest.table(pegs, start="." + "o" * 14)
    with pytest.raises(fewest.FewestError, match="covers"):
        table.distance("o" * 14 + ".")
    assert fewest.solve(pegs, "o" * 14 + ".", table=table).length == 13


def test_a_large_batch_walks_the_table():
    puzzle = fewest.load("pancake:6")
    table = fewest.table(puzzle)
    starts = [position for position, _ in table.items()]
    walked = fewest.solve_many(puzzle, starts, table=table)
    assert walked == fewest.solve_many(puzzle, starts) and walked[0].stats.using == ("saved", "packed")


def test_bad_cache_entries_are_rebuilt(patterns, own_pattern_cache):
    def solve(name, start):
        result = fewest.solve(fewest.load(name), start, method="heuristic")
        assert "patterns" in result.stats.using
        return result.length

    assert solve("pancake:6", "462513") == 7
    (entry,) = own_pattern_cache.iterdir()
    good = entry.read_bytes()
    solve("lrx:5", "21354")
    (other,) = set(own_pattern_cache.iterdir()) - {entry}
    for bad in good[:-9], good[:99] + bytes([good[99] ^ 4]) + good[100:], other.read_bytes():
        entry.write_bytes(bad)
        assert solve("pancake:6", "462513") == 7 and entry.read_bytes() == good


def test_the_cache_stays_under_its_cap(patterns, own_pattern_cache, monkeypatch):
    monkeypatch.setenv("FEWEST_CACHE_LIMIT", "12K")
    for size in range(4, 9):
        fewest.solve(fewest.load(f"pancake:{size}"), [2, 1, *range(3, size + 1)], method="heuristic")
    assert 0 < sum(path.stat().st_size for path in own_pattern_cache.iterdir()) <= 12 * 1024


@pytest.mark.parametrize("setting", ["plain", "ranked"])
def test_samples_are_seeded_and_uniform(setting, request):
    request.getfixturevalue(setting)
    puzzle = fewest.load("pancake:4")
    assert fewest.table(puzzle).stats.using == ("plain" if setting == "plain" else "bitmap",)
    assert fewest.sample(puzzle, distance=3, count=5, seed=1) == fewest.sample(
        puzzle, distance=3, count=5, seed=1
    )
    drawn = Counter(
        each for seed in range(60) for each in fewest.sample(puzzle, distance=3, count=5, seed=seed)
    )
    assert len(drawn) == 11 and max(drawn.values()) < 2.5 * min(drawn.values())
    assert {fewest.solve(puzzle, each).length for each in drawn} == {3}
    assert len(fewest.sample(puzzle, distance="max", count=9)) == 3
    assert fewest.sample(puzzle, distance=5) == []


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("tiles:2x2", None),
        ("tiles:4x4", None),
        ("cube:3", None),
        ("lights-out:4x4", None),
        ("peg:triangle", "." + "o" * 14),
    ],
)
def test_unreachable_samples(name, start):
    puzzle = fewest.load(name)
    drawn = fewest.sample(puzzle, start, distance="unreachable", count=4, seed=2)
    assert len(set(drawn)) == 4 and {fewest.solve(puzzle, each).status for each in drawn} == {"unreachable"}


def test_a_table_leaves_to_a_search_what_it_cannot_prove(cli, tmp_path):
    cli("table", "tiles:2x3", tmp_path / "table", "--max-moves", 3)
    lines = "412503\n412503 -> 123405\n"
    run = cli(
        "solve",
        "tiles:2x3",
        "--table",
        tmp_path / "table",
        "--max-moves",
        30,
        "--batch",
        "-",
        "--json",
        stdin=lines,
    )
    assert [(each["status"], each.get("length")) for each in run.objects] == [
        ("solved", 5),
        ("invalid", None),
    ]
