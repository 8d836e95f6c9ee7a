"""Challenges. A challenge moves no rating: its match is reported like any other."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from bot.durations import DAY
from bot.errors import Refusal
from bot.ladder.facts import END, Lineup
from bot.ladder.replay import Breakdown, explain
from bot.ladder.styles import Style
from bot.language import tr
from bot.pairing.boards import Ending
from bot.ratings.games import SCORES, Result
from bot.ratings.shape import places_for
from bot.ratings.system import System
from bot.services.challenge_status import may_be_revived, set_status
from bot.services.core import guests, people
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context, LadderChoice, Who
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import ladder_challenges, updates
from bot.services.events.finding import find
from bot.services.events.loading import check_is_running, load
from bot.services.events.state import State
from bot.storage import challenges, deadlines, matches, pairings, trails
from bot.storage.challenges import Challenge
from bot.storage.ladders import Ladder
from bot.storage.matches import Match
from bot.storage.players import Player

_DAYS_FOLLOWED = 14  # For this long after it was made, a challenge opens again if its match is taken back.
MAX_LIVE_CHALLENGES = 5


class Stakes(NamedTuple):
    """What each result, seen from the first player, would do to both today."""

    system: System
    style: Style
    results: dict[Result, list[Breakdown]]
    by_home: list[dict[Result, list[Breakdown]]]  # The same with each player at home, if the system counts sides.


class Place(NamedTuple):
    """What a challenge ladder's challenge is played for."""

    event: str
    rank: int | None  # The opponent's, while the challenge is open.
    forfeit: Ending | None  # For the challenger.


@dataclass(frozen=True)
class ChallengeView:
    challenge: Challenge
    ladder: Ladder
    challenger: Player
    opponent: Player
    stakes: Stakes
    match: Match | None  # The match that was played for the challenge.
    offers: list[tuple[Player, Player]]  # Each a member in it, and a guest who may be the same person.
    place: Place | None


def stakes(ctx: Context, ladder: Ladder, first: int, second: int) -> Stakes:
    system, table = ctx.system(ladder), trails.table_before(ctx.db, ladder.id, (first, second))
    style = ctx.server.style.under(system)

    def at_stake(home: int | None) -> dict[Result, list[Breakdown]]:
        return {
            result: explain(Lineup.of([[first], [second]], places_for(score), home), ctx.now, system, table)
            for result, score in SCORES.items()
            if result != "draw" or style.offers_draws
        }

    return Stakes(system, style, at_stake(None), [at_stake(0), at_stake(1)] if system.counts_sides else [])


def _place(ctx: Context, challenge: Challenge) -> Place | None:
    if not challenge.event_id:
        return None
    if not challenge.is_live:
        pairing = pairings.get(ctx.db, ctx.server.id, challenge.pairing_id or 0)
        return Place(find(ctx, challenge.event_id).name, None, pairing.verdict if pairing else None)
    state = load(ctx, challenge.event_id)
    rank = next((line.rank for line in state.tables()[0] if challenge.opponent in state.ids(line.entrant)), None)
    return Place(state.event.name, rank, None)


def view(ctx: Context, challenge_id: int) -> ChallengeView:
    challenge = challenges.get(ctx.db, ctx.server.id, challenge_id)
    assert challenge
    ladder, known = ctx.ladder(challenge.ladder_id), people.by_ids(ctx, challenge.players)
    match = matches.by_id(ctx.db, challenge.match_id) if challenge.match_id else None
    at_stake = (
        stakes(ctx, ladder, *challenge.players)
        if challenge.is_live
        else Stakes(ctx.system(ladder), ctx.server.style, {}, [])
    )
    challenger, opponent = known[challenge.challenger], known[challenge.opponent]
    offers = guests.link_offers(ctx, challenge.players)
    return ChallengeView(challenge, ladder, challenger, opponent, at_stake, match, offers, _place(ctx, challenge))


def _issue_for_a_place(ctx: Context, states: Sequence[State], me: int, other: int) -> Challenge:
    """Makes the challenge on the first of the two players' challenge ladders whose rules allow it."""
    objections = []
    for state in states:
        both = state.playing_as(me) or 0, state.playing_as(other) or 0
        objections.append(ladder_challenges.objection(ctx, state, *both))
        if not objections[-1]:
            challenge = ladder_challenges.issue(ctx, state, *both)
            updates.refresh(ctx, state.event.id, [])
            return challenge
    advice = tr("For a game that moves no place, just play and report it.")
    raise Refusal(f"{objections[0]} {advice}")


