"""The catalogue's figures, from the document alone. Shape or a label backs up every colour."""

import io
import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from html import escape
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from fibnim.progress import Progress
from fibnim.report.written.blocks import Picture
from fibnim.report.written.colours import BLUE, INK, ORANGE, PALE, in_the_dark
from fibnim.report.written.document import Json
from fibnim.report.written.pictures import lost_openings, pictures

_STYLE: dict[str, Any] = {
    "svg.hashsalt": "fibnim",
    "svg.fonttype": "none",
    "font.size": 11,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.facecolor": "none",
    "legend.frameon": False,
    **dict.fromkeys(
        ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), INK
    ),
}
_WIDE, _PANEL = (5.8, 3.8), (2.3, 1.75)
_MOST_LABELS = 16
_LONGEST_LABEL, _LONGEST_PAIR = 12, 7
_GROUPED = FuncFormatter(lambda value, _: f"{value:,.0f}")


def draw_charts(document: Json, progress: Progress) -> dict[str, str]:
    """The SVG text for each picture's path."""
    named, census = pictures(document), document["census"]
    plans: list[tuple[Picture, tuple[float, float], Callable[[Axes], None]]] = [
        (named.positions, (5.8, 4.4), partial(_positions, document["positions"])),
        (named.lengths, _WIDE, partial(_lengths, census)),
        (named.staircases, _WIDE, partial(_staircases, document["cutoffs"])),
        (named.grundy, _WIDE, partial(_grundy, document["grundy"])),
    ]
    for picture, row in zip(named.gaps, census["rows"], strict=True):
        plans.append((picture, _PANEL, partial(_gaps, row)))
    drawn = {}
    # The reader's own matplotlib settings must not reach a file that is committed.
    with style.context(["default", _STYLE]):
        for done, (picture, inches, draw) in enumerate(plans):
            progress("drawing", done, len(plans))
            figure = Figure(inches, layout="constrained")
            draw(figure.subplots())
            drawn[picture.path] = _svg(figure, picture.alt)
    return drawn


def _svg(figure: Figure, title: str) -> str:
    buffer = io.StringIO()
    unstamped = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(buffer, format="svg", metadata=unstamped)
    svg = buffer.getvalue()
    svg = re.sub(r"(\.\d\d)\d+(?=[ \")])(?![^<]*</text>)", r"\1", svg[svg.index("<svg") :])
    opening, body = re.sub(r" *\n *", "\n", svg).split(">", 1)
    return f"{opening}>\n<title>{escape(title)}</title>\n{in_the_dark()}{body}"


def _label(factor: str) -> str:
    return factor if len(factor) <= _LONGEST_LABEL else f"≈{float(Fraction(factor)):.6g}"


def _positions(positions: Json, axes: Axes) -> None:
    least = positions["least_wins"]
    heaps = range(1, len(least) + 1)
    edges = [heap - 0.5 for heap in (*heaps, len(least) + 1)]
    solid: dict[str, Any] = {"baseline": 0.5, "fill": True, "linewidth": 0}
    axes.stairs([h + 0.5 for h in heaps], edges, color=PALE, label="the mover wins", **solid)
    axes.stairs([t - 0.5 for t in least], edges, color=BLUE, label="the mover loses", **solid)
    lost = lost_openings(positions)
    label = "a heap that the opener loses"
    axes.plot(lost, [heap + 1.5 for heap in lost], "v", color=ORANGE, markersize=4, label=label)
    if len(lost) <= _MOST_LABELS:
        # The first digits are neighbours, and their labels would run together.
        for heap in (heap for heap in lost if heap + 1 not in lost):
            axes.text(heap, heap + 2.8, str(heap), ha="center", fontsize=9.5)
    axes.set(xlim=(0, len(least) + 1), ylim=(0.5, len(least) + 4))
    axes.set(xlabel="heap", ylabel="cap: the most that may be taken")
    axes.set_title(f"Won and lost positions at factor {_label(positions['factor'])}")
    axes.legend(loc="upper left")


