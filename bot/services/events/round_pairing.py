"""Checking that an event can go on, and asking its format for the next round or the draw."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from bot.errors import Refusal
from bot.language import tr, tr_count
from bot.pairing.boards import MOST_GAMES, Board, NoLegalPairing
from bot.pairing.snapshot import Entrant, NextRound, Snapshot
from bot.services.core import costs
from bot.services.core.context import Context
from bot.services.events import attendance, cuts, leavers
from bot.services.events.history import history, strengths
from bot.services.events.state import State
from bot.storage.pairings import Pairing

Way = Literal["rematches", "end", "end anyway", "postpone", "attendance"]


class Impasse(Refusal):
    """A refusal with ways out, which are offered as buttons."""

    def __init__(self, text: str, event_id: int, *ways: Way) -> None:
        super().__init__(text)
        self.event_id, self.ways = event_id, ways

    def __reduce__(self) -> tuple[object, ...]:
        """Lets it be pickled, since a worker may raise it."""
        return Impasse, (str(self), self.event_id, *self.ways)


class PairedRound(NamedTuple):
    entrants: list[Entrant]  # In the order of their seeds, each with their box.
    boards: list[Board]


def basis(state: State) -> str:
    """Returns a digest of what a round is paired from, so that Apply can tell if its preview is out of date.

    It leaves the results out where the format does not wait for them, since they keep arriving.
    """
    waits = state.format.waits_for_results
    known = [(pairing.id, pairing.sides, pairing.ending if waits else None) for pairing in state.pairings]
    expected = [entrant for entrant in state.present if attendance.is_expected(state, entrant)]
    event, by_hand = state.event, [entrant.hand_seed for entrant in state.entrants.values()]
    options = event.top_value, event.points, event.box_size, event.courts, event.table_size
    seeding = event.seeding, event.seeded_from, by_hand
    return hashlib.sha256(repr((event.posted, options, seeding, state.present, expected, known)).encode()).hexdigest()


def still_playing(state: State, *, with_postponed: bool = False) -> list[Pairing]:
    """Returns the unplayed games, except those of leavers, which become forfeits."""
    forfeited = {pairing.id for pairing in leavers.forfeits(state)}
    return [p for p in state.unplayed if p.id not in forfeited and (with_postponed or p.is_due)]


def check_all_decided(state: State, doing: Literal["go on", "end"], *, may_skip_unplayed: bool = False) -> None:
    """Refuses while any game lacks a confirmed result. A postponed game holds up only the end."""
    reported = [p for p in state.undecided if p.game and (doing == "end" or not p.is_postponed)]
    unplayed = [] if may_skip_unplayed else still_playing(state, with_postponed=doing == "end")
    causes = []
    if reported:
        causes.append(tr("These wait in /pending: {games}.", games=state.labels(reported)))
    if unplayed:
        command = "/event places" if state.format.has_tables else "/event result"
        causes.append(
            tr(
                "These have no result: {games}. Press Enter results, or use {command}.",
                games=state.labels(unplayed),
                command=command,
            )
        )
    if causes:
        name = state.event.name
        opening = (
            tr("{event} cannot end yet.", event=name) if doing == "end" else tr("{event} cannot go on yet.", event=name)
        )
        text = " ".join([opening, *causes])
        raise (
            Refusal(text) if reported else Impasse(text, state.event.id, "end anyway" if doing == "end" else "postpone")
        )


def _check_can_go_on(state: State) -> None:
    event = state.event
    if event.posted >= event.last_round:
        if event.rounds:
            text = tr_count(
                "{event} has had its {count} round.",
                "{event} has had its {count} rounds.",
                event.posted,
                event=event.name,
            )
        else:
            text = tr(
                "{event} has had its {most} rounds, which is the most that an event holds.",
                event=event.name,
                most=event.posted,
            )
        raise Impasse(text, event.id, "end")
    if state.format.waits_for_results:
        check_all_decided(state, "go on")
    if len(state.present) < (fewest := state.format.fewest_entrants) and not event.check_in:
        if fewest == 2:
            raise Refusal(
                tr("{event} needs two entrants. Members press Join; you can /event add anyone.", event=event.name)
            )
        raise Refusal(
            tr(
                "{event} needs {fewest} entrants. Members press Join; you can /event add anyone.",
                event=event.name,
                fewest=fewest,
            )
        )


def _check_enough_are_here(state: State) -> None:
    event, planned = state.event, state.of_round(state.event.posted + 1)
    sitting_out = {pairing.entrants[0] for pairing in planned if pairing.is_bye and event.check_in}
    here = [e for e in state.present if attendance.is_expected(state, e) and e not in sitting_out]
    if len(here) < state.format.fewest_entrants and all(pairing.is_bye for pairing in planned):
        text = tr(
            "Too few are here for {round}: {here} of {entrants}.",
            round=event.round_name(event.posted + 1),
            here=len(here),
            entrants=len(state.present),
        )
        if event.check_in:
            raise Impasse(" ".join([text, tr("Players press I'm here, or you tick them.")]), event.id, "attendance")
        raise Refusal(" ".join([text, tr("/event here brings back whoever is away.")]))


def _in_the_draw(state: State) -> Snapshot:
    """Returns the event without those who miss its whole draw. Whoever has a result from before an undo stays."""
    if not state.format.is_drawn_whole or state.format.has_challenges:
        return state.snapshot
    kept = {entrant for pairing in state.pairings for entrant in pairing.entrants}
    drawn = {e: entrant for e, entrant in state.entrants.items() if e in kept or attendance.is_expected(state, e)}
    return replace(state.snapshot, entrants=drawn)


def _needing_a_board(state: State, seeded: Sequence[Entrant]) -> list[int]:
    """Returns those who are here, are not still playing, and have no bye or game planned for the next round."""
    if state.format.is_drawn_whole:  # Results that an undo kept go back onto the boards of the new draw.
        return [entrant.id for entrant in seeded if entrant.is_present]
    planned, playing = state.of_round(state.event.posted + 1), still_playing(state)
    busy = {entrant for pairing in playing for entrant in pairing.entrants}
    taken = busy.union(*(pairing.entrants for pairing in planned))
    free = [entrant.id for entrant in seeded if entrant.id not in taken and attendance.is_expected(state, entrant.id)]
    planned_games = [pairing for pairing in planned if not pairing.is_bye]
    has_no_game = len(free) < 2 and not planned_games
    if playing and (has_no_game or any(not busy.isdisjoint(game.entrants) for game in planned_games)):
        raise Refusal(
            tr("Too few are free for another round. These have no result yet: {games}.", games=state.labels(playing))
        )
    return free


def _as_it_will_be(state: State, seeded: Sequence[Entrant]) -> Snapshot:
    """Returns the event with its new seeds, and with the leavers' forfeits that posting the round will confirm."""
    forfeits = {pairing.id: pairing.as_board() for pairing in leavers.forfeits(state)}
    boards = [forfeits.get(board.id, board).as_paired_on() for board in state.snapshot_with_margins().boards]
    return replace(state.snapshot, entrants={entrant.id: entrant for entrant in seeded}, boards=boards)


