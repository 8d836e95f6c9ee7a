"""Works out the notices that tell people to act.

A report, an accepted challenge and a link offer get one notice, and one reminder after two days. The reminder of a
report also goes to the organisers, unless the report will count by itself.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from bot.services import challenges, posts
from bot.services.challenges import ChallengeView
from bot.services.core import guests
from bot.services.core.context import Context
from bot.services.events import holdups, leavers
from bot.services.events.finding import find
from bot.services.events.loading import load
from bot.services.events.views import News
from bot.services.matches import turns, waiting
from bot.services.matches.pending import Offer
from bot.services.matches.views import MatchView, view_of
from bot.storage import deadlines, matches, messages, pairings, players
from bot.storage.events import Event


@dataclass(frozen=True)
class Notice:
    about: MatchView | ChallengeView | News | Event | Offer
    channel_id: int | None
    players: list[int]  # The Discord ids of those to mention.
    is_for_organisers: bool
    is_reminder: bool
    message_id: int | None = None  # The public message of the report or the challenge.


def _message_id(ctx: Context, kind: messages.MessageKind, subject_id: int) -> int | None:
    return next((message.message_id for message in messages.of_subject(ctx.db, ctx.server.id, kind, subject_id)), None)


def _remind_later(ctx: Context, kind: deadlines.DeadlineKind, subject_id: int, is_reminder: bool) -> None:
    if not is_reminder:
        deadlines.put(ctx.db, ctx.server.id, kind, subject_id, ctx.now + waiting.REMINDER)


def _about_a_report(
    ctx: Context, view: MatchView, told: Iterable[int], *, is_for_organisers: bool, is_reminder: bool
) -> Notice:
    accounts = [account for player in told if (account := view.players[player].discord_id)]
    message_id = _message_id(ctx, "match", view.match.id)
    return Notice(view, view.match.channel_id, accounts, is_for_organisers, is_reminder, message_id)


def _of_a_new_turn(ctx: Context, match_id: int) -> Notice | None:
    view = view_of(ctx, matches.by_id(ctx.db, match_id))
    match, turn = view.match, view.turn
    if turn is None:
        return None
    matches.set_told(ctx.db, match_id, matches.told(ctx.db, match_id) - {waiting.OVERDUE} | turns.calls(match, turn))
    _remind_later(ctx, "remind match", match_id, is_reminder=False)
    told = turn.players
    has_refused = match.correction and match.correction.is_rejected
    if turn.move == "settle" and match.status == "disputed" and match.reporter and not has_refused:
        told = (match.reporter,)  # The reporter can still accept a correction, or cancel the report.
    return _about_a_report(ctx, view, told, is_for_organisers=turn.move == "settle", is_reminder=False)


def _of_an_overdue_report(ctx: Context, match_id: int) -> Notice | None:
    view = view_of(ctx, matches.by_id(ctx.db, match_id))
    if view.turn is None:
        return None
    needs_an_organiser = view.match.deadline is None  # Otherwise it will count by itself.
    if needs_an_organiser:
        matches.set_told(ctx.db, match_id, matches.told(ctx.db, match_id) | {waiting.OVERDUE})
    return _about_a_report(ctx, view, view.turn.players, is_for_organisers=needs_an_organiser, is_reminder=True)


def _of_a_holdup(ctx: Context, match_id: int) -> Notice | None:
    """Returns the notice that tells the organisers of a report that keeps an event waiting, if it still does."""
    view = view_of(ctx, matches.by_id(ctx.db, match_id))
    turn, pairing = view.turn, pairings.of_match(ctx.db, match_id)
    is_organisers_turn = turn and turn.move == "settle"  # The organisers are told of their own turn anyway.
    if is_organisers_turn or pairing is None or match_id not in holdups.holding_up(ctx, find(ctx, pairing.event_id)):
        return None
    matches.set_told(ctx.db, match_id, matches.told(ctx.db, match_id) | {holdups.TOLD})
    return _about_a_report(ctx, view, turn.players if turn else (), is_for_organisers=True, is_reminder=True)


def _of_challenge(ctx: Context, challenge_id: int, is_reminder: bool) -> Notice | None:
    view = challenges.view(ctx, challenge_id)
    if view.challenge.status == "accepted":
        told = [view.challenger, view.opponent] if is_reminder else [view.challenger]
    elif view.challenge.status == "open" and is_reminder:
        told = [view.opponent]
    else:
        return None
    _remind_later(ctx, "remind challenge", challenge_id, is_reminder)
    accounts = [player.discord_id for player in told if player.discord_id]
    return Notice(
        view, view.challenge.channel_id, accounts, False, is_reminder, _message_id(ctx, "challenge", challenge_id)
    )


def _of_a_forfeit(ctx: Context, challenge_id: int, is_reminder: bool) -> Notice | None:
    """Returns the notice that asks the organisers whether a challenge ladder's unplayed challenge is a forfeit."""
    view = challenges.view(ctx, challenge_id)
    if not view.challenge.awaits_organiser:
        return None
    _remind_later(ctx, "remind forfeit", challenge_id, is_reminder)
    return Notice(view, view.challenge.channel_id, [], True, is_reminder, _message_id(ctx, "challenge", challenge_id))


def _of_offer(ctx: Context, member_id: int, is_reminder: bool) -> Notice | None:
    offers = guests.link_offers(ctx, [member_id])
    if not offers:
        return None
    _remind_later(ctx, "remind offer", member_id, is_reminder)
    return Notice(offers[0], players.offer_channel(ctx.db, member_id), [], True, is_reminder)


def _of_pairing(ctx: Context, pairing_id: int) -> Notice | None:
    pairing = pairings.get(ctx.db, ctx.server.id, pairing_id)
    if pairing is None or not pairing.is_unplayed:
        return None
    state = load(ctx, pairing.event_id)
    accounts = state.accounts(pairing.entrants) if state.event.status == "running" else []
    return Notice(News(state, [pairing], False), state.event.channel_id, accounts, False, False) if accounts else None


def _of_leavers(ctx: Context, event_id: int) -> Notice | None:
    """Returns the notice that asks the organisers to confirm the forfeits of entrants who have left an event."""
    state = load(ctx, event_id)
    forfeits = leavers.forfeits(state) if state.event.status == "running" else []
    return Notice(News(state, forfeits, True), state.event.channel_id, [], True, False) if forfeits else None


def _of_a_stranded_event(ctx: Context, event_id: int) -> Notice | None:
    event = next((event for event in posts.stranded_events(ctx) if event.id == event_id), None)
    return Notice(event, event.channel_id, [], True, False) if event else None


# The function that works out each kind of notice. It runs again for every try at delivering the notice, and returns
# None once the subject is settled.
WHEN_DUE: dict[deadlines.DeadlineKind, Callable[[Context, int], Notice | None]] = {
    "tell match": _of_a_new_turn,
    "remind match": _of_an_overdue_report,
    "tell holdup": _of_a_holdup,
    "tell challenge": partial(_of_challenge, is_reminder=False),
    "remind challenge": partial(_of_challenge, is_reminder=True),
    "tell forfeit": partial(_of_a_forfeit, is_reminder=False),
    "remind forfeit": partial(_of_a_forfeit, is_reminder=True),
    "tell pairing": _of_pairing,
    "tell leavers": _of_leavers,
    "tell stranded": _of_a_stranded_event,
    "tell offer": partial(_of_offer, is_reminder=False),
    "remind offer": partial(_of_offer, is_reminder=True),
}
