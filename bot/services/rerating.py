"""Bringing the cache into line with the facts. Every write that touches a fact ends here."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from bot.ladder.facts import Event, Played, RatingSet, SeasonEnd
from bot.ladder.replay import replay
from bot.services.context import Context, Effect, Move, T
from bot.storage import events, history, servers, standings, trails
from bot.storage.ladders import Ladder

# Reading, rating and packing each run a tenth faster in stretches than taking turns at every match.
STRETCH = 200


def _players_in(facts: list[Played | Event]) -> set[int] | None:
    """None means everyone."""
    if len(facts) == STRETCH or any(isinstance(fact, SeasonEnd) for fact in facts):
        return None
    seated = {player for fact in facts if isinstance(fact, tuple) for player in fact[2]}
    return seated | {fact.player for fact in facts if isinstance(fact, RatingSet)}


def _stretches(items: Iterator[T]) -> Iterator[list[T]]:
    return iter(lambda: list(islice(items, STRETCH)), [])


def _with_progress(ctx: Context, stretches: Iterable[list[T]]) -> Iterator[list[T]]:
    for number, stretch in enumerate(stretches, 1):
        if number % 25 == 0:
            ctx.caller.progress(f"Rating: {number * STRETCH} matches done")
        yield stretch


def rerate(ctx: Context, ladder: Ladder, since: int) -> None:
    """Replays `ladder` from the earliest time at which a fact has changed, and notes the effect."""
    db = ctx.db
    facts = _stretches(history.facts_since(db, ladder, since))
    head = next(facts, [])
    playing = _players_in(head)
    touched = (
        trails.players_since(db, ladder.id) if playing is None else playing | trails.players_since(db, ladder.id, since)
    )
    rewrite = trails.Rewrite(db, ladder.id, since, touched)
    tail = chain(head, chain.from_iterable(_with_progress(ctx, facts)))
    replayed = replay(tail, events.system_before(db, ladder.id, (since, 0)), rewrite.table)
    finals = rewrite.save(chain.from_iterable(_stretches(replayed)))

    today = {player: standings.as_stored(db, ladder.id, player, standing) for player, standing in rewrite.table.items()}
    moves = [
        Move(player, standings.rating(db, ladder.id, player), today[player][2] if player in today else None)
        for player in touched | today.keys()
    ]
    standings.remove(db, ladder.id, touched - today.keys())
    standings.save(db, ladder.id, today.values())

    changed_seasons = []
    for season in events.seasons(db, ladder.id):
        if season.at >= since:
            table = {standings.as_stored(db, ladder.id, p, s, final=True) for p, s in finals if s.entry == season.entry}
            if standings.take_season(db, ladder.id, season.entry) != table:
                changed_seasons.append(season.name)
            standings.save(db, ladder.id, table)
    servers.touch(db, ctx.server.id)
    ctx.effects.append(Effect(ladder, [move for move in moves if move.before != move.after], changed_seasons))


def rerate_player(ctx: Context, player: int) -> None:
    """Replays each ladder from the first fact that it holds about the player."""
    for ladder in ctx.ladders:
        if first := next(trails.of_player(ctx.db, ladder.id, player), None):
            rerate(ctx, ladder, first.at)
