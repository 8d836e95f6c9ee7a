"""An organiser's change: its preview, its receipt, and the public notice."""

from collections.abc import Mapping, Sequence

from discord import ButtonStyle

from bot.figures import fixed, signed, whole
from bot.language import tr, tr_count
from bot.services.core import log_wording
from bot.services.core.changes import ChangeOutcome, Section
from bot.services.core.log import LogLine
from bot.services.core.paging import Page
from bot.storage.cache import Effect, Move
from bot.ui import actions
from bot.ui.cards import AMBER, GREEN, Button, Menu, Reply, card, footer_of, pager
from bot.ui.matches.wording import log_lines
from bot.ui.text import bold, escape
from bot.words import and_more, listed

MOST_MOVES = 10
SLIGHT = 0.05  # A smaller change would be shown as 0.0, so it gets no line of its own.


def _size(move: Move) -> float:
    return -1 if move.before is None or move.after is None else abs(move.after - move.before)


def _is_slight(move: Move) -> bool:
    return 0 <= _size(move) < SLIGHT


def _move_line(move: Move, name: str) -> str:
    if move.after is None:
        return tr("{name} leaves the table", name=escape(name))
    if move.before is None:
        return tr("{name} joins at {rating}", name=escape(name), rating=whole(move.after))
    return f"{escape(name)} {whole(move.before)} → {whole(move.after)} ({signed(move.after - move.before)})"


def _further_moves(moves: Sequence[Move]) -> str:
    count, largest = len(moves), max(map(_size, moves))
    if largest < SLIGHT:
        return and_more(count)
    return tr_count(
        "and {count} more, by {points} or less",
        "and {count} more, by {points} or less",
        count,
        points=fixed(largest, 1),
    )


def _effect_lines(effect: Effect, names: Mapping[int, str], with_newcomers: bool) -> list[str]:
    moves = [move for move in effect.moves if move.before is not None or with_newcomers]
    moves.sort(key=lambda move: (move.after is not None, -_size(move), move.player))
    slight = [move for move in moves if _is_slight(move)]
    others = [move for move in moves if not _is_slight(move)]
    lines = [_move_line(move, names[move.player]) for move in others[:MOST_MOVES]]
    if rest := others[MOST_MOVES:]:
        lines.append(_further_moves([*rest, *slight]))
    elif slight:
        lines.append(
            tr_count(
                "{count} rating moves by under {points}",
                "{count} ratings move by under {points}",
                len(slight),
                points=fixed(0.1, 1),
            )
        )
    if effect.seasons:
        warning = tr("This changes the final table of {seasons}.", seasons=escape(listed(effect.seasons)))
        lines.append(f"⚠️ {warning}")
    return lines


def escaped(sections: Sequence[Section]) -> list[Section]:
    return [(heading, [escape(line) for line in lines]) for heading, lines in sections]


class ChangeReplies:
    """The three replies to a change. A feature that has more to show extends it, as `ImportReplies` does."""

    def __init__(self, outcome: ChangeOutcome) -> None:
        self.outcome, self.result = outcome, outcome.result

    def preview(self, page: int = actions.ON_ITS_MESSAGE) -> Reply:
        """`page` is that of /pending, to go back to."""
        fields = [*escaped([*self.result.notes, *self.result.news]), *self.rating_sections()]
        embed = card(tr("Preview"), self._opening(), fields, footer=tr("Nothing has been saved."), colour=AMBER)
        proposal_id = self.outcome.proposal_id
        return Reply(embed, self.preview_rows(proposal_id, page) if proposal_id else [], private=True)

    def receipt(self) -> Reply:
        """Tells the organiser that the change is saved. It leaves the summary to a public notice, if one follows."""
        notes = [*self.result.notes, *self.reminders()]
        lines = [tr("It is saved.")] if self.result.is_public else self._opening()
        return Reply(card(tr("Done"), lines, escaped(notes), colour=GREEN), [self.receipt_buttons()], private=True)

    def announcement(self, organiser: str) -> Reply:
        moved = sum(move.after is not None for effect in self.outcome.effects for move in effect.moves)
        changed = tr_count("{count} rating changed", "{count} ratings changed", moved) if moved else None
        footer = footer_of(tr("By {name}", name=organiser), changed)
        embed = card(tr("Change made"), self._opening(), escaped(self.result.news), footer=footer, colour=GREEN)
        return Reply(embed, [self.event_buttons()])

    def event_buttons(self) -> list[Button]:
        """Returns Next step for a notice about a running event, since the notice pushes the event's buttons up."""
        return [Button(tr("Next step"), actions.RunEvent(self.result.event_id))] if self.result.event_id else []

    def rating_sections(self) -> list[Section]:
        moves = self.move_lines(with_newcomers=True)
        return [(tr("Who moves"), moves or ([tr("No rating changes.")] if self.outcome.effects else []))]

    def preview_rows(self, proposal_id: int, page: int) -> list[Sequence[Button | Menu]]:
        apply = Button(tr("Apply"), actions.Apply(proposal_id, page), ButtonStyle.success)
        cancel = Button(tr("Cancel"), actions.Discard(proposal_id, page))
        return [[*([] if self.result.is_empty else [apply]), *self.amending_buttons(proposal_id), cancel]]

    def amending_buttons(self, proposal_id: int) -> list[Button]:
        return []

    def reminders(self) -> Sequence[Section]:
        return self.result.reminders

    def receipt_buttons(self) -> list[Button]:
        return []

    def move_lines(self, *, with_newcomers: bool) -> list[str]:
        lines = []
        for effect in self.outcome.effects:
            own = _effect_lines(effect, self.outcome.names, with_newcomers)
            lines += [bold(effect.ladder.name), *own] if own and len(self.outcome.effects) > 1 else own
        return lines

    def _opening(self) -> list[str]:
        lines = [escape(self.outcome.summary)]
        if self.result.reason:
            reason = log_wording.reason(self.result.log_entry.kind, self.result.reason)
            lines.append(tr("Reason: {reason}", reason=escape(reason)))
        return lines


def erased(is_wiped: bool) -> Reply:
    lines = [tr("The name and the Discord id are gone from this server's ladder.")]
    if not is_wiped:
        lines.append(tr("The host's disk still holds a copy, since the bot is busy. It is wiped within minutes."))
    return Reply(card(tr("Erased"), lines, colour=GREEN), private=True)


def log_page(page: Page, entries: list[LogLine]) -> Reply:
    lines = [f"{entry}\n" for entry in log_lines(entries)] or [tr("No organiser has changed anything yet.")]
    return Reply(
        card(tr("Who changed what"), lines, footer=footer_of(page=page)), [pager(page, actions.TurnLog)], private=True
    )
