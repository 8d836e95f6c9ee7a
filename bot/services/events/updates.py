"""Keeping an event in line with its results. Every change of an event ends in `refresh` or `refresh_result`."""

from collections.abc import Mapping, Sequence

from bot.language import tr
from bot.pairing.boards import Ending
from bot.services.core import costs
from bot.services.core.changes import MOST_POSITIONS
from bot.services.core.context import Context
from bot.services.events import boards, bracket_notes, holdups, ladder_challenges, leavers, pages, result_rules
from bot.services.events.loading import last_roster, load, load_changed
from bot.services.events.roster import Roster
from bot.services.events.state import State, is_taken_back
from bot.storage import events, ladders, pairings, series, servers
from bot.storage.events import Event
from bot.storage.matches import Match
from bot.storage.pairings import Pairing
from bot.words import ordinal


def _winner(ending: Ending | None) -> str | None:
    return ending and ending.removeprefix("forfeit-")


def held_back(state: State) -> list[Pairing]:
    """Returns the results that were corrected to another winner after a bracket had gone on from the old ones."""
    if not state.format.follows_results:
        return []
    return [p for p in state.posted if p.advanced and _winner(p.advanced) != _winner(p.ending)]


def _follow_results(ctx: Context, state: State) -> tuple[State, list[Pairing]]:
    """Adds and removes the boards that the format says follow from the results. Returns the new pairings too."""
    event, changes = state.event, state.format.follow_results(state.snapshot)
    bracket_notes.note(ctx, state, changes)
    added = boards.apply(ctx, state, changes if event.status == "running" else changes._replace(added=()))
    if any(leavers.verdict_for(state, pairing) for pairing in added):
        leavers.tell_organisers(ctx, event)
    newest = max((number for number, _ in pairings.taken_boards(ctx.db, event.id)), default=event.posted)
    events.save(ctx.db, event._replace(posted=newest))
    if changes.entrants:
        return load(ctx, event.id), added
    changed = state.pairings_of([*changes.advanced, *changes.reopened, *changes.removed])
    return load_changed(ctx, event.id, [*changed, *added]), added


def _positions(event: str, placed: Sequence[tuple[str, str]]) -> str:
    """Says where entrants stand, given each one's name and place."""
    if len(placed) == 2:
        (name, place), (other, other_place) = placed
        return tr(
            "In {event}, {name} is {place} and {other} is {other_place}.",
            event=event,
            name=name,
            place=place,
            other=other,
            other_place=other_place,
        )
    return " ".join(tr("In {event}, {name} is {place}.", event=event, name=name, place=place) for name, place in placed)


def note_positions(ctx: Context, state: State, changed: Mapping[int, Sequence[int]]) -> None:
    """Notes where entrants of a challenge ladder now stand, for an organiser's preview. Each key gets a line."""
    places = {line.entrant: line.rank for line in state.tables()[0] if line.is_placed} if changed else {}
    for key, entrants in changed.items():
        if placed := [(state.name(e), ordinal(places[e])) for e in entrants if e in places]:
            ctx.notes.put("positions", key, _positions(state.event.name, placed))


def _store_placings(ctx: Context, state: State) -> None:
    ctx.expect(len(state.pairings) * costs.RANKED_BOARD)
    tables = state.tables()
    ranks = {line.entrant: line.rank for lines in tables.values() for line in lines if line.is_placed}
    honours = state.format.honours(state.snapshot, tables)
    medals = {entrant: medal for box in honours.values() for entrant, medal in box.medals.items()}
    placed = (e._replace(final_rank=ranks.get(e.id), medal=medals.get(e.id)) for e in state.entrants.values())
    events.save_entrants(ctx.db, placed)


