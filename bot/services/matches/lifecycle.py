"""Every change of a match passes through `changed`, which lists its consequences."""

from collections.abc import Collection, Mapping

from bot.durations import HOUR
from bot.ladder.facts import END, FOUNDING, Lineup, Moment
from bot.services import challenges
from bot.services.core import guests, people, titles
from bot.services.core.context import Context
from bot.services.core.rerating import RECENT_MESSAGES, rerate
from bot.services.events import player_changes, updates
from bot.services.matches import waiting
from bot.storage import deadlines, ladders, match_entry, matches, messages, queues, team_offers
from bot.storage import titles as stored_titles
from bot.storage.ladders import Ladder
from bot.storage.matches import Match

RESULTS_WITH_THE_LADDER = 3  # Each is edited whenever the ladder moves, and Discord limits a channel's edits.


def changed(
    ctx: Context,
    ladder: Ladder,
    since: int = END,
    changes: Collection[tuple[Match | None, Match]] = (),
    played: Mapping[int, int] = {},
    new_starts: Collection[int] = (),
) -> None:
    """Brings ratings, deadlines, events, challenges and messages up to date after matches have changed.

    `since` is the earliest time at which the counted history differs. `changes` holds each match that may have a
    message, before and after. `played` says who has newly played and when, which can end their retirement.
    `new_starts` is as in `rerate`.
    """
    if since < END or new_starts:
        rerate(ctx, ladder, since, new_starts)
    for old, new in changes:
        ctx.touch("match", new.id)
        waiting.keep_deadlines(ctx, ladder, old, new)
        updates.follow_match(ctx, old, new)
        _touch_teams(ctx, new)
        if ladder.repeat_limit and not new.stands:  # Its players may be waiting for someone else.
            queues.wake(ctx.db, ctx.server.id, ctx.now)
    if played:
        known = people.by_ids(ctx, played).values()
        guests.admit(ctx, known, played)  # A proposed guest's match counts only by an organiser's doing.
        people.welcome_back(ctx, known, played)
    challenges.follow(ctx, {player for _, new in changes for player in new.lineup.players})


def _touch_teams(ctx: Context, match: Match) -> None:
    """Marks the /teams cards that the match may belong to, so that they are redrawn."""
    if match.queue_card_id and len(match.entered) > 2:  # A queue for two has challenges instead.
        ctx.touch("teams", match.queue_card_id)
    for offer_id, named in team_offers.followed(ctx.db, ctx.server.id).items():
        if len(named) == len(match.entered) and not named.isdisjoint(match.lineup.players):
            ctx.touch("teams", offer_id)


def touch_recent_messages(ctx: Context) -> None:
    """Has the newest results and the /teams cards redrawn."""
    for ladder in ctx.ladders:
        messages.touch_results(ctx.db, ctx.server.id, ladder.id, FOUNDING, RECENT_MESSAGES)
    touch_recent_teams(ctx)


def touch_recent_teams(ctx: Context) -> None:
    for offer_id in team_offers.followed(ctx.db, ctx.server.id):
        ctx.touch("teams", offer_id)


def players_changed(ctx: Context) -> None:
    """Updates reports, challenges, events, queues and messages after a merge, renaming, suspension or erasure."""
    touch_recent_messages(ctx)
    for match in matches.open_reports(ctx.db, ctx.server.id):
        ctx.touch("match", match.id)
        playing = people.by_ids(ctx, match.lineup.players).values()
        if any(player.suspended_until for player in playing):
            matches.save_state(ctx.db, match._replace(is_held=True))
        if any(player.forgotten or player.suspended_until for player in playing):
            deadlines.clear(ctx.db, match.id, "count")  # Such a player cannot answer, so silence is no consent.
        waiting.keep_deadlines(ctx, ctx.ladder(match.ladder_id), match, matches.by_id(ctx.db, match.id))
    challenges.follow(ctx, have_players_changed=True)
    player_changes.follow_players(ctx)
    queues.wake(ctx.db, ctx.server.id, ctx.now)


def update(ctx: Context, old: Match, new: Match) -> Match:
    """Saves a new status, new answers or a new correction, and returns the match as it then is."""
    if new.status != "disputed":
        new = new._replace(correction=None)
    if new.status != "waiting":
        new = new._replace(deadline=None)
    matches.save_state(ctx.db, new)
    if new.is_open and new != old:
        waiting.note_answer(ctx, old)
    played = {}
    if new.status == "counted":
        # A report counts as played today, whatever its date, so it always ends a retirement.
        played = dict.fromkeys(new.lineup.players, ctx.now if old.is_open else new.played_at)
        if old.is_open:
            new = matches.let_show_ladder(ctx.db, new, RESULTS_WITH_THE_LADDER)
    since = min((match.played_at for match in (old, new) if match.status == "counted"), default=END)
    changed(ctx, ctx.ladder(new.ladder_id), since, [(old, new)], played)
    return new


def _update_online_game(ctx: Context, old: Match, lineup: Lineup) -> None:
    """Changes which Lichess game a report links to, when it is given the new `lineup`.

    A link that still needed Confirm is removed if the same players get another result, since it was the wrong game.
    If the new result is that of a dispute's Lichess game, the report links to that game, unless another match does.
    """
    has_other_result = lineup.result_key() != old.lineup._replace(players=old.entered).result_key()
    if old.is_open and old.online_doubt and has_other_result and set(lineup.players) == set(old.entered):
        matches.set_online_game(ctx.db, old, None)
    said = old.correction
    if said and said.online_id and (lineup.players, lineup.shape.places) == (old.entered, said.places):
        stored = (matches.online_games(ctx.db, ladder.id, [said.online_id]) for ladder in ctx.ladders)
        if not any(stored):
            matches.set_online_game(ctx.db, old, said.online_id)


def save_edit(
    ctx: Context, old: Match, lineup: Lineup, moment: Moment, score: str | None, online_id: str | None = None
) -> Match:
    """Stores a new lineup, time and score, which clears the players' answers. The caller must then call `update`.

    `online_id` is the Lichess game that the new result comes from. If the match links to that game, the link stays.
    """
    match_entry.edit(ctx.db, old, lineup, moment, score)
    if online_id is None or online_id != old.online_id:
        _update_online_game(ctx, old, lineup)
    return matches.by_id(ctx.db, old.id)


def set_title(ctx: Context, match: Match, typed: str | None) -> Match:
    """Stores what the match was a play of, or with None clears that. No stored rating depends on it."""
    stored_titles.give(ctx.db, [(match.id, titles.ensure(ctx, typed))])
    ctx.touch("match", match.id)
    ladders.touch(ctx.db, match.ladder_id)
    return matches.by_id(ctx.db, match.id)


def add_title(ctx: Context, match: Match, title: str | None) -> Match:
    """Gives the match the title that a second report of it names, unless it has one."""
    return set_title(ctx, match, title) if title and not match.title else match


def set_counting_deadline(ctx: Context, ladder: Ladder, match: Match) -> Match:
    """Sets the deadline at which a report counts unanswered, if the ladder has one and the report is not held."""
    if ladder.confirmation != "automatic" or match.is_held:
        return match
    at = ctx.now + ladder.confirm_hours * HOUR
    deadlines.put(ctx.db, ctx.server.id, "count", match.id, at)
    return match._replace(deadline=at)
