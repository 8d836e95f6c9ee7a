"""Remembers the open reports, challenges and places in events that a merge disturbs, so that undoing it restores them.

A suspension that a merge passes on holds reports, calls off challenges and withdraws entrants. Any merge calls off a
challenge between its two records, and makes one entrant of two. They are noted on the record that is merged. What a
separation cannot put back, since another record keeps the player suspended, is noted on that player instead.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Literal

from pydantic import BaseModel, ConfigDict

from bot.language import tr
from bot.pairing.boards import Ending, Sides, substituted
from bot.services.core import people
from bot.services.core.context import Context
from bot.services.events import attendance
from bot.services.events.loading import load
from bot.services.events.state import State
from bot.services.matches import lifecycle
from bot.storage import challenges, deadlines, events, matches, pairings, players
from bot.storage.pairings import Pairing
from bot.storage.players import Player


class _Stored(BaseModel):
    """These are stored as JSON for as long as a merge lasts, so a new field needs a default."""

    model_config = ConfigDict(defer_build=True)


class _Report(_Stored):
    kind: Literal["report"] = "report"
    is_by_suspension: bool = True
    id: int
    deadline: int | None


class _Challenge(_Stored):
    kind: Literal["challenge"] = "challenge"
    is_by_suspension: bool
    id: int
    status: challenges.Status
    deadline: int


class _Pairing(_Stored):
    id: int
    round: int
    board: int
    sides: Sides
    verdict: Ending | None


class _Entry(_Stored):
    kind: Literal["entry"] = "entry"
    is_by_suspension: bool
    event_id: int
    posted: int
    entrant: int
    players: tuple[int, ...]
    seed: int
    box: int
    is_present: bool
    pairings: list[_Pairing]
    first_round: int = 1
    checked_in: tuple[int, ...] = ()
    late_for: int = 0
    is_away: bool = False
    hand_seed: int = 0
    lot: int = 0


_Commitment = _Report | _Challenge | _Entry


class _Noted(_Stored):
    commitments: list[_Commitment] = []


def _noted(ctx: Context, record: int) -> list[_Commitment]:
    return _Noted.model_validate_json(players.before_merge(ctx.db, record) or "{}").commitments


def _save(ctx: Context, record: int, commitments: list[_Commitment]) -> None:
    players.set_before_merge(ctx.db, record, _Noted(commitments=commitments).model_dump_json() if commitments else None)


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
                        is_by_suspension=is_barred and entrant.is_present,
                        pairings=[_Pairing(**game._asdict()) for game in games],
                        **entrant._asdict(),
                    )
                )
    return found


def note(ctx: Context, source: Player, target: Player) -> None:
    """Stores what merging `source` into `target` will disturb. Call it before they are merged."""
    both = {source.id, target.id}
    suspended = {player.id for player in (source, target) if player.suspended_until}
    barred = both - suspended if suspended else set()
    reports = matches.open_reports(ctx.db, ctx.server.id) if barred else []
    held = [
        _Report(id=match.id, deadline=match.deadline)
        for match in reports
        if not match.is_held and barred.intersection(match.lineup.players)
    ]
    called_off = [
        _Challenge(id=c.id, status=c.status, deadline=c.deadline or 0, is_by_suspension=both != set(c.players))
        for c in challenges.live(ctx.db, ctx.server.id)
        if barred.intersection(c.players) or both == set(c.players)
    ]
    _save(ctx, source.id, [*_noted(ctx, source.id), *held, *called_off, *_entries(ctx, both, barred)])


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
        lifecycle.set_counting_deadline(ctx, ctx.ladder(match.ladder_id), match)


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
    new = next(other for other in events.entrants(ctx.db, entry.event_id) if other.id == entrant)
    new = new._replace(first_round=entry.first_round, checked_in=entry.checked_in, is_away=entry.is_away)
    new = new._replace(hand_seed=entry.hand_seed, lot=entry.lot)
    if attendance.is_tonight(ctx, state):
        new = new._replace(late_for=entry.late_for)
    is_seed_free = all(other.seed != entry.seed for other in state.entrants.values())
    events.save_entrants(ctx.db, [new._replace(seed=entry.seed) if is_seed_free else new])
    return entrant


def _give_back_pairings(ctx: Context, state: State, entry: _Entry, entrant: int) -> None:
    """Gives an entrant back the pairings that the merge moved to the other record, and those that it dropped."""
    stored = {pairing.id: pairing for pairing in state.pairings}
    for old in entry.pairings:
        if pairing := stored.get(old.id):
            is_smaller = len(pairing.sides) < len(old.sides)  # It is a table that plays on without a leaver.
            if entrant not in pairing.entrants and not is_smaller:
                holder = pairing.entrants[sum(old.sides, ()).index(entry.entrant)]
                pairings.save(ctx.db, pairing._replace(sides=substituted(pairing.sides, {holder: entrant})))
            continue
        sides = substituted(old.sides, {entry.entrant: entrant})
        new = Pairing(0, entry.event_id, old.round, old.board, sides, verdict=old.verdict, paired_at=ctx.now)
        is_free = all(set(new.entrants).isdisjoint(other.entrants) for other in state.of_round(old.round))
        is_due = old.round > state.event.posted or (new.is_bye and old.round <= entry.posted)
        if is_free and is_due and set(new.entrants) <= {entrant, *state.present}:
            pairings.add(ctx.db, state.event, [new])


def _take_later_games(ctx: Context, state: State, entrant: int, both: list[Player]) -> None:
    """Gives a separated entrant the games and challenges since the merge that were entered under their record."""
    own, holders = set(state.ids(entrant)), {state.entrant_of(player.id) or entrant for player in both} - {entrant}
    theirs = [pairing for pairing in state.pairings if holders.intersection(pairing.entrants)]
    made = challenges.of_event(ctx.db, ctx.server.id, state.event.id, [pairing.id for pairing in theirs])
    named = {challenge.pairing_id: challenge.players for challenge in made}
    busy = {pairing.round for pairing in state.pairings if entrant in pairing.entrants}
    for pairing in (pairing for pairing in theirs if pairing.round not in busy):
        playing = (
            matches.by_id(ctx.db, pairing.match_id).lineup.players if pairing.match_id else named.get(pairing.id, ())
        )
        if own.issubset(playing):
            pairings.save(ctx.db, pairing._replace(sides=substituted(pairing.sides, dict.fromkeys(holders, entrant))))


def _rejoin(ctx: Context, entry: _Entry, both: list[Player]) -> list[str]:
    state = load(ctx, entry.event_id)
    team = [people.by_id(ctx, player) for player in entry.players]
    # Other entrants may have these players too, after a change of teams or a later merge. A deleted one's id is reused.
    still_exists = entry.entrant in state.entrants and state.entrants[entry.entrant].players == entry.players
    same_team = state.entrant_with(player.id for player in team)
    entrant = entry.entrant if still_exists else same_team
    is_back = same_team and state.entrants[same_team].is_present
    has_a_place = entrant or state.entrant_of(team[0].id)
    if state.event.status != "running" or is_back or (has_a_place and not entry.is_by_suspension):
        return []
    who, event = " + ".join(player.name for player in team), state.event
    if entry.is_by_suspension and not _may_play(ctx, entry.players):
        is_suspended = any(player.suspended_until for player in team)
        return (
            [tr("{name} is still out of {event}, because of a suspension.", name=who, event=event.name)]
            if is_suspended
            else []
        )
    are_free = not any(state.playing_as(player.id) for player in team)
    if are_free and entrant:
        events.save_entrants(ctx.db, [state.entrants[entrant]._replace(is_present=True)])
    elif are_free and (state.format.allows_late_join or event.posted == entry.posted):
        entrant = _enter_again(ctx, state, entry)
    else:
        return [tr("{event} has gone on without {name}, who is not put back.", event=event.name, name=who)]
    _give_back_pairings(ctx, state, entry, entrant)
    if state.format.lists_leavers and not entry.is_by_suspension:
        _take_later_games(ctx, load(ctx, event.id), entrant, both)
    if entry.is_by_suspension:
        return [tr("{name} is in {event} again.", name=who, event=event.name)]
    return [
        tr(
            "{name} and {other} each have their own place in {event} again.",
            name=both[0].name,
            other=both[1].name,
            event=event.name,
        )
    ]


def _waits_for_its_record(ctx: Context, entry: _Entry, record: int) -> bool:
    """Whether a merged record's entry cannot come back yet, since the player that it counts as has their own place."""
    state = load(ctx, entry.event_id)
    playing = state.playing_as(people.by_id(ctx, record).id)
    return record in entry.players and playing is not None and record not in state.entrants[playing].players