def _check_boards(state: State, wanted: NextRound, boards: Sequence[Board]) -> None:
    """Stops a format's fault from being posted: an entrant on two boards of a round, or one who is left out of it."""
    counts = Counter((board.round, entrant) for board in boards for entrant in board.entrants)
    twice = [entrant for (_, entrant), count in counts.items() if count > 1]
    must_pair_all = not (state.format.is_drawn_whole or still_playing(state))
    dropped = [e for e in wanted.entrants if must_pair_all and (wanted.number, e) not in counts]
    if twice or dropped:
        raise RuntimeError(f"The format {state.format.key} paired the entrants {twice} twice, and left out {dropped}")


def seeds(ctx: Context, state: State, drawn: Snapshot) -> list[Entrant]:
    """Returns the entrants who are `drawn` in the order of their seeds, each with their box."""
    return state.format.seed(replace(drawn, earlier_places=cuts.earlier_places(ctx, state)), strengths(ctx, state))


def pair(ctx: Context, state: State, *, allows_rematches: bool) -> PairedRound:
    """Pairs the next round, or makes the whole draw. It saves nothing."""
    event, rules, entrants = state.event, state.format, list(state.entrants.values())
    if event.posted and rules.is_drawn_whole:
        return PairedRound(entrants, [])
    _check_can_go_on(state)
    _check_enough_are_here(state)
    ratings = strengths(ctx, state)
    seeded = entrants if event.posted else seeds(ctx, state, _in_the_draw(state))
    wanted = NextRound(
        event.posted + 1, _needing_a_board(state, seeded), ratings, history(ctx, state), allows_rematches
    )
    if not rules.is_drawn_whole:
        ctx.expect(costs.of_pairing(len(wanted.entrants)))
    ctx.caller.progress(tr("Pairing", context="progress: a round is being paired"))
    try:
        boards = rules.pair(_as_it_will_be(state, seeded), wanted)
    except NoLegalPairing as cause:
        ways_out = tr("Allow rematches, end the event, or set pairings by hand with /event pair.")
        raise Impasse(f"{cause} {ways_out}", event.id, "rematches", "end") from None
    _check_boards(state, wanted, boards)
    if len(boards) > MOST_GAMES:
        raise Refusal(
            tr("That would be over {most} games. Create it again with smaller boxes or fewer rounds.", most=MOST_GAMES)
        )
    return PairedRound(seeded, boards)
