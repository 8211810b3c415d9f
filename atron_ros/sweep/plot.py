"""A sweep's summary as one figure, with a panel for each measure."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from atron_ros.sweep.grid import Label, describe
from atron_ros.sweep.results import Results

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_PANELS = 48
MAX_ROBOTS = 8
MAX_LINES = 10  # as many as have a colour; more become the rows of a heat map
_MAX_TICKS = 12
_MAX_LABEL = 40  # characters
_PANEL_IN = (3.6, 2.7)
_LOG_RATIO = 10  # of the largest step between values to the smallest


def draw(figure: Figure, results: Results, measures: Sequence[str] = ()) -> None:
    """Put the key with most values across, and a line for each robot and each other setting."""
    design = results.design
    counts = [len(set(values)) for values in zip(*design.cells, strict=True)]
    across = design.keys[counts.index(max(counts))] if counts else ""
    shown = list(measures or results.measures)[:MAX_PANELS]
    robots: dict[str, None] = {}
    places: dict[Label, int] = {}
    series: dict[str, int] = {}
    points: dict[str, list[tuple[float, ...]]] = {measure: [] for measure in shown}
    left_out = len(measures or results.measures) > len(shown)
    for settings, robot, measure, found, _ in results.summary():
        if robot not in robots and len(robots) == MAX_ROBOTS:
            left_out = True
        elif measure in points and found.n:
            robots[robot] = None
            rest = describe({key: value for key, value in settings.items() if key != across})
            place, name = (settings[across], f"{robot} {rest}".strip()) if across else (robot, "")
            at = places.setdefault(place, len(places)), series.setdefault(name, len(series))
            points[measure].append((*at, found.mean, found.low, found.high))
    points = {measure: own for measure, own in points.items() if own}
    columns = max(ceil(sqrt(len(points))), 1)
    rows = max(ceil(len(points) / columns), 1)
    lines = len(series) <= MAX_LINES
    width_in, height_in = _PANEL_IN[0] * columns + 3, _PANEL_IN[1] * rows + 1
    figure.set_size_inches(width_in, height_in)
    # Fixed margins, as working them out takes longer than many a sweep.
    margins = {"left": (0.7 if lines else 2.6) / width_in, "bottom": 0.9 / height_in}
    margins |= {"right": 1 - (2.8 if lines else 0.6) / width_in, "top": 1 - 0.7 / height_in}
    grid = figure.add_gridspec(rows, columns, hspace=0.55, wspace=0.25, **margins)
    handles = {}
    for panel, (measure, own) in enumerate(points.items()):
        axes = figure.add_subplot(grid[panel])
        table = np.full((3, len(series), len(places)), np.nan)
        place_of, series_of, *numbers = np.array(own).T
        table[:, series_of.astype(int), place_of.astype(int)] = numbers
        if lines:
            handles.update(_lines(axes, list(places), table))
        else:
            _heat_map(axes, list(places), list(series) if panel % columns == 0 else [], table[0])
        axes.set_title(_text(measure), fontsize="medium", y=1)
        axes.set_xlabel(_text(across), fontsize="small")
        axes.tick_params(labelsize="small")
    if len(series) > 1 and lines:
        names = [_text(name) for name in series]
        corner = (margins["right"], margins["top"])
        drawn = [handles[n] for n in range(len(names))]
        figure.legend(drawn, names, loc="upper left", bbox_to_anchor=corner, fontsize="small")
    title = f"{_text(design.name)}: mean of {len(design.seeds):,} seeds"
    title += ", with its 95% interval" * lines + " (the tables have more)" * left_out
    figure.suptitle(title, y=1 - 0.1 / height_in)


def _lines(axes: Any, places: Sequence[Label], table: Any) -> dict[int, Any]:
    numeric = not any(isinstance(place, str) for place in places)
    x = np.array(places if numeric else range(len(places)), float)
    order, handles = np.argsort(x), {}
    for n, (mean, low, high) in enumerate(table.transpose(1, 0, 2)[..., order]):
        aside = 0 if numeric else 0.6 * ((n + 0.5) / table.shape[1] - 0.5)
        style = {"color": f"C{n}", "linestyle": "-" if numeric else "", "markersize": 3}
        (handles[n],) = axes.plot(x[order] + aside, mean, marker="o", **style)
        axes.vlines(x[order] + aside, low, high, color=f"C{n}", alpha=0.6)
    steps = np.diff(x[order])
    if not numeric:
        _name_ticks(axes.xaxis, places, rotation=20)
        axes.set_xlim(-0.5, len(places) - 0.5)
    elif len(x) > 2 and x.min() > 0 and steps.max() >= _LOG_RATIO * steps.min():
        axes.set_xscale("log")
        axes.minorticks_off()
    return handles


def _heat_map(axes: Any, places: Sequence[Label], series: Sequence[str], means: Any) -> None:
    image = axes.imshow(means, aspect="auto", origin="lower", interpolation="nearest")
    axes.figure.colorbar(image, ax=axes).ax.tick_params(labelsize="small")
    _name_ticks(axes.xaxis, places, rotation=45)
    _name_ticks(axes.yaxis, series, rotation=0)


def _name_ticks(axis: Any, names: Sequence[Label], rotation: int) -> None:
    shown = range(0, len(names), max(ceil(len(names) / _MAX_TICKS), 1))
    axis.set_ticks(shown, [_text(names[n]) for n in shown], rotation=rotation)


def _text(name: Label) -> str:
    """Keep a name short, and from being read as a formula."""
    text = str(name)
    half = _MAX_LABEL // 2
    return (text if len(text) <= _MAX_LABEL else f"{text[:half]}…{text[-half:]}").replace(
        "$", r"\$"
    )
