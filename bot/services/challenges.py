"""Challenges, and whom to challenge. A challenge moves no rating: its match is reported like any other."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.durations import DAY
from bot.errors import Refusal
from bot.ladder.facts import Lineup
from bot.ladder.replay import Breakdown, explain, newcomer
from bot.ladder.styles import Style
from bot.ratings.games import SCORES, Result
from bot.ratings.shape import places_for
from bot.ratings.system import System
from bot.services.core import guests, people
from bot.services.core.context import Context, LadderChoice, Who
from bot.storage import challenges, deadlines, matches, players, standings, trails
from bot.storage.challenges import Challenge
from bot.storage.ladders import Ladder
from bot.storage.matches import Match
from bot.storage.players import Player
from bot.storage.standings import Row, Section

_DAYS_ALLOWED = {"open": 2, "accepted": 7}
_DAYS_FOLLOWED = 14  # For this long after it was made, a challenge opens again if its match is taken back.
MAX_LIVE_CHALLENGES = 5
MET_LATELY_DAYS = 14
SUGGESTIONS = 5


class Stakes(NamedTuple):
    """What each result, seen from the first player, would do to both today."""

    system: System
    style: Style
    results: dict[Result, list[Breakdown]]
    by_home: list[dict[Result, list[Breakdown]]]  # The same with each player at home, if the system counts sides.


@dataclass(frozen=True)
class ChallengeView:
    challenge: Challenge
    ladder: Ladder
    challenger: Player
    opponent: Player
    stakes: Stakes
    match: Match | None  # The match that was played for the challenge.
    offers: list[tuple[Player, Player]]  # Each a member in it, and a guest who may be the same person.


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
    return ChallengeView(challenge, ladder, challenger, opponent, at_stake, match, offers)


def _set_status(ctx: Context, challenge_id: int, status: challenges.Status, match_id: int | None = None) -> None:
    challenges.set_status(ctx.db, challenge_id, status, match_id)
    deadlines.clear(ctx.db, challenge_id, "challenge", "tell challenge", "remind challenge")
    if days := _DAYS_ALLOWED.get(status):
        deadlines.put(ctx.db, ctx.server.id, "challenge", challenge_id, ctx.now + days * DAY)
    ctx.touch("challenge", challenge_id)


def issue(ctx: Context, opponent: Who, choice: LadderChoice) -> ChallengeView:
    ladder = ctx.ladder(choice, in_play=True)
    records = people.enrol(ctx, ctx.person), people.enrol(ctx, opponent)
    people.lineup_of([[record] for record in records], (1, 2), ctx.system(ladder))
    for record in records:
        people.check_not_suspended(ctx, people.current(ctx, record))
    me, other = (record.counts_as for record in records)
    live = challenges.live(ctx.db, ctx.server.id)
    if any(c.ladder_id == ladder.id and {me, other} == set(c.players) for c in live):
        raise Refusal(f"You and {records[1].name} have a challenge open already. Play it, or call it off first.")
    if sum(c.challenger == me for c in live) >= MAX_LIVE_CHALLENGES:
        raise Refusal(f"You have {MAX_LIVE_CHALLENGES} challenges open. Play one, or call one off first.")
    guests.offer_links_to_newcomers(ctx, ladder, records)
    challenge_id = challenges.add(ctx.db, ctx.server.id, ladder.id, (me, other), ctx.now, ctx.caller.channel_id)
    _set_status(ctx, challenge_id, "open")
    return view(ctx, challenge_id)


def _callers_challenge(ctx: Context, challenge_id: int) -> tuple[Challenge, bool]:
    """Returns a live challenge that the caller is in, and whether they are the challenger. Refuses any other."""
    challenge, me = challenges.get(ctx.db, ctx.server.id, challenge_id), people.me(ctx)
    if challenge is None or me not in challenge.players:
        raise Refusal("This challenge is between two other people. Make your own with /challenge.")
    if challenge.match_id:
        number = matches.by_id(ctx.db, challenge.match_id).number
        raise Refusal(
            f"This challenge has been reported already, as #{number}. /pending shows whether it waits for you."
        )
    if challenge.deadline is None or challenge.deadline <= ctx.now:
        raise Refusal("This challenge is over. Make a new one with /challenge, or /report a match that you played.")
    return challenge, me == challenge.challenger


def accept(ctx: Context, challenge_id: int) -> ChallengeView:
    challenge, is_challenger = _callers_challenge(ctx, challenge_id)
    if is_challenger:
        raise Refusal("This is your own challenge. Wait for your opponent to accept it.")
    if challenge.status == "open":
        _set_status(ctx, challenge.id, "accepted")
        deadlines.put(ctx.db, ctx.server.id, "tell challenge", challenge.id, ctx.now)
    return view(ctx, challenge.id)


def decline(ctx: Context, challenge_id: int) -> ChallengeView:
    challenge, is_challenger = _callers_challenge(ctx, challenge_id)
    _set_status(ctx, challenge.id, "withdrawn" if is_challenger or challenge.status == "accepted" else "declined")
    return view(ctx, challenge.id)


def rival(ctx: Context, challenge_id: int) -> tuple[str, Challenge]:
    """Returns the name of the caller's opponent, and the challenge, for reporting its game."""
    challenge, is_challenger = _callers_challenge(ctx, challenge_id)
    other = challenge.opponent if is_challenger else challenge.challenger
    return people.by_id(ctx, other).name, challenge


