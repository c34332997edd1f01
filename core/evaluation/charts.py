"""Plots as PNG, PDF or SVG, for files and for the window. They can be drawn on any thread."""

import io
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..output_files import write_bytes
from .measures import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart; so can they the markers.
_COLOURS = ("#2b8cd6", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#888888")
_MARKERS = "os^DvPX"
_DASHES = ("-", "--", "-.", ":")
_FONT_SIZE = 8
FORMATS = ("png", "pdf", "svg")
# Matplotlib shares its fonts and text layouts between figures.
_drawing = threading.Lock()

Numbers = Sequence[float] | np.ndarray


@dataclass(frozen=True)
class Ink:
    paper: str = "#ffffff"
    text: str = "#222222"
    faint: str = "#d9d9d9"
    like: str = "#009e73"
    unlike: str = "#d55e00"


class Series(NamedTuple):
    name: str
    x: Numbers
    y: Numbers
    margins: Numbers | None = None
    style: int | None = None  # by default, its place among the series

    @classmethod
    def of_estimates(cls, name: str, x: Numbers, estimates: Sequence[Estimate]) -> "Series":
        return cls(name, x, [e.mean for e in estimates], [e.margin or 0 for e in estimates])


@dataclass(frozen=True)
class Lines:
    """Curves with their confidence intervals. With `ticks`, each point gets a marker."""

    x_label: str
    y_label: str
    series: Sequence[Series]
    ticks: Sequence[int] = ()
    logarithmic: bool = False
    unit_range: bool = False
    markers: bool = False
    diagonal: bool = False  # draws the line on which x equals y

    def draw(self, axes: "Axes", ink: Ink) -> None:
        xs = [x for series in self.series for x in series.x]
        nudge = (max(xs, default=0) - min(xs, default=0)) / 90
        for at, series in enumerate(self.series):
            n = at if series.style is None else series.style
            colour, marker, dashes = (each[n % len(each)] for each in (_COLOURS, _MARKERS, _DASHES))
            marker = marker if self.markers or self.ticks or len(series.x) == 1 else ""
            x = np.array(series.x, float)
            if series.margins is not None:  # side by side, so that overlapping ones can be read
                x += nudge * (at - (len(self.series) - 1) / 2)
                axes.errorbar(
                    x, series.y, series.margins, fmt="none", ecolor=colour, lw=0.8, capsize=1.5
                )
            axes.plot(
                x, series.y, color=colour, marker=marker, ms=3.5, ls=dashes, label=series.name
            )
        if self.diagonal:
            axes.axline((0, 0), slope=1, color=ink.text, linewidth=0.6, linestyle=":")
        if self.logarithmic:
            axes.loglog()
            axes.yaxis.set_major_formatter("{x:g}")
            axes.minorticks_off()
        if self.ticks:
            shown = self.ticks[:: 1 + len(self.ticks) // 12]
            axes.set_xticks(shown, [f"{tick:,}" for tick in shown])
        if self.unit_range:
            axes.set_ylim(0, 1.04)
            if not self.ticks:
                axes.set_xlim(0, 1)
        axes.set(xlabel=self.x_label, ylabel=self.y_label)
        axes.grid(color=ink.faint, linewidth=0.5)


@dataclass(frozen=True)
class Spread:
    """One feature: the collection's values as a histogram, and the examples' below it."""

    collection: Numbers
    liked: Numbers
    unliked: Numbers

    def draw(self, axes: "Axes", ink: Ink) -> None:
        counts, edges = np.histogram(np.clip(self.collection, 0, 1), bins=30, range=(0, 1))
        heights = np.sqrt(counts / max(1, counts.max()))  # so that a thin tail still shows
        axes.stairs(heights, edges, fill=True, color=ink.text, alpha=0.3)
        for values, height, marker, colour in (
            (self.liked, -0.2, "+", ink.like),
            (self.unliked, -0.5, "x", ink.unlike),
        ):
            axes.plot(np.clip(values, 0, 1), np.full(len(values), height), marker, color=colour)
        axes.set_yticks([0.4, -0.2, -0.5], ["All", "Liked", "Unliked"])
        axes.set_xticks([0, 1], ["low", "high"])
        axes.set(xlim=(-0.03, 1.03), ylim=(-0.7, 1.05))


def render(
    charts: Sequence[Lines | Spread],
    size: tuple[int, int] = (360, 280),
    ink: Ink | None = None,
    scale: float = 1.5,
    format: str = "png",
) -> bytes:
    """Draw charts side by side, each `size` large at `scale` pixels a unit, under one legend."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    ink = ink or Ink()
    # Journals refuse Type 3 fonts. A fixed salt and no date give the same bytes each time.
    with _drawing, rc_context({"pdf.fonttype": 42, "svg.hashsalt": "morelike"}):
        inches = (size[0] * len(charts) / 100, size[1] / 100)
        figure = Figure(inches, dpi=100 * scale, facecolor=ink.paper, layout="constrained")
        row = figure.subplots(1, len(charts), squeeze=False)[0]
        for chart, axes in zip(charts, row, strict=True):
            chart.draw(axes, ink)
            _style(axes, ink)
        lines, names = row[0].get_legend_handles_labels()
        if len(lines) > 1:
            fitting = size[0] * len(charts) // (45 + 6 * max(map(len, names)))
            legend = figure.legend(
                lines,
                names,
                loc="outside upper center",
                ncols=max(1, fitting),
                frameon=False,
                fontsize=_FONT_SIZE,
                labelcolor=ink.text,
            )
            for text in legend.get_texts():
                text.set_parse_math(False)
        undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(format)
        figure.savefig(file := io.BytesIO(), format=format, metadata=undated)
    return file.getvalue()


def write_plots(stem: Path, charts: Sequence[Lines]) -> None:
    """One figure, in each of FORMATS."""
    size = ((480, 320), (360, 280), (300, 260))[min(len(charts), 3) - 1]
    for format in FORMATS:
        write_bytes(stem.with_name(f"{stem.name}.{format}"), render(charts, size, format=format))


def _style(axes: "Axes", ink: Ink) -> None:
    axes.set_facecolor(ink.paper)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(ink.faint)
    axes.tick_params(colors=ink.text, labelsize=_FONT_SIZE, length=0)
    for label in (axes.xaxis.label, axes.yaxis.label):
        label.set(color=ink.text, fontsize=_FONT_SIZE)