def _announce(ctx: Context, event: Event) -> None:
    """Has the event's messages and web page redrawn, and the organisers told of any report that holds it up."""
    holdups.set_deadlines(ctx, event)
    servers.touch(ctx.db, ctx.server.id)
    ladders.touch(ctx.db, event.ladder_id)
    if event.series_id:
        ladders.touch_those_with_a_series(ctx.db)
    ctx.touch("event", event.id)
    ctx.touch("podium", event.id)
    pages.touch_newest(ctx, event)


def _refresh(ctx: Context, state: State, touched: Sequence[Pairing] | None) -> State:
    event_id = state.event.id
    added: list[Pairing] = []
    # If a voided match were restored to a game that is on hold, its players would be in the round twice.
    if voided := [pairing for pairing in state.on_hold if pairing.match_id]:
        pairings.remove(ctx.db, voided)
        state = load(ctx, event_id)
    if state.format.follows_results and state.event.posted and state.event.status != "called off":
        state, added = _follow_results(ctx, state)
        touched = None
    if state.format.has_challenges:
        state = ladder_challenges.follow(ctx, state, touched)
        if touched and ctx.is_organiser:
            # One change can move a player several times, so the lines that it has noted so far are worded again.
            noted = {note.subject_id for note in ctx.notes.on("positions")[:MOST_POSITIONS]}
            earlier = (pairing for pairing in state.pairings if pairing.id in noted)
            note_positions(ctx, state, {pairing.id: pairing.entrants for pairing in (*earlier, *touched)})
    if state.event.status == "ended":
        _store_placings(ctx, state)
        state = load(ctx, event_id)
    if state.usual_team_size > state.event.team_size:  # Only an organiser makes it smaller.
        events.save(ctx.db, state.event._replace(team_size=state.usual_team_size))
        state = load(ctx, event_id)
    posted_before = pages.update(ctx, state, touched)
    on_old_pages = (p for p, key in zip(added, pages.page_keys(state, added), strict=True) if key in posted_before)
    boards.tell_players(ctx, on_old_pages)
    _announce(ctx, state.event)
    return state


def refresh(ctx: Context, event_id: int, touched: Sequence[Pairing] | None = None) -> State:
    """Works out all that follows from a change of the event, has its messages redrawn, and returns it as it then is.

    With `touched`, only those pairings' pages are redrawn, unless the format has changed other boards.
    """
    return _refresh(ctx, load(ctx, event_id), touched)


def refresh_attendance(ctx: Context, event_id: int, number: int) -> State:
    """Does what `refresh` does after a change of who is here for a round, which can alter no other round's page."""
    state = load(ctx, event_id)
    return _refresh(ctx, state, state.of_round(number) if number <= state.event.posted else [])


def refresh_running(ctx: Context) -> None:
    """Redraws every running event, after the words that they are shown in have changed."""
    for event in events.running(ctx.db, ctx.server.id):
        refresh(ctx, event.id)


def refresh_result(ctx: Context, pairing: Pairing) -> None:
    """Does what `refresh` does after one pairing's result has changed. Mostly that needs no other pairing."""
    roster = last_roster(ctx, pairing.event_id)
    if roster.format.follows_results or roster.format.has_challenges or roster.event.status != "running":
        _refresh(ctx, load_changed(ctx, pairing.event_id, [pairing]), [pairing])
    else:
        pages.update_one(ctx, roster, pairing)
        _announce(ctx, roster.event)


def link(ctx: Context, roster: Roster, pairing: Pairing, match: Match, before: Match | None = None) -> Pairing:
    """Makes a match the pairing's game. If other players played it, it becomes a friendly instead.

    `before` is the match as it was, if it has been the pairing's game.
    """
    played = roster.as_played(pairing, match.lineup.sides)
    order = roster.match_sides(played, match.lineup.sides)
    if order is None:
        pairing = pairing._replace(match_id=None)
    else:
        result_rules.check(roster, played, match, before)
        batch_id = pairing.batch_id if pairing.match_id == match.id else None
        if roster.format.has_challenges and pairing.is_unplayed and pairing.match_id != match.id:
            pairing = pairing._replace(node=None)  # A challenge that is played again takes a new turn.
        pairing = pairing._replace(
            sides=played.sides, match_id=match.id, match_sides=order, verdict=None, batch_id=batch_id
        )
    pairings.save(ctx.db, pairing)
    return pairing


