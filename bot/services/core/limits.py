"""Checks the limits on what a server may store. Only additions are refused, so a full server goes on working."""

from collections.abc import Collection, Iterable

from bot.durations import DAY
from bot.errors import Full, Refusal, quoted
from bot.ladder.facts import Lineup, seats_taken
from bot.language import tr, tr_count
from bot.services.core.context import Context
from bot.storage import events, matches, players, rulings, series, servers, titles, trails
from bot.storage.ladders import Ladder

DAILY_MATCHES_WHEN_FULL = 500  # A full server still takes this many a day, so that its club nights go on.
PLAYERS_A_SEASON = 100  # A season counts once for every this many players, since its final table stores them all.
ARCHIVED_FOR_EACH_OPEN = 3  # For each open ladder that a server may have, it may have this many more archived.
MOST_TITLES = 5000  # Only those with an open or a counted match count.
LONGEST_TITLE = 100  # This is the longest text that Discord can suggest.


def _full(cause: str, setting: str) -> Full:
    return Full(" ".join([cause, tr("Ask the host to raise {setting}.", setting=setting)]))


def players_left(ctx: Context) -> int:
    return ctx.caller.limits.max_players - players.count(ctx.db, ctx.server.id)


def check_players(ctx: Context) -> None:
    if players_left(ctx) <= 0:
        most = ctx.caller.limits.max_players
        cause = tr_count(
            "A server holds at most {count} player, so nothing was saved.",
            "A server holds at most {count} players, so nothing was saved.",
            most,
        )
        raise Full(" ".join([cause, tr("Check that these are players' names, or ask the host to raise MAX_PLAYERS.")]))


def _fits_daily_allowance(ctx: Context, count: int) -> bool:
    """Returns whether `count` more matches fit in the daily allowance of a server that is full."""
    if count > DAILY_MATCHES_WHEN_FULL:
        return False
    earlier = matches.entered_at(ctx.db, ctx.server.id, back=DAILY_MATCHES_WHEN_FULL - count)
    return earlier is None or earlier < ctx.now - DAY


def use_match_allowance(ctx: Context, lineups: Collection[Lineup], ratings: int = 0) -> None:
    """Counts new matches and set ratings against the server's limit on matches, and refuses if they do not fit.

    A two-player match counts as two and a rating as one. The total never falls, since a void match stays stored.
    """
    most = ctx.caller.limits.max_matches
    wanted = ratings + sum(seats_taken(len(lineup.players), len(lineup.shape.sizes)) for lineup in lineups)
    is_full = servers.take_seats(ctx.db, ctx.server.id, wanted) > 2 * most
    if wanted and is_full and (ratings or not _fits_daily_allowance(ctx, len(lineups))):
        cause = tr_count(
            "A server holds at most {count} match of two players, and after that takes only {daily} results a day, so "
            "nothing was saved.",
            "A server holds at most {count} matches of two players, or fewer large ones, and after that takes only "
            "{daily} results a day, so nothing was saved.",
            most,
            daily=DAILY_MATCHES_WHEN_FULL,
        )
        raise _full(cause, "MAX_MATCHES")


def _weighted_seasons(seasons: int, playing: Collection[int]) -> int:
    """Returns how much a ladder's seasons count against the limit, given the ladder's players."""
    return seasons * max(1, -(-len(playing) // PLAYERS_A_SEASON))


def check_seasons(ctx: Context, ladder: Ladder, more: int, newcomers: Iterable[int] = ()) -> None:
    """Refuses if adding `more` seasons, or adding `newcomers` to the ended seasons, would exceed the limit."""
    most, counts = ctx.caller.limits.max_seasons, rulings.season_counts(ctx.db, ctx.server.id)
    own, playing = counts.pop(ladder.id, 0), trails.players_since(ctx.db, ladder.id)
    others = sum(_weighted_seasons(count, trails.players_since(ctx.db, other)) for other, count in counts.items())
    before, after = _weighted_seasons(own, playing), _weighted_seasons(own + more, playing.union(newcomers))
    if after > max(before, most - others):
        cause = tr_count(
            "A server holds at most {count} season, counted once for every {players} players of its ladder, so "
            "nothing was saved.",
            "A server holds at most {count} seasons, each counted once for every {players} players of its ladder, so "
            "nothing was saved.",
            most,
            players=PLAYERS_A_SEASON,
        )
        raise Full(" ".join([cause, tr("Use fewer seasons, or ask the host to raise MAX_SEASONS.")]))


def check_events(ctx: Context) -> None:
    most = ctx.caller.limits.max_events
    if events.count(ctx.db, ctx.server.id) >= most:
        cause = tr_count(
            "A server holds at most {count} event, so nothing was saved.",
            "A server holds at most {count} events, so nothing was saved.",
            most,
        )
        raise _full(cause, "MAX_EVENTS")


def check_series(ctx: Context) -> None:
    most = ctx.caller.limits.max_events
    if len(series.of_server(ctx.db, ctx.server.id)) >= most:
        cause = tr_count(
            "A server holds at most {count} series, so nothing was saved.",
            "A server holds at most {count} series, so nothing was saved.",
            most,
        )
        raise _full(cause, "MAX_EVENTS")


def check_title_length(name: str) -> None:
    if len(name) > LONGEST_TITLE:
        raise Refusal(
            tr(
                "The name of the game {name} is longer than {most} characters. Shorten it.",
                name=quoted(name),
                most=LONGEST_TITLE,
            )
        )


def check_titles(ctx: Context, more: int) -> None:
    if more and titles.count_in_use(ctx.db, ctx.server.id) + more > MOST_TITLES:
        raise Full(
            tr(
                "A server's matches name at most {most} different games, so nothing was saved. Choose a game that it "
                "knows, or leave the game out.",
                most=MOST_TITLES,
            )
        )


def check_open_ladders(ctx: Context) -> None:
    most = ctx.caller.limits.max_ladders
    if sum(not ladder.archived for ladder in ctx.ladders) >= most:
        cause = tr_count(
            "A server runs at most {count} ladder, so nothing was saved.",
            "A server runs at most {count} ladders, so nothing was saved.",
            most,
        )
        raise Full(" ".join([cause, tr("Archive one first, or ask the host to raise MAX_LADDERS.")]))


def check_ladders(ctx: Context) -> None:
    check_open_ladders(ctx)
    most = ctx.caller.limits.max_ladders * (1 + ARCHIVED_FOR_EACH_OPEN)
    if len(ctx.ladders) >= most:
        cause = tr("A server holds at most {most} ladders, archived ones too, so nothing was saved.", most=most)
        raise Full(" ".join([cause, tr("Reopen one, or ask the host to raise MAX_LADDERS.")]))
