"""An organiser's change: its preview, its receipt, and the public notice."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.figures import fixed, signed, whole
from bot.services.core.changes import ChangeOutcome, Section
from bot.services.core.log import LogLine
from bot.services.core.paging import Page
from bot.services.imports.importing import ImportResult
from bot.storage.cache import Effect, Move
from bot.storage.standings import Row
from bot.ui import actions, imports, tables
from bot.ui.cards import AMBER, GREEN, Button, Reply, card, footer_of, pager
from bot.ui.matches.wording import log_lines
from bot.ui.text import bold, escape
from bot.words import counted, listed

MOST_MOVES = 10


def _size(move: Move) -> float:
    return -1 if move.before is None or move.after is None else abs(move.after - move.before)


def _move_line(move: Move, name: str) -> str:
    if move.after is None:
        return f"{escape(name)} leaves the table"
    if move.before is None:
        return f"{escape(name)} joins at {whole(move.after)}"
    change = move.after - move.before
    amount = signed(change) if abs(change) >= 0.05 else "under 0.1"
    return f"{escape(name)} {whole(move.before)} → {whole(move.after)} ({amount})"


def _top(outcome: ChangeOutcome) -> Sequence[Row]:
    return outcome.result.top if isinstance(outcome.result, ImportResult) else ()


def _effect_lines(effect: Effect, outcome: ChangeOutcome) -> list[str]:
    # An import's newcomers are in its list of guests and its top ten.
    moves = [move for move in effect.moves if move.before is not None or not _top(outcome)]
    moves.sort(key=lambda move: (move.after is not None, -_size(move), move.player))
    lines = [_move_line(move, outcome.names[move.player]) for move in moves[:MOST_MOVES]]
    if rest := moves[MOST_MOVES:]:
        largest = max(map(_size, rest))
        lines.append(f"and {len(rest)} more" + (f", by {fixed(largest, 1)} or less" if largest >= 0.05 else ""))
    if effect.seasons:
        lines.append(f"⚠️ This changes the final table of {escape(listed(effect.seasons))}.")
    return [bold(effect.ladder.name), *lines] if lines and len(outcome.effects) > 1 else lines


def _escaped(sections: list[Section]) -> list[Section]:
    return [(heading, [escape(line) for line in lines]) for heading, lines in sections]


def _opening(outcome: ChangeOutcome) -> list[str]:
    return [escape(outcome.summary), *([f"Reason: {escape(outcome.result.reason)}"] if outcome.result.reason else [])]


def preview(outcome: ChangeOutcome, page: int = actions.ON_ITS_MESSAGE) -> Reply:
    """`page` is that of /pending, to go back to."""
    done = outcome.result
    if isinstance(done, ImportResult) and done.questions and outcome.proposal_id:
        return imports.questions(done, outcome.proposal_id)
    moves = [line for effect in outcome.effects for line in _effect_lines(effect, outcome)]
    if outcome.effects and not (moves or _top(outcome)):
        moves = ["No rating changes."]
    fields = [
        *_escaped([*done.notes, *done.news]),
        ("Top ten afterwards", [tables.row_line(row) for row in _top(outcome)]),
        ("Who moves", moves),
    ]
    buttons, menus = [], []
    if outcome.proposal_id:
        if not done.is_empty:
            buttons.append(Button("Apply", actions.Apply(outcome.proposal_id, page), ButtonStyle.success))
        if isinstance(done, ImportResult):
            buttons += imports.amending_buttons(done, outcome.proposal_id)
            repeats = imports.repeats_menu(done, outcome.proposal_id)
            menus = imports.menus(outcome.proposal_id, list(enumerate(done.offers)), imports.MENU_ROWS - len(repeats))
            menus += repeats
        buttons.append(Button("Cancel", actions.Discard(outcome.proposal_id, page)))
    embed = card("Preview", _opening(outcome), fields, footer="Nothing has been saved.", colour=AMBER)
    return Reply(embed, [*menus, buttons], private=True)


def erased(is_wiped: bool) -> Reply:
    lines = ["The name and the Discord id are gone from this server's ladder."]
    if not is_wiped:
        lines.append("The host's disk still holds a copy, since the bot is busy. It is wiped within minutes.")
    return Reply(card("Erased", lines, colour=GREEN), private=True)


def receipt(outcome: ChangeOutcome) -> Reply:
    """Replaces the preview."""
    done = outcome.result
    notes, buttons = list(done.notes), []
    if isinstance(done, ImportResult) and done.has_guests:
        notes.append(("The new guests", [imports.LINKING_ADVICE]))
        buttons.append(Button("Match players", actions.OpenMatching()))
    return Reply(card("Done", _opening(outcome), _escaped(notes), colour=GREEN), [buttons], private=True)


def announcement(outcome: ChangeOutcome, organiser: str) -> Reply:
    if isinstance(outcome.result, ImportResult) and outcome.result.night:
        return imports.club_night(outcome.result.night, outcome, organiser)
    moved = sum(move.after is not None for effect in outcome.effects for move in effect.moves)
    footer = footer_of(f"By {organiser}", f"{counted(moved, 'rating')} changed" if moved else None)
    return Reply(
        card("Change made", _opening(outcome), _escaped(list(outcome.result.news)), footer=footer, colour=GREEN)
    )


def log_page(page: Page, entries: list[LogLine]) -> Reply:
    lines = [f"{entry}\n" for entry in log_lines(entries)] or ["No organiser has changed anything yet."]
    return Reply(
        card("Who changed what", lines, footer=footer_of(page=page)), [pager(page, actions.TurnLog)], private=True
    )
