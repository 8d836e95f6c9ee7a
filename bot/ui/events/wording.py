"""Lines about an event that several replies share."""

from functools import partial

from bot.language import tr, tr_count
from bot.pairing.boards import WRITTEN, Board
from bot.pairing.format import Format
from bot.render.document import half_points
from bot.services.events.roster import Roster
from bot.services.events.state import State
from bot.services.events.wording import bye_name, byes_by_name, score_of
from bot.storage.events import Event
from bot.storage.pairings import Pairing
from bot.ui.text import escape
from bot.words import capitalised, listed, ordinal, side_name, with_label

LONGEST_NAME = 32
MOST_BYES = 8


def short(roster: Roster, *side: int) -> str:
    """Returns the name of an entrant or of a side, cut to fit a phone's line."""
    return side_name(roster.names(*side), LONGEST_NAME)


def opponents(roster: Roster, board: Board, entrant: int) -> str:
    return listed([short(roster, *side) for side in board.opponents_of(entrant)])


def describe(event: Event) -> str:
    parts = [str(event.rules.title)]
    if event.rounds:
        parts.append(tr_count("{count} round", "{count} rounds", event.rounds))
    if event.best_of:
        parts.append(tr("best of {number}", number=event.best_of))
    return ", ".join(parts)


def entrant_count(number: int) -> str:
    return tr_count("{count} entrant", "{count} entrants", number)


def span(first: str, last: str) -> str:
    """Names one of several menus that share a long list of names."""
    return tr("{first} to {last}", context="names in alphabetical order", first=first[:20], last=last[:20])


def sheet_label(rules: Format) -> str:
    """Says what to type after each pre-filled line of an event's sheet."""
    if rules.has_tables:
        return tr("Add each one's place, or each one's points")
    if rules.needs_scores:
        return tr("Add a score, or +/- (forfeit)")
    return tr("Add 1-0, ½-½, 0-1, a score, or +/- (forfeit)")


def result(roster: Roster, pairing: Pairing) -> str:
    game = pairing.game
    if game and not pairing.ending:
        return "⏳" if game.status == "waiting" else "⚠️"
    return f"**{score_of(roster, pairing) or WRITTEN[pairing.ending]}**" if pairing.ending else "–"


def _sides_and_result(roster: Roster, pairing: Pairing) -> str:
    """Puts the result between two sides. More than two are listed, each with its place once that is confirmed."""
    sides = [escape(short(roster, *side)) for side in pairing.sides]
    if len(sides) == 2:
        return f"{sides[0]} {result(roster, pairing)} {sides[1]}"
    if places := pairing.as_board().places:
        return ", ".join(f"**{ordinal(place)}** {side}" for place, side in sorted(zip(places, sides, strict=True)))
    if pairing.is_unplayed:
        have_left = (not roster.entrants[side[0]].is_present for side in pairing.sides)
        return ", ".join(
            f"{side} ({tr('left', context='left the event')})" if has_left else side
            for side, has_left in zip(sides, have_left, strict=True)
        )
    return f"{', '.join(sides)} {result(roster, pairing)}"


def _bye_line(roster: Roster, pairing: Pairing) -> str:
    line = with_label(escape(short(roster, *pairing.entrants)), bye_name(roster, pairing.verdict))
    if pairing.verdict in roster.format.bye_names or not roster.format.ranks_by_points:
        return line
    return f"{line} ({half_points(roster.points_for(pairing.as_board(), pairing.entrants[0]))})"


def game_line(roster: Roster, pairing: Pairing, stage: str = "") -> str:
    """Returns who plays and how it ended, without the board's number."""
    if pairing.is_bye:
        return _bye_line(roster, pairing)
    line = _sides_and_result(roster, pairing)
    remarks = [tr("postponed") if pairing.is_postponed and pairing.is_unplayed else stage]
    if roster.format.follows_results and pairing.advanced and pairing.advanced != pairing.ending:
        remarks.append(tr("changed after the bracket went on"))
    return f"{line} · *{', '.join(filter(None, remarks))}*" if any(remarks) else line


def board_line(roster: Roster, pairing: Pairing, stage: str = "") -> str:
    line = game_line(roster, pairing, stage)
    return line if pairing.is_bye else f"`{pairing.round if roster.format.has_challenges else pairing.board}` {line}"


def board_lines(state: State, shown: list[Pairing]) -> list[str]:
    bracket = state.format.bracket(state.snapshot) if state.format.layout == "bracket" else None
    lines = [board_line(state, p, bracket.stage(p.node or 0) if bracket else "") for p in shown if not p.is_bye]
    if state.format.bye_names:  # A Keizer can have dozens of absences.
        named = byes_by_name(state, shown, partial(short, state))
        return lines + [with_label(capitalised(kind), escape(listed(who))) for kind, who in named.items()]
    byes = [pairing for pairing in shown if pairing.is_bye]
    lines += [board_line(state, pairing) for pairing in byes[:MOST_BYES]]
    if len(byes) > MOST_BYES:
        lines.append(tr_count("And {count} more bye.", "And {count} more byes.", len(byes) - MOST_BYES))
    return lines


def legend(state: State, shown: list[Pairing]) -> str:
    parts = [tr("{side} is named first", side=state.style.sides[0].label)] if state.shows_sides else []
    statuses = {pairing.game.status for pairing in shown if pairing.game}
    if "waiting" in statuses:
        parts.append("⏳ " + tr("to be confirmed"))
    if "disputed" in statuses:
        parts.append("⚠️ " + tr("disputed"))
    if any(pairing.is_forfeit for pairing in shown):
        parts.append(tr("F forfeit", context="F: forfeit"))
    return " · ".join(parts)
