"""The JSON export of the app BG Stats: lists of players and games, and plays that refer to both by id."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from bot.errors import Refusal, quoted
from bot.formats.dates import When, read_date
from bot.formats.files.reading import MOST_NAMED, FileRow, GameRow, LeftOut, Reading, check_rows, check_seats
from bot.formats.files.reasons import Why
from bot.formats.files.timing import check_all_dated
from bot.formats.scores import read_score
from bot.ladder import names
from bot.ladder.facts import check_field_size, seats_taken
from bot.language import Phrase, tr
from bot.words import date_name, listed, shortened

_FACTOR = r"[0-9]{1,9}(?:\.[0-9]{1,9})?"
_TERM = rf"{_FACTOR}(?:\*{_FACTOR})*"


class _Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: Any) -> Any:
        """The app writes null or an empty text for what is not set, depending on its version."""
        return (
            {key: value for key, value in data.items() if value not in (None, "")} if isinstance(data, dict) else data
        )


class _MayBeNpc(_Record):
    meta_data: Any = ""  # This is JSON again, as text.

    @property
    def is_npc(self) -> bool:
        """Whether this is a non-player, such as an automated opponent or a storyteller."""
        return bool(re.search(r'"isNpc" ?: ?(1|true)', str(self.meta_data)))


class _Player(_MayBeNpc):
    id: str
    name: str = ""
    is_anonymous: bool = False


class _Game(_Record):
    id: str = ""
    name: str = ""
    cooperative: bool = False
    highest_wins: bool = True


class _Seat(_MayBeNpc):
    player_ref_id: str
    score: str = ""
    winner: bool = False
    rank: int = 0  # 0 stands for none.
    team: str = ""


class _Play(_Record):
    play_date: str = ""
    entry_date: str = ""
    game_ref_id: str = ""
    ignored: bool = False
    manual_winner: bool = False
    uses_teams: bool = False
    player_scores: list[_Seat] = []


class _Side(NamedTuple):
    players: tuple[str, ...]  # An anonymous player has an empty name.
    has_won: bool
    rank: int
    points: float | None


R = TypeVar("R", bound=_Record)
# For each kind of record, what is said of a fault in one of its fields, and of any other.
_FAULTS: dict[type[_Record], tuple[Phrase, Phrase]] = {
    _Game: (
        Phrase("The {field} of this file's list of games is not as BG Stats writes it. Export the file again."),
        Phrase("This file's list of games is not as BG Stats writes it. Export the file again."),
    ),
    _Player: (
        Phrase("The {field} of this file's list of players is not as BG Stats writes it. Export the file again."),
        Phrase("This file's list of players is not as BG Stats writes it. Export the file again."),
    ),
    _Play: (
        Phrase("The {field} of this play is not as BG Stats writes it. Export the file again."),
        Phrase("This play is not as BG Stats writes it. Export the file again."),
    ),
}


def is_export(parsed: Any) -> bool:
    return isinstance(parsed, dict) and all(isinstance(parsed.get(key), list) for key in ("plays", "players"))


def _checked(kind: type[R], record: Any) -> R:
    try:
        return kind.model_validate(record)
    except ValidationError as error:
        field = next((part for part in reversed(error.errors()[0]["loc"]) if isinstance(part, str)), None)
        in_a_field, in_the_whole = _FAULTS[kind]
        raise Refusal(in_a_field.format(field=field) if field else str(in_the_whole)) from None


def _points(score: str) -> float | None:
    """Works out a score, which the app keeps as it was typed: a number, or a sum such as 12+3*4-1."""
    text = re.sub(r"\s|(?<=[0-9]),(?=[0-9]{3}(?![0-9]))", "", score[:500])  # In 1,200 the comma is no decimal sign.
    text = text.translate(str.maketrans(",x×−", ".**-")).rstrip("+")
    if not re.fullmatch(rf"[-+]?{_TERM}(?:[-+]{_TERM})*", text):
        return None
    total = sum(math.prod(map(float, term.split("*"))) for term in re.findall(rf"[-+]?{_TERM}", text))
    return round(total, 4) if abs(total) < 1e9 else None


def _side(seats: Sequence[_Seat], name_of: Mapping[str, str]) -> _Side:
    """The app repeats a team's score for each of its players. Where those differ, they are added up."""
    scored = [points for seat in seats if (points := _points(seat.score)) is not None]
    return _Side(
        tuple(name_of[seat.player_ref_id] for seat in seats),
        any(seat.winner for seat in seats),
        min((seat.rank for seat in seats if seat.rank > 0), default=0),
        None if not scored else scored[0] if len(set(scored)) == 1 else sum(scored),
    )


