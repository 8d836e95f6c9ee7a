"""Keeps the two cached tables, `standings` and `trails`, equal to a replay of the facts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from contextlib import nullcontext
from itertools import chain, islice, takewhile
from sqlite3 import Connection
from typing import NamedTuple, TypeVar

from bot.ladder.facts import END, FOUNDING, Played, RatingSet, Ruling, SeasonEnd
from bot.ladder.replay import Standing, replay_figures
from bot.language import tr_count
from bot.ratings.registry import DEFAULT_SYSTEM
from bot.storage import history, ladders, meta, rulings, standings, trails
from bot.storage.connections import larger_cache
from bot.storage.ladders import Ladder
from bot.workers import Progress, no_progress

T = TypeVar("T")

# Raise the number when a cached value changes its meaning. A database with any other stamp is upgraded.
STAMP = f"3 {trails.RECORD.format}"
# A replay reads, rates and packs this many items at a time, which is a tenth faster than one match at a time.
STRETCH = 200
# A replay reads so many facts ahead, to learn who is in them. A longer one opens every player's trail.
READ_AHEAD = 10_000


class Move(NamedTuple):
    """A change in one player's rating. None means that the player has no rating on the ladder."""

    player: int
    before: float | None
    after: float | None


class Effect(NamedTuple):
    """What a replay changed on one ladder."""

    ladder: Ladder
    moves: list[Move]
    seasons: list[str]  # The names of the ended seasons whose final table has changed.


def _players_in(facts: list[Played | Ruling]) -> set[int] | None:
    """Returns the players in a replay's first facts, or None if the replay may affect anyone.

    It may affect anyone if more facts may follow, or if a season ends among them.
    """
    if len(facts) == READ_AHEAD or any(isinstance(fact, SeasonEnd) for fact in facts):
        return None
    playing = {fact.player for fact in facts if isinstance(fact, RatingSet)}
    for _, _, seated, *_ in (fact for fact in facts if isinstance(fact, tuple)):
        playing.update(seated)
    return playing


def _stretches(items: Iterator[T]) -> Iterator[list[T]]:
    return iter(lambda: list(islice(items, STRETCH)), [])


def _with_progress(progress: Progress, stretches: Iterable[list[T]]) -> Iterator[list[T]]:
    for number, stretch in enumerate(stretches, 1):
        if number % 25 == 0:
            progress(tr_count("Rating: {count} match done", "Rating: {count} matches done", number * STRETCH))
        yield stretch


def _save_today(db: Connection, ladder: Ladder, touched: set[int], table: dict[int, Standing]) -> list[Move]:
    """Saves the players' current standings, removes those who have none left, and returns the changed ratings."""
    today = {player: standings.as_stored(db, ladder, player, standing) for player, standing in table.items()}
    moves = [
        Move(player, standings.rating(db, ladder.id, player), today[player].rating if player in today else None)
        for player in touched | today.keys()
    ]
    standings.remove(db, ladder.id, touched - today.keys())
    standings.save(db, ladder.id, today.values())
    return [move for move in moves if move.before != move.after]


def _save_seasons(db: Connection, ladder: Ladder, since: int, finals: list[tuple[int, Standing]]) -> list[str]:
    """Rewrites the final table of each season that ended from `since` on. Returns the names of those that changed."""
    tables = defaultdict(list)
    for player, standing in finals:
        tables[standing.entry].append((player, standing))
    changed = []
    for season in rulings.seasons(db, ladder.id, since):
        old = standings.remove_season(db, ladder.id, season.entry)
        new = [standings.as_stored(db, ladder, *final, season) for final in tables.pop(season.entry, ())]
        standings.save(db, ladder.id, new)
        if old and standings.results(old) != standings.results(new):
            changed.append(season.name)
    return changed


def first_played(db: Connection, ladder_id: int, players: Iterable[int]) -> int:
    """Returns the time of the earliest match that any of the players had in the last replay, or END."""
    played = ((standing.at for standing in trails.of_player(db, ladder_id, p) if standing.from_match) for p in players)
    return min((next(times, END) for times in played), default=END)


def _restart_trails(db: Connection, ladder: Ladder, players: Set[int], until: int) -> None:
    """Replaces the players' trails by what rulings alone give them before `until`, when none of them had played."""
    trails.remove(db, ladder.id, players)
    earlier = takewhile(lambda ruling: ruling.at < until, rulings.since(db, ladder.id))
    theirs = (ruling for ruling in earlier if not isinstance(ruling, RatingSet) or ruling.player in players)
    trails.Rewrite(db, ladder.id, END, ()).save(replay_figures(theirs, DEFAULT_SYSTEM, {}))


def refresh(
    db: Connection, ladder: Ladder, since: int, progress: Progress = no_progress, restarted: Set[int] = frozenset()
) -> Effect:
    """Replays `ladder` from `since`, and updates both cached tables.

    No fact before that time may have changed, but for the starting ratings of the `restarted` players. They must have
    no match before it.
    """
    if restarted:
        _restart_trails(db, ladder, restarted, since)
    facts = history.facts_since(db, ladder, since)
    head = list(islice(facts, READ_AHEAD))
    playing = _players_in(head)
    if playing is None:
        touched = trails.players_since(db, ladder.id)
    else:
        touched = playing | trails.players_since(db, ladder.id, since)
    touched |= restarted
    ladders.touch(db, ladder.id)
    with larger_cache(db) if playing is None else nullcontext():
        rewrite = trails.Rewrite(db, ladder.id, since, touched)
        tail = chain.from_iterable(_with_progress(progress, _stretches(chain(head, facts))))
        replayed = replay_figures(tail, rulings.system_before(db, ladder.id, (since, 0)), rewrite.table)
        finals = rewrite.save(chain.from_iterable(_stretches(replayed)))
        return Effect(ladder, _save_today(db, ladder, touched, rewrite.table), _save_seasons(db, ladder, since, finals))


def rebuild(db: Connection, ladder: Ladder) -> None:
    standings.clear(db, ladder.id)
    refresh(db, ladder, FOUNDING)


def is_stale(db: Connection) -> bool:
    return meta.recall(db, "cache") != STAMP


def rebuild_if_stale(db: Connection) -> None:
    if is_stale(db):
        for ladder in ladders.every(db):
            rebuild(db, ladder)
        meta.remember(db, "cache", STAMP)
