"""PGN, as far as a ladder needs it: the tags of each game, and whether it has moves."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from zlib import crc32

from bot.errors import Refusal, quoted
from bot.formats.dates import When, read_date, read_instant
from bot.formats.files import results
from bot.formats.files.reading import FileRow, GameRow, LeftOut, Reading, check_rows
from bot.formats.files.timing import order_within_days, put_oldest_first
from bot.formats.lineups import NOBODY, parse_side
from bot.ladder import names
from bot.ratings.shape import places_for

# A value ends at the first unescaped quote before a bracket, since many programs leave other quotes unescaped.
_TAG = r'\[\s*+(\w++)\s*+"((?:[^\\\r\n]|\\[^\r\n]){0,1000}?)"\s*+\]'
_REST_OF_LINE = r"(?:;|(?<![^\r\n])%)[^\r\n]*"  # A comment, or an escape line.
_TOKEN = re.compile(rf"{_TAG}|\{{[^}}]*+(?P<closed>\}})?|{_REST_OF_LINE}|(?P<text>[^\[{{;%]+|%)|(?P<stray>\[)")
_MOVE = re.compile(r"[a-h][1-8]|O-O")
# PGN must name a White, so our export says with a tag of its own where nobody is known to have had it.
COLOURS_TAG, COLOURS_UNKNOWN = "Colours", "unknown"
ORDER_TAG = "CountsFrom"  # Ours too: the instant that orders a game which has only a date.
_READ = frozenset((
    "white", "black", "result", "date", "utcdate", "utctime", "enddate", "endtime", "round", "termination", "colours",
    "countsfrom",
))  # fmt: skip


@dataclass
class _Record:
    tags: dict[str, str] = field(default_factory=dict)
    has_moves: bool = False
    is_past_tags: bool = False
    checksum: int = 0  # Of all its tags and moves.


def is_pgn(text: str) -> bool:
    return bool(re.search(r'(?im)^\s?\[(Event|White) +"', text[:20_000].replace("\r", "\n")))


def _games(text: str, reading: Reading) -> Iterator[_Record]:
    game, number = _Record(), 1
    for token in _TOKEN.finditer(text):
        if token["stray"] or (token[0][0] == "{" and not token["closed"]):
            broken = quoted(text[token.start() : token.start() + 40].splitlines()[0])
            raise reading.blame(number, f"The tag or comment {broken} is never closed. Mend it.")
        tag = (token[1] or "").casefold()
        if tag and game.tags and (game.is_past_tags or tag in game.tags):
            yield game
            game, number = _Record(), number + 1
            check_rows(number)
        if tag in _READ:
            game.tags[tag] = re.sub(r'\\(["\\])', r"\1", token[2]).strip()
        elif game.tags and token["text"] and not token["text"].isspace():
            game.is_past_tags = True
            game.has_moves = game.has_moves or bool(_MOVE.search(token["text"]))
        if tag or token["text"]:
            game.checksum = crc32("".join(token[0].split()).encode(), game.checksum)
    if game.tags:
        yield game


def _ended(tags: Mapping[str, str]) -> float | None:
    """Only to order one day's games, since its time zone is an abbreviation."""
    found = re.match(r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?", tags.get("endtime", ""))
    if not found:
        return None
    past_midnight = 24 if tags.get("enddate", "") > tags.get("date", "") else 0
    return (past_midnight + int(found[1])) * 3600 + int(found[2]) * 60 + int(found[3] or 0)


def _when(tags: Mapping[str, str], today: date) -> When | None:
    if re.fullmatch("[0-9.]+ [0-9:]+", utc := f"{tags.get('utcdate')} {tags.get('utctime')}"):
        text = f"{utc.replace('.', '-')}+00:00"
    else:
        text = tags.get("date") or tags.get("utcdate") or "?"
        if text.startswith("?"):
            return None
    readings = {read_date(text.replace("??", "01"), order, today) for order in ("day-first", "month-first")} - {None}
    if len(readings) != 1:
        raise Refusal(f"I could not read the date {quoted(text)}. Write it like 2026.03.14.")
    return readings.pop()


def _game(tags: Mapping[str, str], unplayed: bool) -> GameRow:
    white, black = tags.get("white", ""), tags.get("black", "")
    if white.casefold() in NOBODY or black.casefold() in NOBODY:
        raise LeftOut(results.NO_OPPONENT)
    if "result" not in tags:
        raise Refusal("It has no Result tag. Add one.")
    if tags.get("termination", "").casefold() in ("forfeit", "unplayed", "default") or tags["result"] == "0-0":
        raise LeftOut(results.FORFEIT)
    outcome = results.plain_result(tags["result"])
    if unplayed:
        raise LeftOut("Unplayed (a result, but no moves)")
    sides = tuple(tuple(map(names.clean, parse_side(names.tidy(side)))) for side in (white, black))
    return GameRow(sides, places_for(outcome.result), home=None if tags.get("colours") == COLOURS_UNKNOWN else 0)


def _leave_out_undated(reading: Reading) -> None:
    dated = [row for row in reading.rows if row.when]
    for row in reading.rows if dated else ():
        if row.when is None:
            reading.cannot_read(row.number, "The date is missing, though other games have one. Fill it in.")
    reading.rows = dated or reading.rows


def read_pgn(text: str, reading: Reading) -> None:
    reading.unit, today = "Game", reading.today
    reading.notes.append("PGN")
    games = list(_games(text, reading))
    # With no moves anywhere, the file is a plain list of results.
    any_moves = any(record.has_moves for record in games)
    seen: dict[object, int] = {}
    for number, record in enumerate(games, 1):
        tags, stage = record.tags, record.tags.get("round", "?")[:10]
        with reading.at(number, f"{number} (round {stage})" if stage.strip("?-") else ""):
            game = _game(tags, unplayed=any_moves and not record.has_moves)
            if record.has_moves and seen.setdefault((game, record.checksum), number) != number:
                raise LeftOut("A copy of an earlier game, in every tag and move")
            reading.rows.append(FileRow(number, _when(tags, today), game, read_instant(tags.get("countsfrom"), today)))
    _leave_out_undated(reading)
    if any(re.match(r"[0-9]{4}.*\?", record.tags.get("date", "")) for record in games):
        reading.notes.append("A day or month given as ?? counts as the first")
    put_oldest_first(reading)
    ended = {number: at for number, record in enumerate(games, 1) if (at := _ended(record.tags)) is not None}
    order_within_days(reading, ended, "On one date, games count in the order in which they ended")
