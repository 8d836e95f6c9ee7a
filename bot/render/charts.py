"""Rating lines as a PNG.

The picture holds no user's text, so no name can break it; the embed's coloured squares are its legend.
"""

import io
from collections.abc import Sequence
from datetime import datetime, timedelta
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Mid-tones on a clear ground, which read on Discord's dark and light themes alike.
COLOURS = ("#3d94e0", "#f08a1c")
LEGEND = ("🟦", "🟧")
INK = "#8b9099"
MOST_POINTS = 120


class Point(NamedTuple):
    at: datetime
    before: float
    rating: float
    deviation: float


class Chart(NamedTuple):
    lines: Sequence[Sequence[Point]]
    season_ends: Sequence[datetime]

    @property
    def by_game(self) -> bool:
        """Within a day or two, time would pile the games on top of each other."""
        moments = [point.at for line in self.lines for point in line]
        return max(moments) - min(moments) < timedelta(days=2)


def _draw_line(axes: "Axes", line: Sequence[Point], colour: str, by_game: bool) -> None:
    xs: list[Any] = [n if by_game else point.at.replace(tzinfo=None) for n, point in enumerate(line, 1)]
    xs.insert(0, 0 if by_game else xs[0])
    ratings = [line[0].before, *(point.rating for point in line)]
    deviations = [point.deviation for point in (line[0], *line)]
    stretch = -(-len(xs) // MOST_POINTS)
    if stretch > 1:
        # Thousands of games would be a blur, so they go faintly behind the mean of each stretch.
        axes.plot(xs, ratings, color=colour, linewidth=0.4, alpha=0.3)
        ratings = [*(fmean(ratings[i : i + stretch]) for i in range(0, len(xs), stretch)), ratings[-1]]
        xs, deviations = [*xs[::stretch], xs[-1]], [*deviations[::stretch], deviations[-1]]
    axes.plot(xs, ratings, color=colour, linewidth=2, solid_joinstyle="round")
    axes.plot(xs[-1:], ratings[-1:], "o", color=colour, markersize=7)
    if deviations[-1]:
        low, high = ([r + sign * d for r, d in zip(ratings, deviations, strict=True)] for sign in (-1, 1))
        axes.fill_between(xs, low, high, color=colour, alpha=0.18, linewidth=0)


def render(chart: Chart) -> bytes:
    # Imported late: it costs half a second and 30 MB, and many servers never ask for a chart.
    from matplotlib import dates, ticker
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.0, 2.4), dpi=200, layout="constrained")
    axes = figure.subplots()
    by_game = chart.by_game
    for line, colour in zip(chart.lines, COLOURS, strict=False):
        if line:
            _draw_line(axes, line, colour, by_game)
    if by_game:
        axes.xaxis.set_major_locator(ticker.MaxNLocator(6, integer=True))
        axes.set_xlabel("games", color=INK, fontsize=12)
    else:
        locator = dates.AutoDateLocator(minticks=2, maxticks=6)  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
        limits = axes.get_xlim()
        for end in chart.season_ends:
            axes.axvline(dates.date2num(end.replace(tzinfo=None)), color=INK, linestyle="--", linewidth=1)  # type: ignore[no-untyped-call]
        axes.set_xlim(limits)
    low, high = axes.get_ylim()
    axes.set_ylim(min(low, (low + high) / 2 - 15), max(high, (low + high) / 2 + 15))
    axes.yaxis.set_major_locator(ticker.MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter("{x:.0f}")
    axes.tick_params(colors=INK, labelsize=12, length=0, pad=6)
    axes.grid(axis="y", color=INK, alpha=0.25)
    axes.spines[:].set_visible(False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", transparent=True)
    return picture.getvalue()