def _kept_entries(ctx: Context, undone: list[_Commitment]) -> list[_Entry]:
    """Returns the entries of the entrants that the merge kept, when it made one of two in an event that still runs."""
    running = {event.id for event in events.running(ctx.db, ctx.server.id)}
    entries = (e for e in undone if isinstance(e, _Entry) and e.event_id in running and not e.is_by_suspension)
    stored = {(entrant.id, entrant.players) for event in running for entrant in events.entrants(ctx.db, event)}
    return [entry for entry in entries if (entry.entrant, entry.players) in stored]


def _of_its_event(entry: _Entry, undone: list[_Commitment]) -> list[_Entry]:
    return [other for other in undone if isinstance(other, _Entry) and other.event_id == entry.event_id]


def _give_back_seed(ctx: Context, entry: _Entry, undone: list[_Commitment]) -> None:
    """Gives a kept entrant back its own seed, and takes back a check-in or a late arrival that was the other's."""
    state = load(ctx, entry.event_id)
    if state.format.lists_leavers and bool(entry.posted) == bool(state.event.posted):
        own = state.entrants[entry.entrant]._replace(seed=entry.seed, first_round=entry.first_round)
        for other in _of_its_event(entry, undone):
            borrowed = set(other.checked_in) - set(entry.checked_in)
            own = own._replace(checked_in=tuple(number for number in own.checked_in if number not in borrowed))
            if other.late_for == own.late_for > entry.late_for:
                own = own._replace(late_for=entry.late_for)
        events.save_entrants(ctx.db, [own])


