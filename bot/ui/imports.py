"""What is particular to an import's replies: its questions, a club night's notice, and matching its guests."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from discord import ButtonStyle

from bot.figures import signed, whole
from bot.formats.files.questions import Hints, Question
from bot.language import tr, tr_count
from bot.services.core.changes import ChangeOutcome, Section
from bot.services.imports.account import Night
from bot.services.imports.importing import ImportResult
from bot.services.imports.typed import WhichEvent
from bot.services.organising.matching import MOST_SHOWN
from bot.storage.players import Player
from bot.ui import actions, tables
from bot.ui.cards import AMBER, GREEN, MOST_OPTIONS, RED, Button, Menu, Reply, card, footer_of
from bot.ui.outcomes import ChangeReplies, escaped
from bot.ui.text import bold, escape
from bot.words import and_more

MENU_ROWS = 4  # Of a message's five rows, the last holds the buttons.
QUESTIONS_A_SCREEN = MENU_ROWS - 1
MOST_GAMES_ANNOUNCED = 15


def menus(proposal_id: int, asked: Sequence[tuple[int, Question]], room: int) -> list[list[Menu]]:
    """A menu for each question, given with its index. A long one goes on in further menus while rows are free."""
    spare, rows = room - len(asked), []
    for index, question in asked:
        options = [(choice.label, number) for number, choice in enumerate(question.choices)]
        for start in range(0, len(options), MOST_OPTIONS)[: 1 + spare]:
            topic, spare = (tr("{topic}: more", topic=question.topic), spare - 1) if start else (question.topic, spare)
            action = actions.Answer(proposal_id, index, -1 - start)  # Each menu of a message needs its own id.
            rows.append([Menu(topic, action, options[start : start + MOST_OPTIONS], many=question.many)])
    return rows


def _repeats_menu(done: ImportResult, proposal_id: int) -> list[list[Menu]]:
    options = [(repeat.label, f"{repeat.row}:{repeat.match_number}") for repeat in done.repeats]
    return (
        [[Menu(tr("Count only some repeats"), actions.CountRows(proposal_id), options, many=True)]] if options else []
    )


def which_event(question: WhichEvent, opening: Callable[[int], actions.Action]) -> Reply:
    buttons = [Button(event.name[:40], opening(event.id), ButtonStyle.primary) for event in question.events[:24]]
    buttons.append(Button(tr("No event"), opening(0)))
    embed = card(tr("Which event is the sheet for?"), [tr("It opens holding that event's games.")], colour=AMBER)
    return Reply(embed, [buttons[start : start + 5] for start in range(0, len(buttons), 5)], private=True)


def _amending_buttons(done: ImportResult, proposal_id: int) -> list[Button]:
    buttons = []
    if done.has_repeats:
        buttons.append(Button(tr("Count the repeats too"), actions.KeepRepeats(proposal_id)))
    if done.is_sheet:
        buttons.append(Button(tr("Mend the sheet"), actions.MendSheet(proposal_id)))
    if done.hints != Hints():
        buttons.append(Button(tr("Start again"), actions.StartAgain(proposal_id)))
    return buttons


def _questions(done: ImportResult, proposal_id: int) -> Reply:
    shown = done.questions[:QUESTIONS_A_SCREEN]
    lines = ["\n".join(map(escape, question.text.splitlines())) + "\n" for question in shown]
    choices, offers = shown[0].choices, list(enumerate(done.offers, len(done.questions)))
    rows: list[Sequence[Button | Menu]]
    if len(shown) == 1 and 0 < len(choices) <= 3 and all(len(choice.label) <= 34 for choice in choices):
        buttons = [
            Button(c.label, actions.Answer(proposal_id, 0, n), ButtonStyle.primary) for n, c in enumerate(choices)
        ]
        rows = [buttons, *menus(proposal_id, offers, MENU_ROWS - 1)]
    else:
        rows = [*menus(proposal_id, [*enumerate(shown), *offers], MENU_ROWS)]
    rows.append([*_amending_buttons(done, proposal_id), Button(tr("Cancel"), actions.Discard(proposal_id))])
    if not choices:
        return Reply(card("", lines, colour=RED), rows, private=True)
    title = tr("A question") if len(shown) == 1 else tr("Some questions")
    return Reply(card(title, lines, footer=tr("Nothing has been saved."), colour=AMBER), rows, private=True)


def _club_night(night: Night, outcome: ChangeOutcome, organiser: str) -> Reply:
    lines = [bold(night.name)] if night.name else []
    lines += map(escape, night.games[:MOST_GAMES_ANNOUNCED])
    if len(night.games) > MOST_GAMES_ANNOUNCED:
        lines.append(and_more(len(night.games) - MOST_GAMES_ANNOUNCED))
    ladder = outcome.effects[-1].ladder
    moves = [
        (
            after - (night.own_starts.get(player, night.start) if before is None else before),
            after,
            outcome.names[player],
        )
        for player, before, after in outcome.effects[-1].moves
        if after is not None
    ]
    biggest = sorted(moves, key=lambda move: (-abs(round(move[0], 1)), -move[0]))[:4]
    movers = [
        f"{escape(name)} {signed(change)} → {whole(after)}" for change, after, name in sorted(biggest, reverse=True)
    ]
    news = escaped(outcome.result.news)
    footer = footer_of(night.day, ladder.name, tr("entered by {name}", name=organiser))
    if night.name:
        title = tr_count("Results: {count} game", "Results: {count} games", len(night.games))
    else:
        title = tr_count("Club night: {count} game", "Club night: {count} games", len(night.games))
    return Reply(card(title, lines, [(tr("Biggest movers"), movers), *news], footer=footer, colour=GREEN))


class ImportReplies(ChangeReplies):
    result: ImportResult

    def __init__(self, outcome: ChangeOutcome, *, has_look_alikes: bool) -> None:
        """`has_look_alikes` says whether Match players would list anyone."""
        super().__init__(outcome)
        self._has_look_alikes = has_look_alikes

    def preview(self, page: int = actions.ON_ITS_MESSAGE) -> Reply:
        if self.result.questions and self.outcome.proposal_id:
            return _questions(self.result, self.outcome.proposal_id)
        return super().preview(page)

    def reminders(self) -> Sequence[Section]:
        advice = tr("If some are members, press Match players, or import a list of names with a Discord id column.")
        return [*super().reminders(), (tr("The new guests"), [advice] if self._has_look_alikes else [])]

    def receipt_buttons(self) -> list[Button]:
        return [Button(tr("Match players"), actions.OpenMatching())] if self._has_look_alikes else []

    def announcement(self, organiser: str) -> Reply:
        if night := self.result.night:
            return replace(_club_night(night, self.outcome, organiser), rows=[self.event_buttons()])
        return super().announcement(organiser)

    def rating_sections(self) -> list[Section]:
        if not self.result.top:
            return super().rating_sections()
        # Newcomers are left out of the moves, since the list of guests and the top ten name them.
        top = [tables.row_line(row) for row in self.result.top]
        return [(tr("Top ten afterwards"), top), (tr("Who moves"), self.move_lines(with_newcomers=False))]

    def preview_rows(self, proposal_id: int, page: int) -> list[Sequence[Button | Menu]]:
        repeats = _repeats_menu(self.result, proposal_id)
        offers = menus(proposal_id, list(enumerate(self.result.offers)), MENU_ROWS - len(repeats))
        return [*offers, *repeats, *super().preview_rows(proposal_id, page)]

    def amending_buttons(self, proposal_id: int) -> list[Button]:
        return _amending_buttons(self.result, proposal_id)


def matching(found: list[tuple[Player, Player]], news: str = "") -> Reply:
    lines = [f"✅ {escape(news)}", ""] if news else []
    shown = found[:MOST_SHOWN]
    lines += [
        tr("The guest {guest} may be {member}", guest=bold(guest.name), member=bold(member.name))
        for guest, member in shown
    ]
    if not shown:
        lines.append(
            tr("No guest looks like a member whom I know. I know members once they have played or joined an event.")
        )
    lines += ["", tr("To link one now, use `/player link`; for many, import names with a Discord id column.")]
    options = [
        (tr("{guest} is {player}", guest=guest.name, player=member.name), f"{guest.id}:{member.id}")
        for guest, member in shown
    ]
    apart = [
        (tr("{guest} is not {player}", guest=guest.name, player=member.name), f"{guest.id}:{member.id}")
        for guest, member in shown
    ]
    rows = [
        [Menu(tr("Link these"), actions.MatchPlayers(True), options, many=True)],
        [Menu(tr("Keep these apart"), actions.MatchPlayers(False), apart, many=True)],
    ]
    footer = tr("More follow when these are settled.") if len(found) > MOST_SHOWN else ""
    return Reply(card(tr("Guests and members"), lines, footer=footer), rows if shown else [], private=True)
