"""The open reports, challenges and places in events that a merge is about to disturb, kept for undoing it.

A suspension that a merge passes on holds reports, calls off challenges and withdraws entrants. Any merge calls off a
challenge between its two records, and makes one entrant of two.
"""

from collections.abc import Collection

from pydantic import BaseModel, ConfigDict

from bot.pairing.boards import Ending
from bot.services import people
from bot.services.context import Context
from bot.services.events.state import State, load
from bot.services.matches import lifecycle
from bot.storage import challenges, deadlines, events, matches, pairings, players
from bot.storage.pairings import Pairing
from bot.storage.players import Player


class _Stored(BaseModel):
    """These are stored as JSON for as long as a merge lasts, so a new field needs a default."""

    model_config = ConfigDict(defer_build=True)


class _Report(_Stored):
    id: int
    deadline: int | None


class _Challenge(_Stored):
    id: int
    status: challenges.Status
    deadline: int


class _Pairing(_Stored):
    id: int
    round: int
    board: int
    white: int
    black: int | None
    verdict: Ending | None


class _Entry(_Stored):
    event_id: int
    posted: int
    entrant: int
    players: tuple[int, ...]
    seed: int
    box: int
    is_present: bool
    is_withdrawn_by_it: bool
    pairings: list[_Pairing]


class Commitments(_Stored):
    reports: list[_Report] = []
    challenges: list[_Challenge] = []
    entries: list[_Entry] = []


def _entries(ctx: Context, both: set[int], barred: Collection[int]) -> list[_Entry]:
    counts_as = {record.id: record.counts_as for player in both for record in players.family(ctx.db, player)}
    found = []
    for event in events.running(ctx.db, ctx.server.id):
        theirs = [e for e in events.entrants(ctx.db, event.id) if not counts_as.keys().isdisjoint(e.players)]
        for entrant in theirs:
            is_barred = any(counts_as.get(player) in barred for player in entrant.players)
            if is_barred or len(theirs) > 1:
                games = [p for p in pairings.of_event(ctx.db, event.id) if entrant.id in p.entrants]
                found.append(
                    _Entry(
                        event_id=event.id,
                        posted=event.posted,
                        entrant=entrant.id,
                        is_withdrawn_by_it=is_barred and entrant.is_present,
                        pairings=[_Pairing(**game._asdict()) for game in games],
                        **entrant._asdict(),
                    )
                )
    return found


def at_stake(ctx: Context, source: Player, target: Player) -> Commitments:
    both = {source.id, target.id}
    suspended = {player.id for player in (source, target) if player.suspended_until}
    barred = both - suspended if suspended else set()
    reports = matches.open_reports(ctx.db, ctx.server.id) if barred else []
    return Commitments(
        reports=[
            _Report(id=match.id, deadline=match.deadline)
            for match in reports
            if not match.is_held and barred.intersection(match.lineup.players)
        ],
        challenges=[
            _Challenge(id=challenge.id, status=challenge.status, deadline=challenge.deadline or 0)
            for challenge in challenges.live(ctx.db, ctx.server.id)
            if barred.intersection(challenge.players) or both == set(challenge.players)
        ],
        entries=_entries(ctx, both, barred),
    )


def _may_play(ctx: Context, ids: Collection[int]) -> bool:
    return not any(player.suspended_until or player.forgotten for player in (people.by_id(ctx, own) for own in ids))


def _release(ctx: Context, report: _Report) -> None:
    match = matches.by_id(ctx.db, report.id)
    if not (match.is_open and _may_play(ctx, match.lineup.players)):
        return
    match = match._replace(is_held=False)
    matches.save_state(ctx.db, match)
    if report.deadline is None or match.status != "waiting":
        return
    if report.deadline > ctx.now:
        deadlines.put(ctx.db, ctx.server.id, "count", match.id, report.deadline)
    else:  # Nobody could answer meanwhile, so the time to dispute it starts again.
        lifecycle.count_by_itself(ctx, ctx.ladder(match.ladder_id), match)


def _revive(ctx: Context, old: _Challenge) -> None:
    challenge = challenges.get(ctx.db, ctx.server.id, old.id)
    if challenge is None or challenge.status != "withdrawn" or old.deadline <= ctx.now:
        return
    live = [set(other.players) for other in challenges.live(ctx.db, ctx.server.id)]
    if set(challenge.players) not in live and _may_play(ctx, challenge.players):
        challenges.set_status(ctx.db, old.id, old.status)
        deadlines.put(ctx.db, ctx.server.id, "challenge", old.id, old.deadline)
        ctx.touch("challenge", old.id)


def _enter_again(ctx: Context, state: State, entry: _Entry) -> int:
    entrant = events.enter(ctx.db, entry.event_id, entry.players, entry.box, entry.is_present)
    if all(other.seed != entry.seed for other in state.entrants.values()):
        new = next(other for other in events.entrants(ctx.db, entry.event_id) if other.id == entrant)
        events.save_entrants(ctx.db, [new._replace(seed=entry.seed)])
    return entrant


def _give_back_pairings(ctx: Context, state: State, entry: _Entry, entrant: int) -> None:
    """Those that went to the other record's entrant, and byes and plans that were dropped."""
    held = {pairing.id: pairing for pairing in state.pairings}
    for old in entry.pairings:
        white, black = (entrant if seat == entry.entrant else seat for seat in (old.white, old.black))
        assert white
        if pairing := held.get(old.id):
            is_white = old.white == entry.entrant
            pairings.save(ctx.db, pairing._replace(white=entrant) if is_white else pairing._replace(black=entrant))
            continue
        is_free = not any({white, black}.intersection(other.entrants) for other in state.of_round(old.round))
        is_due = old.round > state.event.posted or (black is None and old.round <= entry.posted)
        if is_free and is_due and {white, black} <= {entrant, None, *state.present}:
            pairings.add(ctx.db, Pairing(0, entry.event_id, old.round, old.board, white, black, verdict=old.verdict))


def _rejoin(ctx: Context, entry: _Entry) -> list[str]:
    state = load(ctx, entry.event_id)
    team = [people.by_id(ctx, player) for player in entry.players]
    entrant = state.entrant_of(team[0].id)
    if state.event.status != "running" or (entrant and not entry.is_withdrawn_by_it):
        return []
    if entry.is_withdrawn_by_it and not _may_play(ctx, entry.players):
        return []
    who, event = " + ".join(player.name for player in team), state.event
    if entrant and state.entrants[entrant].is_present:
        return []
    if entrant:
        events.save_entrants(ctx.db, [state.entrants[entrant]._replace(is_present=True)])
    elif (state.goes_by_rounds or event.posted == entry.posted) and not any(state.entrant_of(p.id) for p in team):
        entrant = _enter_again(ctx, state, entry)
    else:
        return [f"{event.name} has gone on without {who}, who is not put back."]
    _give_back_pairings(ctx, state, entry, entrant)
    return [f"{who} is in {event.name} again."]


def restore(ctx: Context, before: Commitments) -> list[str]:
    """Puts back whatever has not been settled since. Returns what the organiser should know about events."""
    for report in before.reports:
        _release(ctx, report)
    for challenge in before.challenges:
        _revive(ctx, challenge)
    return [line for entry in before.entries for line in _rejoin(ctx, entry)]