def issue(ctx: Context, opponent: Who, choice: LadderChoice, event_id: int = 0) -> ChallengeView:
    """Challenges a player. It is for their place if both are on a challenge ladder, which `event_id` may choose."""
    ladder = ctx.ladder(choice, in_play=True)
    records = people.enrol(ctx, ctx.person), people.enrol(ctx, opponent)
    people.lineup_of([[record] for record in records], (1, 2), ctx.system(ladder))
    for record in records:
        people.check_not_suspended(ctx, people.current(ctx, record))
    me, other = (record.counts_as for record in records)
    live = [challenge for challenge in challenges.live(ctx.db, ctx.server.id) if not challenge.is_from_queue]
    if any(c.ladder_id == ladder.id and {me, other} == set(c.players) for c in live):
        raise Refusal(
            tr("You and {name} have a challenge open already. Play it, or call it off first.", name=records[1].name)
        )
    states = [s for s in ladder_challenges.shared_by(ctx, choice, (me, other)) if event_id in (0, s.event.id)]
    if states:
        return view(ctx, _issue_for_a_place(ctx, states, me, other).id)
    if event_id:
        raise Refusal(
            tr(
                "You and {name} are no longer both on that challenge ladder. Press Challenge again.",
                name=records[1].name,
            )
        )
    if sum(c.challenger == me for c in live) >= MAX_LIVE_CHALLENGES:
        raise Refusal(tr("You have {most} challenges open. Play one, or call one off first.", most=MAX_LIVE_CHALLENGES))
    guests.offer_links_to_newcomers(ctx, ladder, records)
    challenge = challenges.add(ctx.db, ctx.server.id, ladder.id, (me, other), ctx.now, ctx.caller.channel_id)
    set_status(ctx, challenge, "open")
    return view(ctx, challenge.id)


def pair(ctx: Context, ladder: Ladder, first: Player, second: Player) -> int:
    """Gives two players from a queue an accepted challenge, and returns its id."""
    guests.offer_links_to_newcomers(ctx, ladder, (first, second))
    challenge = challenges.add(ctx.db, ctx.server.id, ladder.id, (first.id, second.id), ctx.now, ctx.caller.channel_id)
    set_status(ctx, challenges.set_from_queue(ctx.db, challenge), "accepted")
    return challenge.id


def _callers_challenge(ctx: Context, challenge_id: int) -> tuple[Challenge, bool]:
    """Returns a live challenge that the caller is in, and whether they are the challenger. Refuses any other."""
    challenge, me = challenges.get(ctx.db, ctx.server.id, challenge_id), people.me(ctx)
    if challenge is None or me not in challenge.players:
        raise Refusal(tr("This challenge is between two other people. Make your own with /challenge."))
    if challenge.match_id:
        number = matches.by_id(ctx.db, challenge.match_id).number
        raise Refusal(
            tr(
                "This challenge has been reported already, as #{number}. /pending shows whether it waits for you.",
                number=number,
            )
        )
    if challenge.deadline is None or challenge.deadline <= ctx.now:
        raise Refusal(tr("This challenge is over. Make a new one with /challenge, or /report a match that you played."))
    return challenge, me == challenge.challenger


def accept(ctx: Context, challenge_id: int) -> ChallengeView:
    challenge, is_challenger = _callers_challenge(ctx, challenge_id)
    if is_challenger:
        raise Refusal(tr("This is your own challenge. Wait for your opponent to accept it."))
    if challenge.status == "open":
        set_status(ctx, challenge, "accepted")
        deadlines.put(ctx.db, ctx.server.id, "tell challenge", challenge.id, ctx.now)
    return view(ctx, challenge.id)


def decline(ctx: Context, challenge_id: int) -> ChallengeView:
    challenge, is_challenger = _callers_challenge(ctx, challenge_id)
    # On a challenge ladder, an opponent who backs out risks a forfeit even after accepting.
    is_called_off = is_challenger or (challenge.status == "accepted" and not challenge.event_id)
    set_status(ctx, challenge, "withdrawn" if is_called_off else "declined")
    if challenge.event_id:
        updates.refresh(ctx, challenge.event_id, [])
    return view(ctx, challenge.id)


