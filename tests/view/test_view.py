"""Pictures in SVG, in image files and in the terminal."""

import io
import itertools
import random
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from conftest import on

from fewest._model.notation.position import Position
from fewest._view import plot, progress, terminal
from fewest._view.chart import layers_svg
from fewest._view.figures.layout import site_points
from fewest._view.page import replay_page
from fewest._view.scene import scene_of
from fewest._view.story import Story
from fewest._view.svg import story_svg

HOSTILE = ["</script>", "<!--", "&amp;", "\"'", "[/bold]", "]]>"]
PANCAKE_LAYERS = [1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804]


def path_svg(moves, path):
    return story_svg(Story(moves, path))


def position_svg(position):
    return path_svg([], [position])


def print_steps(moves, path):
    terminal.print_story(Story(moves, path))


def triangle(rows):
    edges = []
    for row in range(1, rows):
        for site in range(row * (row - 1) // 2 + 1, row * (row + 1) // 2 + 1):
            edges += itertools.combinations((site, site + row, site + row + 1), 2)
    return edges


def points_of(**board):
    sites = on("", **board)._board.sites
    return site_points(scene_of(Story([], [on("o" * sites, **board)])))


def found(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def texts(svg):
    return [node.text for node in found(svg, "text")]


def labels(svg):
    """Those on pieces."""
    return [node.text for node in found(svg, "text") if node.get("font-weight") and node.get("x") == "0"]


@pytest.mark.parametrize(
    "position",
    [
        on("#o.?", grid=[2, 2]),
        on("AAxB?B", "blocks", grid=[3, 2]),
        on("AAB", "blocks", sites=3),
        on("URFDL?" * 9, "cube", sites=54),
        on("URF", "cube", sites=3),
        on(["2", "?", "-1", "x"], "stack", sites=4),
        on("ab?a", "pegs", sites=4),
        on("01" * 16, hypercube=5),
        on(["wolf", "goat", "\u767d\u83dc" * 20], edges=[[1, 2]], sites=3),
        on("abc", grid=[2, 2]),
        Position("ab"),
        (1, (2, 3), None, "", "\x1b[2J\0\ud800"),
        (),
        "",
        "two\nlines\x07" * 99,
        frozenset({1}),
    ],
    ids=lambda position: type(position).__name__,
)
def test_every_kind_of_position_is_drawn(position, screen):
    for svg in (position_svg(position), path_svg(["a\0"], [position, position])):
        assert ElementTree.fromstring(svg).tag == "{http://www.w3.org/2000/svg}svg"
    assert replay_page("\ud800", Story(["a\0"], [position, position]), 1).encode()
    print_steps([], [position])
    print_steps(["a\x1b[2J"], [position, position])
    assert all(line.isprintable() for line in screen())


@pytest.mark.parametrize("path", [[(1,), (1, 2), ()], [(1, 2), "done", 3]])
def test_a_functions_states_may_differ_in_shape(path, screen):
    assert "2. b" in texts(path_svg(["a", "b"], path))
    print_steps(["a", "b"], path)
    assert "2. b" in "".join(screen())


def test_hostile_names_stay_text(screen):
    position = on(HOSTILE, grid=[6, 1])
    assert labels(position_svg(position)) == HOSTILE
    assert "1. </svg>" in texts(path_svg(["</svg>"], [position, position]))
    print_steps(["[red]:bug:"], [position, position])
    shown = "".join(screen())
    assert all(name in shown for name in [*HOSTILE, "[red]:bug:"])


def test_zero_is_a_blank_only_among_distinct_tiles():
    assert labels(position_svg(on("1203", grid=[2, 2]))) == list("123")
    assert labels(position_svg(on("1103", grid=[2, 2]))) == list("1103")
    assert "0" in labels(path_svg(["up"], [on("1203", sites=4), on("1204", sites=4)]))


def test_a_block_has_one_label():
    assert labels(position_svg(on("AAoBAAxBB.CB", "blocks", grid=[3, 4]))) == list("AoBxBC")


@pytest.mark.parametrize("side", [2, 3])
def test_the_cube_unfolds_into_a_cross(side, screen):
    cube = on("".join(face * side**2 for face in "URFDLB"), "cube", sites=6 * side**2)
    print_steps([], [cube])
    lines, bands = ["".join(line.split()) for line in screen()], ["U", "LFRB", "D"]
    assert lines[:: side + 1] == bands == ["".join(dict.fromkeys(line)) for line in lines[1 :: side + 1]]
    assert [len(line) for line in lines[1 :: side + 1]] == [side, 4 * side, side]
    assert len({node.get("fill") for node in found(position_svg(cube), "rect")[6:]}) == 6
    assert texts(position_svg(cube)) == list("URFDLB")


@pytest.mark.parametrize(
    "board",
    [
        *({"hypercube": dimensions} for dimensions in (1, 3, 4, 6)),
        {"edges": [(site, site + 1) for site in range(1, 25)]},
        {"edges": [(site, site % 7 + 1) for site in range(1, 8)]},
        *({"edges": [(site // 2, site) for site in range(2, size)]} for size in (12, 100)),
        {"edges": [(1, site) for site in range(2, 20)]},
        {"edges": list(itertools.product((1, 2), range(3, 9)))},
        {"edges": list(itertools.combinations(range(1, 7), 2))},
        {"edges": [*triangle(3), (7, 8)], "sites": 30},
        {"edges": [random.Random(seed).sample(range(1, 41), 2) for seed in range(80)]},
        {"edges": triangle(24)},
    ],
)
def test_sites_never_overlap_and_layouts_repeat(board):
    points = points_of(**board)
    assert min(abs(a - b) for a, b in itertools.combinations(points, 2)) > 0.99
    assert points == points_of(**board)


@pytest.mark.parametrize("rows", [5, 180])
def test_a_triangular_lattice_stands_on_its_base(rows):
    points = points_of(edges=triangle(rows))
    lengths = [abs(points[a - 1] - points[b - 1]) for a, b in triangle(rows)]
    assert max(lengths) - min(lengths) < 0.02
    assert sorted(points, key=lambda point: (round(point.imag), point.real)) == points


def test_a_long_path_loses_its_middle_but_not_its_end():
    shown = texts(path_svg(["up"] * 100, list(range(101))))
    assert {"start", "5. up", "90 more", "96. up", "100. up", "100"} <= set(shown)
    assert "6. up" not in shown


def test_a_page_grows_by_a_few_bytes_a_move():
    path = [on(symbols, grid=[8, 8]) for symbols in ("o." + "#" * 62, ".o" + "#" * 62)] * 1000
    page = replay_page("Long", Story(["step"] * 1999, path), 5000)
    assert len(page) < 100_000
    assert "1,999 moves, cost 5,000" in page


@pytest.mark.parametrize("layers", [[], [0], [1], [1, 2, 1], PANCAKE_LAYERS, [1, 10**30], [1, 2] * 3000])
def test_the_chart_has_a_bar_for_each_layer_that_fits(layers):
    bars = found(layers_svg(layers), "rect")
    assert len(bars) == len(layers) or 100 < len(bars) < 300
    assert all(float(bar.get("height")) > 0 for bar in bars) or layers == [0]


def test_the_scale_is_logarithmic_only_where_bars_would_vanish():
    assert "log scale" in layers_svg(PANCAKE_LAYERS)
    assert "log scale" not in layers_svg([1, 4, 12, 20, 6])


@pytest.mark.parametrize(
    ("name", "layers", "mark"),
    [("a.PNG", PANCAKE_LAYERS, b"\x89PNG"), ("a.svg", [1], b"<?xml"), ("a.pdf", [1, 2] * 99, b"%PDF")],
)
def test_a_plot_takes_its_format_from_the_suffix(tmp_path, name, layers, mark):
    pytest.importorskip("matplotlib")
    with (tmp_path / name).open("wb") as file:
        plot.save_plot("$\\notmath{$ \u767d", layers, file, name[1:].lower())
    assert (tmp_path / name).read_bytes().startswith(mark)


def test_plotting_is_refused_before_the_search(cli, tmp_path, monkeypatch):
    def refusal(path):
        run = cli("explore", "pancake:3", "--plot", tmp_path / path)
        assert (run.code, run.out) == (2, "")
        return run.err

    assert re.search(r"layers\.txt: .*\.png", refusal("layers.txt"))
    assert "cannot write a file there" in refusal("missing/layers.png")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert 'pip install ".[plot]"' in refusal("layers.png")


def test_steps_wrap_to_the_terminal_and_mark_changes(screen):
    print_steps(["a", "b", "c"], [on(board, grid=[2, 2]) for board in ("1203", "0213") * 2])
    assert screen() == [
        "start    1. a     2. b",
        " 1  2    [·] 2    [1] 2",
        " ·  3    [1] 3    [·] 3",
        "",
        "3. c",
        "[·] 2",
        "[1] 3",
        " ·  floor (0)",
    ]


def test_the_terminal_staggers_a_triangle(screen):
    print_steps([], [on(".ooooo", edges=triangle(3))])
    assert screen() == ["     1", "     ·", "   2   3", "   ●   ●", " 4   5   6", " ●   ●   ●"]


def test_the_distance_table_fits_the_terminal(screen):
    terminal.print_layers([1, 500, 1000])
    assert screen()[1:] == [
        "       0          1  ▏",
        "       1        500  ████▌",
        "       2      1,000  " + "█" * 9,
    ]


def progress_output(monkeypatch, seconds, on_terminal):
    stream, clock = io.StringIO(), iter([0, *seconds])
    stream.isatty = lambda: on_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    with progress.ProgressLine() as shown:
        for depth, _ in enumerate(seconds):
            shown.update(depth, 50_000, lambda: 3 << 20)
    return stream.getvalue()


def test_progress_waits_throttles_and_erases_itself(screen, monkeypatch):
    assert progress_output(monkeypatch, [0.1, 0.9], on_terminal=True) == ""
    output = progress_output(monkeypatch, [0.5, 2, 2.01, 3], on_terminal=True)
    assert re.findall(r"depth (\d)", output) == ["1", "3"]
    assert "\n" not in output
    assert output.endswith("\r\x1b[2K")


@pytest.mark.parametrize(("on_terminal", "no_color"), [(False, ""), (True, "1")])
def test_plain_progress_writes_a_line_every_ten_seconds(monkeypatch, on_terminal, no_color):
    monkeypatch.setenv("NO_COLOR", no_color)
    assert progress_output(monkeypatch, [9, 10, 19, 20], on_terminal) == (
        "depth 1: 50,000 positions, 5k/s, 3 MiB\ndepth 3: 50,000 positions, 2.5k/s, 3 MiB\n"
    )


@pytest.mark.parametrize(("seconds", "said"), [(0.2, "1 second"), (150, "2 minutes"), (3e5, "3 days")])
def test_progress_tells_the_time_left(seconds, said, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_PLAIN_SECONDS", 0)
    progress.ProgressLine().update(17, 5, lambda: 1, seconds)
    assert capsys.readouterr().err.endswith(f", about {said} left at this depth\n")


def test_heavy_libraries_load_only_when_needed():
    code = (
        "import sys; from fewest._view import page, plot, progress, svg\n"
        "svg.story_svg(svg.Story([], [(1, 2)])); progress.ProgressLine().update(1, 1, lambda: 1)\n"
        "assert not {'rich', 'matplotlib', 'numpy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