def _give_back_byes(ctx: Context, entry: _Entry, undone: list[_Commitment]) -> None:
    """Gives a kept entrant back the byes that gave way to the other's games."""
    others = _of_its_event(entry, undone)
    played = {pairing.round for other in others for pairing in other.pairings if len(pairing.sides) > 1}
    byes = [pairing for pairing in entry.pairings if len(pairing.sides) == 1 and pairing.round in played]
    _give_back_pairings(ctx, load(ctx, entry.event_id), entry.model_copy(update={"pairings": byes}), entry.entrant)


def _players_of(ctx: Context, commitment: _Commitment) -> set[int]:
    if isinstance(commitment, _Entry):
        return {people.by_id(ctx, player).id for player in commitment.players}
    if isinstance(commitment, _Report):
        return set(matches.by_id(ctx.db, commitment.id).lineup.players)
    challenge = challenges.get(ctx.db, ctx.server.id, commitment.id)
    return set(challenge.players if challenge else ())


def restore(ctx: Context, separated: int, kept: int, *, was_suspended: bool) -> list[str]:
    """Undoes what a merge disturbed, unless it has been settled since. Returns what the organiser must know of events.

    A separation may end a suspension that other merges passed on, so what those disturbed by it is put back too.
    """
    both, lines = [people.by_id(ctx, separated), people.by_id(ctx, kept)], []
    records = [record.id for player in both for record in players.family(ctx.db, player.id)]
    left: defaultdict[int, list[_Commitment]] = defaultdict(list)
    noted = [(record, each) for record in records for each in _noted(ctx, record)]
    own = _noted(ctx, separated)
    kept_entries = _kept_entries(ctx, own)
    for entry in kept_entries:
        _give_back_seed(ctx, entry, own)
    for record, commitment in noted:
        if record != separated and not (was_suspended and commitment.is_by_suspension):
            left[record].append(commitment)
            continue
        barred = [player.id for player in both if player.suspended_until and player.id in _players_of(ctx, commitment)]
        if barred and commitment.is_by_suspension:
            left[barred[0]].append(commitment)
        elif record != separated and isinstance(commitment, _Entry) and _waits_for_its_record(ctx, commitment, record):
            left[record].append(commitment)
        if isinstance(commitment, _Report):
            _release(ctx, commitment)
        elif isinstance(commitment, _Challenge):
            _revive(ctx, commitment)
        else:
            lines += _rejoin(ctx, commitment, both)
    for entry in kept_entries:
        _give_back_byes(ctx, entry, own)
    for record in records:
        _save(ctx, record, left[record])
    return lines
