"""The distance table as an image file, drawn by matplotlib."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, BinaryIO

from .._model.errors import InputError
from .chart import needs_log_scale, summary
from .colours import BLUE, GREY
from .wording import abbreviated, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_SEPARATE_BARS = 100


def require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise InputError(
            'a plot needs matplotlib: install it with `pip install ".[plot]"` in a clone of fewest'
        )


def save_plot(title: str, layers: Sequence[int], file: BinaryIO, suffix: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4.5), dpi=150, layout="constrained")
    figure.suptitle(shortened(title, 70), fontweight="bold", parse_math=False, usetex=False)
    axes = figure.add_subplot()
    _draw_bars(axes, layers)
    _label(axes, layers)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a title may be in any script
        figure.savefig(file, format=suffix[1:])


def _draw_bars(axes: Axes, layers: Sequence[int]) -> None:
    sizes = list(map(float, layers))
    if len(sizes) <= _MAX_SEPARATE_BARS:
        axes.bar(range(len(sizes)), sizes, color=BLUE)
    else:
        axes.fill_between(range(len(sizes)), sizes, step="mid", color=BLUE)
    if needs_log_scale(layers):
        axes.set_yscale("log")
        axes.set_ylim(bottom=0.5)
    else:
        axes.set_ylim(bottom=0)
        axes.locator_params(axis="y", integer=True)


def _label(axes: Axes, layers: Sequence[int]) -> None:
    axes.set_title(summary(layers), color=GREY, fontsize="medium")
    axes.set_xlabel("distance in moves")
    axes.set_ylabel("positions" + " (log scale)" * needs_log_scale(layers))
    axes.locator_params(axis="x", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
    axes.yaxis.set_major_formatter(lambda size, _: abbreviated(size))
    axes.minorticks_off()
    axes.margins(x=0.01)
    axes.grid(axis="y", alpha=0.3)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