class SettleChallenge(Change):
    """Decides a challenge ladder's challenge that was not played: it is a forfeit, or it is called off."""

    challenge_id: int
    is_forfeit: bool

    def authorise(self, ctx: Context) -> None:
        challenge = challenges.get(ctx.db, ctx.server.id, self.challenge_id)
        if self.is_forfeit or challenge is None or challenge.challenger != people.me(ctx):
            ctx.require_organiser(tr("Only an organiser can decide a challenge that was not played."))

    def make(self, ctx: Context) -> ChangeResult:
        challenge = challenges.get(ctx.db, ctx.server.id, self.challenge_id)
        pairing = challenge and pairings.get(ctx.db, ctx.server.id, challenge.pairing_id or 0)
        if not (challenge and challenge.awaits_organiser and pairing):
            raise Refusal(tr("That challenge has been settled already. /event result can change how it ended."))
        if pairing.game:
            raise Refusal(
                tr(
                    "That challenge has been reported, as #{number}. Settle that in /pending.",
                    number=pairing.game.number,
                )
            )
        event = find(ctx, pairing.event_id)
        details = {"event": event.name, "entrants": [[player] for player in challenge.players]}
        if not self.is_forfeit:
            set_status(ctx, challenge, "withdrawn")
            updates.refresh(ctx, event.id, [])
            return ChangeResult(log_entry(LogKind.CALL_OFF_CHALLENGE, **details), needs_preview=False, is_public=False)
        check_is_running(ctx, event)
        pairing = pairing._replace(verdict="forfeit-win", match_id=None)
        pairings.save(ctx.db, pairing)
        outcome = updates.refresh(ctx, event.id, [pairing]).outcome(pairing)
        ctx.notes.drop("positions", pairing.id)
        return ChangeResult(log_entry(LogKind.FORFEIT_CHALLENGE, **details), news=[(tr("Who moves"), [outcome or ""])])


def rival(ctx: Context, challenge_id: int) -> tuple[str, Challenge]:
    """Returns the name of the caller's opponent, and the challenge, for reporting its game."""
    challenge, is_challenger = _callers_challenge(ctx, challenge_id)
    other = challenge.opponent if is_challenger else challenge.challenger
    return people.by_id(ctx, other).name, challenge


def _is_game_of(match: Match, challenge: Challenge) -> bool:
    return (
        match.stands
        and set(match.lineup.players) == set(challenge.players)
        and match.queue_card_id in (None, challenge.id)
        and match.entry > challenge.after_entry
        and match.played_at >= challenge.issued_at
    )


def follow(ctx: Context, seated: Set[int] = frozenset(), *, have_players_changed: bool = False) -> None:
    """Updates the challenges after matches or players have changed.

    A challenge becomes played once it has a match, live again if that match is taken back, and withdrawn if its
    players or its ladder can no longer have a game. If the players of all the matches that have changed are known,
    pass them as `seated`, and the live challenges of others are not looked at.
    """
    since_issue = ctx.now - _DAYS_FOLLOWED * DAY
    unsettled = challenges.unsettled(ctx.db, ctx.server.id, since_issue, every_played=have_players_changed)
    # The newest first. A queue's come last, since a match from another challenge's buttons does not say whose it is.
    for challenge in sorted(unsettled, key=lambda challenge: (challenge.is_from_queue, -challenge.id)):
        if seated and not challenge.match_id and seated.isdisjoint(challenge.players):
            continue
        if challenge.match_id and not may_be_revived(ctx, challenge):
            continue
        if challenge.match_id and _is_game_of(matches.by_id(ctx.db, challenge.match_id), challenge):
            continue
        known = people.by_ids(ctx, challenge.players)
        since = matches.meetings(
            ctx.db, challenge.ladder_id, challenge.issued_at, END, [challenge.challenger], [challenge.opponent]
        )
        is_archived = ctx.ladder(challenge.ladder_id).archived
        if (
            len(known) < 2
            or any(player.forgotten or player.suspended_until for player in known.values())
            or is_archived
        ):
            set_status(ctx, challenge, "withdrawn")
        elif answer := next(
            (m for m in since if _is_game_of(m, challenge) and not challenges.has_match(ctx.db, m.id)), None
        ):
            set_status(ctx, challenge, "played", answer.id)
        elif challenge.status == "played":
            set_status(ctx, challenge, "accepted" if challenge.was_accepted else "open")


def expire(ctx: Context, challenge_id: int) -> None:
    if challenge := challenges.get(ctx.db, ctx.server.id, challenge_id):
        set_status(ctx, challenge, "expired")
