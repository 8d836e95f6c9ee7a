"""Whose move it is on an open report."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from bot.ladder import confirmation
from bot.storage.ladders import Ladder
from bot.storage.matches import Match
from bot.storage.players import Player


class Turn(NamedTuple):
    """To `confirm` the report, to `accept` a correction, or for the organisers to `settle` it."""

    move: Literal["confirm", "accept", "settle"]
    players: tuple[int, ...] = ()


def calls(match: Match, turn: Turn | None) -> set[str]:
    """What a turn asks of whom. Each begins with a player's id or with "settle", and is stored once it is told."""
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
    """The reporter and their partners, or the reporter alone if it is a partner who corrects them."""
    if match.correction is None or match.reporter not in match.lineup.players:
        return []
    side = match.lineup.sides[match.lineup.side_of(match.reporter) or 0]
    return [match.reporter] if match.lineup.players[match.correction.seat] in side and match.reporter else side


def turn_of(match: Match, ladder: Ladder, known: Mapping[int, Player]) -> Turn | None:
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
