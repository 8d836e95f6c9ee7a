"""PGN, as far as a ladder needs it: the tags of each game, and whether it has moves."""

import re
from collections.abc import Iterator, Mapping
from datetime import date

from bot.errors import Refusal, quoted
from bot.formats.dates import When, read_date, read_instant
from bot.formats.files import results
from bot.formats.files.reading import FileRow, GameRow, LeftOut, Reading, check_rows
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
_READ = frozenset("white black result date utcdate utctime round termination colours countsfrom".split())  # noqa: SIM905


def is_pgn(text: str) -> bool:
    return bool(re.search(r'(?im)^\s?\[(Event|White) +"', text[:20_000].replace("\r", "\n")))


def _games(text: str, reading: Reading) -> Iterator[tuple[dict[str, str], bool]]:
    tags: dict[str, str] = {}
    has_moves = past_tags = False
    number = 1
    for token in _TOKEN.finditer(text):
        if token[1]:
            tag = token[1].casefold()
            if tags and (past_tags or tag in tags):
                yield tags, has_moves
                tags, has_moves, number = {}, False, number + 1
                check_rows(number)
            past_tags = False
            if tag in _READ:
                tags[tag] = re.sub(r'\\(["\\])', r"\1", token[2]).strip()
        elif token["stray"] or (token[0][0] == "{" and not token["closed"]):
            broken = quoted(text[token.start() : token.start() + 40].splitlines()[0])
            raise reading.blame(number, Refusal(f"The tag or comment {broken} is never closed. Mend it."))
        elif tags and token["text"] and not token["text"].isspace():
            past_tags = True
            has_moves = has_moves or bool(_MOVE.search(token["text"]))
    if tags:
        yield tags, has_moves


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
    outcome = results.between_sides({"result": tags["result"]}, white, black, {})
    if unplayed:
        raise LeftOut("Unplayed (a result, but no moves)")
    sides = tuple(tuple(map(names.clean, parse_side(names.tidy(side)))) for side in (white, black))
    return GameRow(sides, places_for(outcome.result), home=None if tags.get("colours") == COLOURS_UNKNOWN else 0)


def read_pgn(text: str, today: date, reading: Reading) -> None:
    reading.unit = "Game"
    games = list(_games(text, reading))
    # With no moves anywhere, the file is a plain list of results.
    any_moves = any(has_moves for _, has_moves in games)
    for number, (tags, has_moves) in enumerate(games, 1):
        stage = tags.get("round", "?")[:10]
        with reading.at(number, f"{number} (round {stage})" if stage.strip("?-") else ""):
            game = _game(tags, unplayed=any_moves and not has_moves)
            reading.rows.append(FileRow(number, _when(tags, today), game, read_instant(tags.get("countsfrom"), today)))
    undated = [row.number for row in reading.rows if row.when is None]
    if 0 < len(undated) < len(reading.rows):
        raise reading.blame(undated[0], Refusal("The date is missing, though other games have one. Fill it in."))
    if any(re.match(r"[0-9]{4}.*\?", tags.get("date", "")) for tags, _ in games):
        reading.notes.append("A day or month given as ?? counts as the first")
    reading.put_oldest_first()