def _merits(sides: Sequence[_Side], play: _Play, game: _Game) -> list[float]:
    """Returns each side's points, negated if the fewest win, or all zeros if a side has none.

    One play can be scored the other way round from its game. The winner that the app has worked out shows that.
    """
    points = [side.points for side in sides if side.points is not None]
    if len(points) < len(sides):
        return [0] * len(sides)
    merits = points if game.highest_wins else [-own for own in points]
    winning = {merit for merit, side in zip(merits, sides, strict=True) if side.has_won}
    return [-own for own in merits] if winning == {min(merits)} and not play.manual_winner else merits


def _places(sides: Sequence[_Side], merits: Sequence[float]) -> list[int]:
    """The winners come first. Ranks order the sides if all have one, and otherwise points order the losers."""
    if all(side.rank for side in sides):
        keys = [(side.has_won, float(-side.rank)) for side in sides]
    else:
        keys = [(side.has_won, 0 if side.has_won else merit) for side, merit in zip(sides, merits, strict=True)]
    return [1 + sum(other > own for other in keys) for own in keys]


def _as_row(ranked: Sequence[tuple[int, _Side]], title: str) -> GameRow:
    """Makes the row of sides in finishing order. Two sides' points are a score, unless the winner has fewer."""
    places, sides = tuple(place for place, _ in ranked), [side for _, side in ranked]
    row = GameRow(tuple(side.players for side in sides), places, title=title or None)
    points = tuple(side.points for side in sides if side.points is not None)
    if len(points) < len(sides) or not any(points):
        return row
    is_a_score = len(points) == 2 and (points[0] == points[1] or (points[0] > points[1] and places[0] < places[1]))
    score = read_score(f"{points[0]:.10g}-{points[1]:.10g}") if is_a_score else None
    return row._replace(score=str(score)) if score else row._replace(points=points)