def _gaps(row: Json, axes: Axes) -> None:
    counts = {int(gap): times for gap, times in row["gaps"].items()}
    factor, lag = float(Fraction(row["factor"])), row["lag"]
    # One outline for all the bars keeps the file small.
    edges = [gap + side for gap in sorted(counts) for side in (-0.42, 0.42)]
    heights = [height for gap in sorted(counts) for height in (counts[gap], 0)][:-1]
    axes.stairs(heights, edges, fill=True, facecolor=PALE, edgecolor=BLUE, linewidth=0.6)
    axes.axvline(factor, color=ORANGE, linestyle="--", label=f"factor {_label(row['factor'])}")
    axes.axvline(lag, color=INK, linestyle=":", label=f"lag {lag:,}")
    axes.set(xlabel="gap", ylabel="times seen", xlim=(0, 1.04 * max(*counts, lag) + 1))
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(_GROUPED)
    axes.tick_params(labelsize=9, pad=2)
    for axis in (axes.xaxis, axes.yaxis):
        axis.label.set_fontsize(9.5)
        axis.labelpad = 1
    axes.figure.legend(
        loc="outside upper center",
        ncols=2 if len(row["factor"]) + len(str(lag)) <= _LONGEST_PAIR else 1,
        fontsize=9.5,
        handlelength=1,
        handletextpad=0.4,
        columnspacing=0.8,
        borderpad=0,
    )


def _lengths(census: Json, axes: Axes) -> None:
    rows = census["rows"]
    points = [
        (place, int(terms), heaps)
        for place, row in enumerate(rows)
        for terms, heaps in row["lengths"].items()
    ]
    places, terms, heaps = zip(*points, strict=True)
    widest = min(19, 300 / len(rows))
    areas = [widest**2 * count / max(heaps) for count in heaps]
    axes.scatter(places, terms, areas, facecolor=PALE, edgecolor=BLUE, label="heaps")
    means = [row["mean_terms"] for row in rows]
    axes.plot(means, "D-", color=ORANGE, markersize=4, linewidth=1, label="mean")
    labelled = range(0, len(rows), -(-len(rows) // _MOST_LABELS))
    labels = [_label(rows[place]["factor"]) for place in labelled]
    crowded = sum(map(len, labels)) > 30
    axes.set_xticks(labelled, labels, fontsize=9.5, rotation=60 if crowded else 0)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlim=(-0.7, len(rows) - 0.3), ylim=(0.3, max(terms) + 1))
    axes.set(xlabel="factor", ylabel="terms in the numeral")
    axes.set_title(f"Lengths of the numerals of heaps 1 to {int(census['max_heap']):,}")
    axes.legend(loc="upper right")


def _staircases(cutoffs: Json, axes: Axes) -> None:
    steps = cutoffs["steps"]
    factors = [float(Fraction(step["cutoff"])) for step in steps]
    lags, gaps = ([step[key] for step in steps] for key in ("lag", "least_gap"))
    axes.step(factors, lags, where="post", color=BLUE, label="lag")
    axes.step(factors, gaps, "--", where="post", color=ORANGE, label="least gap")
    axes.plot(factors, [0] * len(steps), "|", color=INK, markeredgewidth=0.6, label="cutoff")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlabel="factor", ylabel="difference of indices")
    axes.set_title("The least gap and the lag")
    axes.legend(loc="upper left")


def _grundy(grundy: Json, axes: Axes) -> None:
    heaps, values = zip(*grundy["records"][1:], strict=True)
    axes.step([*heaps, int(grundy["max_heap"])], [*values, values[-1]], where="post", color=BLUE)
    axes.set(xscale="log", xlabel="heap (logarithmic scale)", ylabel="largest Grundy value so far")
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_formatter(_GROUPED)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.set_title(f"Growth of Grundy values at factor {_label(grundy['factor'])}")
