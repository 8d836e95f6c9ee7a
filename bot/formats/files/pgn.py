"""PGN, as far as a ladder needs it: the tags of each game, and enough of its moves to know a copy."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.formats import online
from bot.formats.dates import When, read_date, read_instant
from bot.formats.files import columns, partners, results
from bot.formats.files.questions import without_dates
from bot.formats.files.reading import FileRow, GameRow, LeftOut, Reading, check_rows
from bot.formats.files.reasons import Why
from bot.formats.files.timing import check_all_dated, order_within_days, put_oldest_first
from bot.formats.files.words import Vocabulary
from bot.formats.lineups import NOBODY
from bot.language import tr
from bot.ratings.shape import places_for

HEADINGS = "PGN"  # The key under which the answers for every such file are remembered.
# A value ends at the first unescaped quote before a bracket, since many programs leave other quotes unescaped.
_TAG = r'\[\s*+(\w++)\s*+"((?:[^\\\r\n]|\\[^\r\n]){0,1000}?)"\s*+\]'
_REST_OF_LINE = r"(?:;|(?<![^\r\n])%)[^\r\n]*"  # A comment, or an escape line.
_TOKEN = re.compile(rf"{_TAG}|\{{[^}}]*+(?P<closed>\}})?|{_REST_OF_LINE}|(?P<text>[^\[{{;%]+|%)|(?P<stray>\[)")
_MOVE = re.compile(r"[KQRBN]?[a-h][1-8]|O-O")
# PGN must name a White, so our export says with a tag of its own where nobody is known to have had it.
COLOURS_TAG, COLOURS_UNKNOWN = "Colours", "unknown"
ORDER_TAG = "CountsFrom"  # Ours too: the instant that orders a game which has only a date.
_READ = frozenset((
    "white", "black", "result", "date", "utcdate", "utctime", "enddate", "endtime", "round", "termination", "colours",
    "countsfrom", "event", "site", "link", "gameid", "variant", "whitetitle", "blacktitle",
))  # fmt: skip


class _Record(NamedTuple):
    tags: dict[str, str]
    moves: int | None  # A hash of its main line, if it has one.


def is_pgn(text: str) -> bool:
    return bool(re.search(r'(?im)^\s?\[(Event|White) +"', text[:20_000].replace("\r", "\n")))


def _record(tags: dict[str, str], movetext: list[str]) -> _Record:
    main_line, depth = [], 0
    for part in re.split("([()])", " ".join(movetext)):
        depth += (part == "(") - (part == ")" and depth > 0)
        main_line += [] if depth else _MOVE.findall(part)
    return _Record(tags, hash(tuple(main_line)) if main_line else None)


def _games(text: str, reading: Reading) -> Iterator[_Record]:
    tags, movetext, number = dict[str, str](), list[str](), 1
    for token in _TOKEN.finditer(text):
        if token["stray"] or (token[0][0] == "{" and not token["closed"]):
            broken = quoted(text[token.start() : token.start() + 40].splitlines()[0])
            raise reading.blame(number, tr("The tag or comment {text} is never closed. Mend it.", text=broken))
        tag = (token[1] or "").casefold()
        if tag and (movetext or (tag in tags and "white" in tags and tag != "variant")):
            yield _record(tags, movetext)
            tags, movetext, number = {}, [], number + 1
            check_rows(number)
        if tag in _READ:
            tags[sys.intern(tag)] = re.sub(r'\\(["\\])', r"\1", token[2]).strip()
        elif tags and token["text"] and not token["text"].isspace():
            movetext.append(token["text"])
    if tags:
        yield _record(tags, movetext)


def _ended(tags: Mapping[str, str]) -> float | None:
    """Only to order one day's games, since its time zone is an abbreviation."""
    found = re.match(r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?", tags.get("endtime", ""))
    if not found:
        return None
    past_midnight = 24 if tags.get("enddate", "") > tags.get("date", "") else 0
    return (past_midnight + int(found[1])) * 3600 + int(found[2]) * 60 + int(found[3] or 0)


def _when(tags: Mapping[str, str], reading: Reading) -> When | None:
    if re.fullmatch("[0-9.]+ [0-9:]+", utc := f"{tags.get('utcdate')} {tags.get('utctime')}"):
        text = f"{utc.replace('.', '-')}+00:00"
    else:
        text = tags.get("date") or tags.get("utcdate") or "?"
        if text.startswith("?"):
            return None
    filled_in = text.replace("??", "01")
    readings = {read_date(filled_in, order, reading.today) for order in ("day-first", "month-first")} - {None}
    if len(readings) != 1 and reading.ignored_dates is None:
        reading.lacks_dates = True
        raise Refusal(tr("I could not read the date {date}. Write it like 2026.03.14.", date=quoted(text)))
    return next(iter(readings), None)


def _game(tags: Mapping[str, str], side: Callable[[str], tuple[str, ...]], unplayed: bool) -> GameRow:
    white, black = tags.get("white", ""), tags.get("black", "")
    if white.casefold() in NOBODY or black.casefold() in NOBODY:
        raise LeftOut(Why.NO_OPPONENT)
    if missing := [tag for tag in ("White", "Black", "Result") if tag.lower() not in tags]:
        raise Refusal(tr("It has no {tag} tag. Add one.", context="of a game in PGN", tag=missing[0]))
    if tags.get("termination", "").casefold() in ("forfeit", "unplayed", "default") or tags["result"] == "0-0":
        raise LeftOut(Why.FORFEIT)
    outcome = results.plain_result(tags["result"])
    if unplayed:
        raise LeftOut(Why.NO_MOVES)
    by_tag = f"lichess.org/{tags['gameid']}" if len(tags.get("gameid", "")) == 8 else ""
    links = tags.get("link", ""), by_tag, tags.get("site", "")
    online_id = next(filter(None, map(online.game_id, links)), None)
    home = None if tags.get("colours") == COLOURS_UNKNOWN else 0
    is_from_lichess = bool(by_tag) or "lichess.org" in tags.get("site", "")  # Our own export has only a Link.
    sides, places = (side(white), side(black)), places_for(outcome.result)
    return GameRow(sides, places, home=home, online_id=online_id, has_usernames=is_from_lichess)


def _check_counts(tags: Mapping[str, str], vocabulary: Vocabulary) -> None:
    event, variant = tags.get("event", "").casefold(), tags.get("variant", "")
    is_bot = any(tags[c].startswith("lichess AI level") or tags.get(f"{c}title") == "BOT" for c in ("white", "black"))
    vocabulary.check_online_game_counts(
        is_against_a_computer=is_bot or event in ("play vs bot", "play vs coach", "vs. computer"),
        variant=None if variant.casefold() in ("standard", "chess") else variant,
        # Our own file may be of a ladder with that name.
        is_casual=event.startswith("casual") and tags.get("site") != "?",
    )


def _leave_out_copies(reading: Reading, played: Mapping[int, object]) -> None:
    """A game with no id is a copy of one with its players, moves and occasion, which `played` holds by number."""
    with_id = {row.number for row in reading.rows if isinstance(row.fact, GameRow) and row.fact.online_id}
    originals = {played[number]: number for number in sorted(played, key=lambda n: (n in with_id, -n))}
    reading.leave_out(Why.COPY, played.keys() - with_id - set(originals.values()))


def read_pgn(text: str, reading: Reading) -> None:
    reading.unit, reading.headings, today = "Game", HEADINGS, reading.today
    reading.notes.append("PGN")
    games = list(_games(text, reading))
    reading.numbers = range(1, len(games) + 1)
    has_dates = ("date", "none") not in columns.parse_choices(reading.hints)
    reading.ignored_dates = None if has_dates else {}
    reading.other_ways += [without_dates(), partners.offer_to_split()] if has_dates else [partners.offer_to_split()]
    partners.ask_where_to_split((tags.get(side, "") for tags, _ in games for side in ("white", "black")), reading.hints)
    side, vocabulary = partners.side_reader(reading.hints), Vocabulary(reading)
    any_moves = any(moves is not None for _, moves in games)  # With none, the file is a plain list of results.
    played: dict[int, object] = {}
    stages = [tags.get("round", "")[:10].strip("?-") for tags, _ in games]
    reading.label = lambda number: tr("round {number}", number=stages[number - 1]) if stages[number - 1] else None
    for number, ((tags, moves), stage) in enumerate(zip(games, stages, strict=True), 1):
        with reading.at(number):
            game = _game(tags, side, unplayed=any_moves and moves is None)
            _check_counts(tags, vocabulary)
            reading.add(FileRow(number, _when(tags, reading), game, read_instant(tags.get("countsfrom"), today)))
            if moves is not None:
                occasion = tags.get("event"), tags.get("date"), stage, _ended(tags) or tags.get("utctime")
                played[number] = game.sides, game.places, moves, occasion
    _leave_out_copies(reading, played)
    check_all_dated(reading)
    if has_dates and any(re.match(r"[0-9]{4}.*\?", tags.get("date", "")) for tags, _ in games):
        reading.notes.append(tr("A day or month given as ?? counts as the first"))
    put_oldest_first(reading)
    ended = {number: at for number, (tags, _) in enumerate(games, 1) if (at := _ended(tags)) is not None}
    order_within_days(reading, ended, tr("On one date, games count in the order in which they ended"))