class _Reader:
    def __init__(self, parsed: Mapping[str, Any], reading: Reading) -> None:
        self._reading = reading
        listed_games = parsed["games"] if isinstance(parsed.get("games"), list) else []
        self._games = {game.id: game for game in (_checked(_Game, own) for own in listed_games)}
        players = [_checked(_Player, own) for own in parsed["players"]]
        self._npcs = {player.id for player in players if player.is_npc}
        self._name_of: dict[str, str] = {}
        self._namesakes: set[str] = set()
        self._name(players)
        self._titles: dict[int, str] = {}  # By play,
        self._days: dict[int, When | None] = {}  # as these are.
        self._with_anonymous: list[int] = []
        self._odd_scores: dict[int, str] = {}
        self._partly_scored: list[int] = []

    def _name(self, players: Sequence[_Player]) -> None:
        """Numbers players who share a name. The oldest keeps it, so that a later export names everyone alike."""
        seen, taken = Counter[str](), {names.key(player.name) for player in players}
        for player in sorted(players, key=lambda player: (len(player.id), player.id)):
            name = "" if player.is_anonymous else names.tidy(player.name)
            seen[names.key(name)] += 1
            if name and seen[own := names.key(name)] > 1:
                seen[own] = next(number for number in count(seen[own]) if f"{own} ({number})" not in taken)
                name = f"{name} ({seen[own]})"
                self._namesakes.add(name)
            self._name_of[player.id] = name

    def _sides(self, play: _Play) -> list[_Side]:
        check_field_size(len(play.player_scores))
        teams: dict[str | int, list[_Seat]] = {}
        for index, seat in enumerate(play.player_scores):
            if seat.player_ref_id not in self._name_of:
                raise Refusal(tr("One of its players is not in the file's list of players. Export the file again."))
            if not (seat.is_npc or seat.player_ref_id in self._npcs):
                teams.setdefault(seat.team if play.uses_teams and seat.team else index, []).append(seat)
        return [_side(seats, self._name_of) for seats in teams.values()]

    def _game_row(self, number: int, play: _Play, game: _Game) -> GameRow:
        if play.ignored:
            raise LeftOut(Why.IGNORED)
        sides = self._sides(play)
        if sum(len(side.players) for side in sides) < 2:
            raise LeftOut(Why.SOLO if sides else Why.NO_PLAYERS)
        if game.cooperative or len(sides) == 1 or (len(sides) > 2 and all(side.has_won for side in sides)):
            raise LeftOut(Why.COOPERATIVE)
        places = _places(sides, _merits(sides, play, game))
        if max(places) == 1 and not any(side.has_won or side.rank or side.points for side in sides):
            raise LeftOut(Why.NO_WINNER)
        if max(places) == 1 and len(sides) > 2:  # They won or lost together.
            raise LeftOut(Why.COOPERATIVE)
        ranked = sorted(zip(places, sides, strict=True), key=lambda own: own[0])
        known = [(place, side) for place, side in ranked if any(side.players)]
        if len(known) < 2 or not all(all(side.players) for _, side in known):
            raise LeftOut(Why.ANONYMOUS)
        if len(known) < len(ranked):
            self._with_anonymous.append(number)
        if odd := next((seat.score for seat in play.player_scores if seat.score and _points(seat.score) is None), None):
            self._odd_scores[number] = odd
        elif len({side.points is None for side in sides}) > 1 and not all(side.rank for side in sides):
            self._partly_scored.append(number)
        return _as_row(known, game.name)

    def label(self, number: int) -> str:
        day = self._days.get(number)
        return ", ".join(filter(None, (self._titles.get(number), date_name(day) if day else "")))

    def read(self, plays: Sequence[Any]) -> None:
        reading, seats, entered = self._reading, 0, {}
        for number, record in enumerate(plays, 1):
            with reading.at(number):
                play = _checked(_Play, record)
                game = self._games.get(play.game_ref_id) or _Game()
                when = read_date(play.play_date, "year-first", reading.today)
                self._titles[number], self._days[number] = shortened(names.tidy(game.name), 40), when
                row = self._game_row(number, play, game)
                if play.play_date and not when:
                    raise Refusal(
                        tr("I could not read the date {date}. Export the file again.", date=quoted(play.play_date))
                    )
                seats += seats_taken(sum(map(len, row.sides)), len(row.sides))
                check_seats(seats)
                reading.add(FileRow(number, when, row))
                entered[number] = play.play_date, play.entry_date
        # The app can give all of a day's plays one time, so the order of their entry decides among those.
        reading.rows.sort(key=lambda row: entered[row.number])
        check_all_dated(reading)

    def explain(self) -> None:
        """Adds the preview's notes. Where too many plays are left out to label each, their games are named."""
        reading = self._reading
        for reason, numbers in reading.dropped.items():
            played = Counter(filter(None, map(self._titles.get, numbers)))
            if played and len(numbers) > MOST_NAMED:
                reading.dropped_titles[reason] = listed([title for title, _ in played.most_common()], 8)
        if self._with_anonymous:
            reading.notes.append(
                tr("Rated without their anonymous players: {plays}", plays=reading.named(self._with_anonymous))
            )
        if odd := self._odd_scores:
            example = quoted(next(iter(odd.values())))
            reading.notes.append(
                tr(
                    "Kept without scores that I could not read, such as {example}: {plays}",
                    example=example,
                    plays=reading.named(odd),
                )
            )
        if self._partly_scored:
            reading.notes.append(
                tr(
                    "Ranked only by who won, since a score is missing: {plays}",
                    plays=reading.named(self._partly_scored),
                )
            )
        playing = {
            name for _, _, row, _ in reading.rows if isinstance(row, GameRow) for side in row.sides for name in side
        }
        if namesakes := sorted(self._namesakes & playing):
            reading.notes.append(tr("Players who share a name are numbered: {names}", names=listed(namesakes)))


def read_export(parsed: Mapping[str, Any], reading: Reading) -> None:
    check_rows(len(parsed["plays"]))
    if not parsed["plays"]:
        raise Refusal(tr("This export of BG Stats has no plays. Log one in the app, and export it again."))
    reading.unit, reading.numbers = "Play", range(1, len(parsed["plays"]) + 1)
    reading.notes.append(tr("An export of BG Stats"))
    reader = _Reader(parsed, reading)
    reading.label = reader.label
    reader.read(parsed["plays"])
    reader.explain()