def _give_board_back(ctx: Context, match: Match) -> None:
    """Puts a restored match on the board that it lost while it was void, with its old turn.

    If that board now has another result or other players, it notes that for the preview instead.
    """
    former = None if pairings.of_match(ctx.db, match.id) else pairings.formerly_of(ctx.db, match.id)
    if former is None:
        return
    pairing, node = former
    state = load(ctx, pairing.event_id)
    order = state.match_sides(pairing, match.lineup.sides)
    # A board that was taken back can have a game here, if one change restores both of its matches.
    is_free = pairing.is_unplayed or (is_taken_back(pairing) and not pairing.game)
    if order is not None and is_free and pairing not in state.on_hold:
        pairings.save(ctx.db, pairing._replace(match_id=match.id, match_sides=order, node=node))
        return
    where = state.event.round_name(pairing.round)
    gone = tr("#{number} is no longer the game of {event_and_round}.", number=match.number, event_and_round=where)
    ctx.notes.put("lost board", match.id, " ".join([gone, tr("The match stays rated, as a friendly.")]))


def note_if_ended(ctx: Context, event: Event) -> None:
    if event.status == "ended":
        later = [
            tr("{event} keeps its entrants and any draw.", event=e.name)
            for e in events.cuts_of(ctx.db, event)
            if e.status == "running"
        ]
        ended = tr("{event} has ended, and its final table follows this.", event=event.name)
        ctx.notes.put("ended event", event.id, " ".join([ended, *later]))


def touch_podiums(ctx: Context, *event_ids: int | None) -> None:
    """Has podiums redrawn whose offer of a knock-out has been taken up, or holds again."""
    for event_id in filter(None, event_ids):
        ctx.touch("podium", event_id)


def follow_match(ctx: Context, old: Match | None, new: Match) -> None:
    """Updates the event whose game a changed match is, if there is one. A restored match gets its board back."""
    if old and new.stands and not old.stands:
        _give_board_back(ctx, new)
    if pairing := pairings.of_match(ctx.db, new.id):
        roster = last_roster(ctx, pairing.event_id)
        note_if_ended(ctx, roster.event)
        is_same_lineup = old and old.lineup.sides == new.lineup.sides
        # Undoing a link can leave a game under another record than its entrant's, and it stays their game.
        if not is_same_lineup or roster.match_sides(pairing, new.lineup.sides) is not None:
            link(ctx, roster, pairing, new, old)
        refresh_result(ctx, pairing)


def follow_undone_batch(ctx: Context, batch_id: int) -> None:
    """Takes back what an import or a sheet gave to events. An event that it made is called off, unless it went on."""
    for event_id in pairings.events_of_batch(ctx.db, ctx.server.id, batch_id):
        state = load(ctx, event_id)
        for pairing in state.pairings:
            if pairing.batch_id == batch_id and pairing.is_bye:
                pairings.remove(ctx.db, [pairing])
            elif pairing.batch_id == batch_id:
                pairings.save(ctx.db, pairing._replace(verdict=None, match_id=None, batch_id=None))
                ctx.touch("match", pairing.match_id or 0)
        has_games = any(pairing.game and pairing.batch_id != batch_id for pairing in state.pairings)
        if state.event.batch_id == batch_id and not has_games:
            call_off(ctx, state)
        refresh(ctx, event_id)


def call_off(ctx: Context, state: State) -> None:
    ladders.touch_those_with_a_series(ctx.db)
    pairings.remove(ctx.db, state.pairings)
    events.clear_placings(ctx.db, state.event.id)
    events.save(ctx.db, state.event._replace(status="called off", posted=0, series_id=None))
    series.remove_unused(ctx.db)
    touch_podiums(ctx, state.event.cut_from)
