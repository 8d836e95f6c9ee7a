"""Works out who must act next on an open report."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from bot.ladder import confirmation
from bot.storage.ladders import Ladder
from bot.storage.matches import Match
from bot.storage.players import Player


class Turn(NamedTuple):
    """The next step: the `players` confirm the report or accept a correction, or the organisers settle it."""

    move: Literal["confirm", "accept", "settle"]
    players: tuple[int, ...] = ()


def calls(match: Match, turn: Turn | None) -> set[str]:
    """Returns a key for each thing that the turn asks of someone. Each begins with a player's id or with "settle".

    The keys are stored with the match once those people have been told, so that nobody is told twice.
    """
    if turn is None:
        return set()
    if turn.move == "accept" and match.correction:
        return {f"{player} accept {match.correction.seat}" for player in turn.players}
    if turn.move == "confirm":
        return {f"{player} confirm again" if match.first_form else f"{player} confirm" for player in turn.players}
    return {"settle dispute" if match.status == "disputed" else "settle"}


def awaited(match: Match, ladder: Ladder) -> list[int]:
    return confirmation.awaited(match.lineup, match.agrees, one_side_is_enough=ladder.confirmation == "anyone")


def may_accept(match: Match) -> list[int]:
    """Returns who may accept the correction: the reporter's side, or the reporter alone if a partner made it."""
    if match.correction is None or match.reporter not in match.lineup.players:
        return []
    side = match.lineup.sides[match.lineup.side_of(match.reporter) or 0]
    return [match.reporter] if match.lineup.players[match.correction.seat] in side and match.reporter else side


def turn_of(match: Match, ladder: Ladder, known: Mapping[int, Player]) -> Turn | None:
    """Returns the next step, or None if the match is settled or only waits for its time to count by itself."""
    if not match.is_open:
        return None
    if match.status == "waiting":
        members = tuple(player for player in awaited(match, ladder) if known[player].can_answer)
        if members:
            return Turn("confirm", members)
        return None if match.deadline else Turn("settle")
    members = tuple(player for player in may_accept(match) if known[player].can_answer)
    if members and match.correction and not match.correction.is_for_organisers:
        return Turn("accept", members)
    return Turn("settle")
