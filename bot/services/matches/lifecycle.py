"""Every change of a match passes through `changed`, which lists its consequences."""

from collections.abc import Iterable, Mapping, Sequence

from bot.ladder.facts import END, Lineup, Moment
from bot.services import challenges, people
from bot.services.context import Context
from bot.services.rerating import rerate
from bot.storage import deadlines, matches, messages, players
from bot.storage.ladders import Ladder
from bot.storage.matches import Match, NewMatch, Origin, Status


def changed(
    ctx: Context, ladder: Ladder, since: int = END, touched: Iterable[Match] = (), played: Mapping[int, int] = {}
) -> None:
    """`since` is the earliest time at which the counted history differs.

    `touched` are matches that may have a message or a deadline, and `played` says who has newly played, and when.
    """
    if since < END:
        rerate(ctx, ladder, since)
    for match in touched:
        messages.touch(ctx.db, ctx.server.id, "match", match.id)
        if match.status != "waiting":
            deadlines.clear(ctx.db, "count", match.id)
    ctx.returning += people.welcome_back(ctx, played)
    challenges.follow(ctx)


def players_changed(ctx: Context) -> None:
    """After a merge, a separation or an erasure, which changes who played without changing a match."""
    challenges.follow(ctx)


def _one_changed(ctx: Context, old: Match, is_new_game: bool = False) -> Match:
    new = matches.by_id(ctx.db, old.id)
    since = min((match.played_at for match in (old, new) if match.status == "counted"), default=END)
    played = dict.fromkeys(new.lineup.players, ctx.now if is_new_game else new.played_at)
    changed(ctx, ctx.ladder(new.ladder_id), since, [new], played if new.status == "counted" else {})
    return new if new.status == "waiting" else new._replace(deadline=None)


def add_counted(ctx: Context, ladder: Ladder, new: Sequence[NewMatch], origin: Origin, since: int = END) -> None:
    """`new` is in order of time. `since` is for other facts that came with them."""
    matches.add(ctx.db, ctx.server.id, ladder.id, new, origin)
    alias = players.aliases(ctx.db, ctx.server.id)
    played = {alias.get(player, player): match.moment.at for match in new for player in match.lineup.players}
    changed(ctx, ladder, min([since, *(match.moment.at for match in new[:1])]), played=played)


def add_report(
    ctx: Context, ladder: Ladder, new: NewMatch, origin: Origin, agreeing: int | None, counts_at: int | None
) -> Match:
    """It waits, until `counts_at` at the latest."""
    matches.add(ctx.db, ctx.server.id, ladder.id, [new], origin)
    match = matches.get(ctx.db, ctx.server.id, new.number)
    assert match
    if counts_at:
        deadlines.put(ctx.db, ctx.server.id, "count", match.id, counts_at)
    return update(ctx, match, answers=match.answered(agreeing, True).agrees if agreeing else None)


def update(
    ctx: Context, match: Match, status: Status | None = None, answers: Sequence[bool | None] | None = None
) -> Match:
    if status:
        matches.set_status(ctx.db, match, status)
    if answers:
        matches.set_answers(ctx.db, match, answers)
    return _one_changed(ctx, match, is_new_game=match.is_open)


def edit(ctx: Context, match: Match, lineup: Lineup, moment: Moment, score: str | None) -> Match:
    """Editing a waiting or disputed report also counts it."""
    matches.edit(ctx.db, match, lineup, moment, score)
    if match.is_open:
        matches.set_status(ctx.db, match, "counted")
    return _one_changed(ctx, match)


def stop_counting_unanswered(ctx: Context, ladder: Ladder) -> None:
    timed = [m for m in matches.open_reports(ctx.db, ctx.server.id) if m.ladder_id == ladder.id and m.deadline]
    for match in timed:
        deadlines.clear(ctx.db, "count", match.id)
    changed(ctx, ladder, touched=timed)
