"""Sentences about a match that several replies share."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.formats.lineups import describe
from bot.ladder.confirmation import disputers
from bot.ratings.figures import listed
from bot.ratings.games import Result
from bot.services.log import LogLine
from bot.services.matches.views import MatchView
from bot.storage.players import Player
from bot.ui import actions
from bot.ui.cards import Button
from bot.ui.text import bold, escape, relative_time

OWN_RESULTS: dict[Result, str] = {"win": "I won", "draw": "Draw", "loss": "I lost"}


def sentence(view: MatchView, room: int = 900) -> str:
    text = describe(view.match.lineup, view.name, view.match.score)
    return text if len(text) <= room else f"{text[:room]}…"


def corrected_sentence(view: MatchView) -> str:
    """What the player who disputes it says."""
    correction = view.match.correction
    if correction is None or correction.places is None:
        return "it was not played"
    return describe(correction.applied_to(view.match.lineup), view.name, correction.score)[:300]


def _people(view: MatchView, players: Sequence[int]) -> str:
    return escape(listed([view.name(player) for player in players], 6))


def status_line(view: MatchView) -> str:
    """Of an open report: how it stands, and who can do what."""
    match, turn = view.match, view.turn
    if match.correction:
        said = f"{_people(view, [match.lineup.players[match.correction.seat]])} says: {bold(corrected_sentence(view))}."
        if seconders := [match.lineup.players[seat] for seat in match.correction.seconded_by]:
            said += f" The same from {_people(view, seconders)}."
        if turn and turn.move == "accept":
            return f"{said} {_people(view, turn.players)} can accept that, or ask an organiser."
        if match.correction.is_rejected:
            return f"{said} They do not agree, so an organiser settles it in `/pending`."
        return f"{said} An organiser settles it in `/pending`."
    against = [player for player in disputers(match.lineup, match.agrees) if not view.players[player].forgotten]
    if against:
        return (
            f"Disputed by {_people(view, against)}, who can press Dispute to say what happened. "
            "Otherwise an organiser settles it in `/pending`."
        )
    if turn and turn.move == "confirm":
        line = f"Waiting for {_people(view, turn.players)}."
    else:
        line = "Waiting for an organiser, who confirms it here or in `/pending`."
    if match.is_held:
        cause = (
            "a player in it is suspended"
            if any(p.suspended_until for p in view.players.values())
            else "these players have met often today"
        )
        if turn and turn.move == "confirm":
            return f"{line} It needs an organiser too, because {cause}."
        return f"Waiting for an organiser, because {cause}."
    return f"{line} It counts by itself {relative_time(match.deadline)}." if match.deadline else line


def log_lines(entries: Sequence[LogLine]) -> list[str]:
    lines = []
    for entry in entries:
        reason = f" · “{escape(entry.reason)}”" if entry.reason else ""
        lines.append(f"{escape(entry.summary)}{reason}\n*{escape(entry.actor)} · {escape(entry.when)}*")
    return lines


def offer_line(member: Player, guest: Player) -> str:
    return f"Is {bold(member.name)} the guest {bold(guest.name)}? An organiser can link them."


def offer_buttons(member: Player, guest: Player, page: int = actions.ON_ITS_MESSAGE) -> list[Button]:
    return [
        Button(f"Link {guest.name[:24]}", actions.AcceptLink(member.id, guest.id, page), ButtonStyle.primary),
        Button("Not the same", actions.DeclineLink(member.id, guest.id, page)),
    ]