def _is_game_of(match: Match, challenge: Challenge) -> bool:
    return (
        match.stands
        and set(match.lineup.players) == set(challenge.players)
        and match.entry > challenge.after_entry
        and match.played_at >= challenge.issued_at
    )


def follow(ctx: Context) -> None:
    """Updates the challenges after matches or players have changed.

    A challenge becomes played once it has a match, live again if that match is taken back, and withdrawn if its
    players or its ladder can no longer have a game.
    """
    unsettled = challenges.unsettled(ctx.db, ctx.server.id, ctx.now - _DAYS_FOLLOWED * DAY)
    taken = {challenge.match_id for challenge in unsettled}
    for challenge in reversed(unsettled):
        if challenge.match_id and _is_game_of(matches.by_id(ctx.db, challenge.match_id), challenge):
            continue
        known = people.by_ids(ctx, challenge.players)
        since = matches.between(ctx.db, *challenge.players, challenge.ladder_id, challenge.issued_at)
        is_archived = ctx.ladder(challenge.ladder_id).archived
        if (
            len(known) < 2
            or any(player.forgotten or player.suspended_until for player in known.values())
            or is_archived
        ):
            _set_status(ctx, challenge.id, "withdrawn")
        elif answer := next(
            (match for match in since if match.id not in taken and _is_game_of(match, challenge)), None
        ):
            _set_status(ctx, challenge.id, "played", answer.id)
            taken.add(answer.id)
        elif challenge.status == "played":
            _set_status(ctx, challenge.id, "accepted" if challenge.was_accepted else "open")


def expire(ctx: Context, challenge_id: int) -> None:
    _set_status(ctx, challenge_id, "expired")


class Suggestions(NamedTuple):
    ladder: Ladder
    rating: float  # The caller's.
    rows: list[Row]
    hint: str | None  # For a caller with no games, who may have played as a guest.


def suggest(ctx: Context, choice: LadderChoice) -> Suggestions:
    """Returns the active members nearest to the caller's rating, whom they have not met lately."""
    ladder, me = ctx.ladder(choice, in_play=True), people.me(ctx) or 0
    own = trails.before(ctx.db, ladder.id, me) or newcomer(ctx.system(ladder))
    met = {me, *players.suspended(ctx.db, ctx.server.id)}
    for standing in trails.newest_first(ctx.db, ladder.id, me):
        if standing.at < ctx.now - MET_LATELY_DAYS * DAY:
            break
        if standing.from_match:
            met.update(matches.counted_at(ctx.db, ladder.id, (standing.at, standing.entry)).lineup.players)
    scope = standings.scope_of(ctx.db, ladder)
    active = [row for section in (Section.RANKED, Section.QUALIFYING) for row in standings.rows(ctx.db, scope, section)]
    candidates = [row for row in active if row.discord_id and row.player_id not in met]
    nearest = sorted(candidates, key=lambda row: abs(row.rating - own.rating))[:SUGGESTIONS]
    return Suggestions(ladder, own.rating, nearest, None if own.games else people.guest_hint(ctx, ctx.person.name, me))
