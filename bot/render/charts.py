"""Rating lines, and how forecasts came true, as drawings.

They hold no user's text; the embed's coloured squares are their legend.
"""

from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from math import ceil, floor, log10
from statistics import fmean
from typing import NamedTuple

from bot.figures import percentage
from bot.language import tr
from bot.render.document import Dot, Drawing, Label, Stroke
from bot.words import date_name

# Mid-tones on a clear ground, which read on Discord's dark and light themes alike.
COLOURS = ("#3d94e0", "#f08a1c")
LEGEND = ("🟦", "🟧")
GREY = "#8b9099"
MOST_POINTS = 120
MOST_FAINT_POINTS = 1500
WIDTH, HEIGHT = 288.0, 172.8
_LEFT, _RIGHT, _TOP, _BOTTOM = 40.0, 276.0, 10.0, 148.0
_SIZE = 11.5
_TICK_ROOM = 44.0  # A longer label, such as “14 de mar.”, is set smaller so that it does not touch the next.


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


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: round(start + (value - low) / (high - low) * (end - start), 2)


def _round_numbers(low: float, high: float) -> range:
    """At most five, at a step of 1, 2 or 5 times a power of ten."""
    power = 10 ** max(0, floor(log10((high - low) / 5)))
    step = next(power * times for times in (1, 2, 5, 10, 20) if (high - low) / (power * times) < 5)
    return range(ceil(low / step) * step, floor(high) + 1, step)


def _day_number(moment: datetime) -> float:
    return moment.toordinal() + (moment.hour * 60 + moment.minute) / 1440


def _round_days(low: float, high: float) -> list[tuple[float, str]]:
    first, last = date.fromordinal(ceil(low)), date.fromordinal(floor(high))
    if high - low < 70:
        days = map(date.fromordinal, range(ceil(low), floor(high) + 1, ceil((high - low) / 4)))
        return [(day.toordinal(), date_name(day, "MMMd")) for day in days]
    step = next(
        months for months in (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 12_000) if (high - low) / 30.4 / months < 5
    )
    months = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    starts = [date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0]
    return [(day.toordinal(), date_name(day, "y" if day.month == 1 else "MMM")) for day in starts if day >= first]


class _Series(NamedTuple):
    xs: list[float]
    ratings: list[float]
    deviations: list[float]

    @classmethod
    def of(cls, line: Sequence[Point], by_game: bool) -> "_Series":
        xs = list(map(float, range(len(line) + 1))) if by_game else [_day_number(p.at) for p in (line[0], *line)]
        return cls(xs, [line[0].before, *(p.rating for p in line)], [p.deviation for p in (line[0], *line)])

    def smoothed(self) -> "_Series":
        """Thousands of games would be a blur, so the line is the mean of each stretch."""
        stretch = ceil(len(self.xs) / MOST_POINTS)
        if stretch == 1:
            return self
        means = [fmean(self.ratings[start : start + stretch]) for start in range(0, len(self.xs), stretch)]
        return _Series(
            [*self.xs[::stretch], self.xs[-1]],
            [*means, self.ratings[-1]],
            [*self.deviations[::stretch], self.deviations[-1]],
        )

    def band(self) -> list[tuple[float, float]]:
        points = list(zip(*self, strict=True))
        return [*((x, r + d) for x, r, d in points), *((x, r - d) for x, r, d in reversed(points))]


def _grid(values: Sequence[tuple[float, str]]) -> tuple[list[Stroke], list[Label]]:
    lines = [Stroke([(_LEFT, y), (_RIGHT + 6, y)], f"{GREY}40", 0.8) for y, _ in values]
    return lines, [Label((_LEFT - 6, y), text, GREY, _SIZE, "end", room=_LEFT - 6) for y, text in values]


def _tick(x: float, y: float, text: str) -> Label:
    return Label((min(x, WIDTH - _TICK_ROOM / 2), y), text, GREY, _SIZE, "middle", room=_TICK_ROOM)


def rating_lines(chart: Chart) -> Drawing:
    by_game = chart.by_game
    series = {colour: _Series.of(line, by_game) for line, colour in zip(chart.lines, COLOURS, strict=False) if line}
    heights = [y for own in series.values() for _, y in own.band()]
    middle, reach = (max(heights) + min(heights)) / 2, max(15, 0.55 * (max(heights) - min(heights)))
    first, last = min(own.xs[0] for own in series.values()), max(own.xs[-1] for own in series.values())
    x, y = _scale(first, last, _LEFT + 6, _RIGHT), _scale(middle - reach, middle + reach, _BOTTOM, _TOP)
    strokes, labels = _grid([(y(rating), str(rating)) for rating in _round_numbers(middle - reach, middle + reach)])
    unit = tr("games", context="names a chart's axis")
    ticks = [(n, str(n) if n else unit) for n in _round_numbers(first, last)] if by_game else _round_days(first, last)
    labels += [_tick(x(at), _BOTTOM + 14, text) for at, text in ticks]
    ends = [day for day in map(_day_number, chart.season_ends) if first <= day <= last and not by_game]
    strokes += [Stroke([(x(day), _TOP), (x(day), _BOTTOM)], GREY, 1, is_dashed=True) for day in ends[-50:]]
    dots = []
    for colour, own in series.items():
        line = own.smoothed()
        if line is not own:
            faint = list(zip(own.xs, own.ratings, strict=True))[:: ceil(len(own.xs) / MOST_FAINT_POINTS)]
            strokes.append(Stroke([(x(at), y(rating)) for at, rating in faint], f"{colour}4d", 0.4))
        if own.deviations[-1]:
            strokes.append(Stroke([(x(at), y(rating)) for at, rating in line.band()], f"{colour}2e", 0))
        strokes.append(
            Stroke([(x(at), y(rating)) for at, rating in zip(line.xs, line.ratings, strict=True)], colour, 2)
        )
        dots.append(Dot((x(line.xs[-1]), y(line.ratings[-1])), 3.8, colour))
    return Drawing("", WIDTH, HEIGHT, strokes, labels, dots)


def calibration(bands: Sequence[tuple[float, float, int]]) -> Drawing:
    """Each band is what the favourites were expected to score, what they scored, and its number of matches."""
    low = min([0.5, *(floor(4 * scored) / 4 for _, scored, _ in bands)])
    x, y = _scale(0.5, 1, _LEFT + 6, _RIGHT - 8), _scale(low, 1, _BOTTOM - 14, _TOP + 16)
    strokes, labels = _grid([(y(quarter / 4), percentage(25 * quarter)) for quarter in range(int(4 * low), 5)])
    strokes.append(Stroke([(x(0.5), y(0.5)), (x(1), y(1))], GREY, 1, is_dashed=True))
    labels += [_tick(x(tenth / 10), _BOTTOM - 1, percentage(10 * tenth)) for tenth in range(5, 11)]
    up = tr("Favourites scored", context="names a chart's upright axis")
    across = tr("when they were expected to score", context="names the level axis, under “Favourites scored”")
    labels.append(Label((8, _TOP - 2), up, GREY, _SIZE, room=_RIGHT))
    labels.append(Label((x(0.75), _BOTTOM + 15), across, GREY, _SIZE, "middle", room=_RIGHT - _LEFT))
    most = max((matches for _, _, matches in bands), default=1)
    dots = [
        Dot((x(expected), y(scored)), 2.5 + 4 * (matches / most) ** 0.5, COLOURS[0])
        for expected, scored, matches in bands
    ]
    return Drawing("", WIDTH, HEIGHT, strokes, labels, dots)
