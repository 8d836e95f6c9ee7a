"""An event's table, any one round, and the list of events."""

from dataclasses import replace
from functools import partial

from bot.figures import fixed, plain
from bot.language import tr
from bot.pairing.table import Line
from bot.render.document import half_points, shown
from bot.services.core.paging import Page
from bot.services.events import documents
from bot.services.events.state import State
from bot.services.events.views import Listed, RoundView, TableView
from bot.services.events.wording import tiebreak_name
from bot.ui import actions
from bot.ui.cards import Button, Menu, Reply, card, footer_of, pager
from bot.ui.events.wording import board_lines, describe, entrant_count, legend, short
from bot.ui.text import bold, escape
from bot.words import MEDALS, date_name, listed

MOST_GAMES_BESIDE_A_TABLE = 10


def _marks(view: TableView) -> dict[int, str]:
    """Returns what stands after each name: why it ranks last, or in a final table, where it goes."""
    state, is_ended = view.state, view.state.event.status == "ended"
    tables = (lines for lines in view.tables.values() if is_ended or lines[0].is_placed)
    reasons = {line.entrant: tr("no games") for lines in tables for line in lines if not line.is_placed}
    reasons |= {line.entrant: tr("still in") for line in view.lines if state.is_still_in(line)}
    reasons |= {entrant.id: tr("paused") for entrant in state.entrants.values() if entrant.is_away}
    reasons |= {e: tr("a game postponed") for game in state.undecided if game.is_postponed for e in game.entrants}
    reasons |= dict.fromkeys(state.left, tr("left", context="left the event"))
    marks = {entrant: f" ({reason})" for entrant, reason in reasons.items()}
    for box in state.honours().values() if is_ended else ():
        for entrant, arrow in ((box.up, "▲"), (box.down, "▼"), *((entrant, "▲") for entrant in box.through)):
            if entrant:
                marks[entrant] = f"{marks.get(entrant, '')} {arrow}"
    return marks


def _figures(state: State, line: Line) -> list[str]:
    """Returns a line's tie-breaks. Ratios apply only among those who are level, so most lines have none to show."""
    figures = zip(state.event.tiebreaks, line.figures, strict=True)
    values = {name: figure.value for name, figure in figures if name in state.shown_tiebreaks}
    if None in values.values() and not any(
        value or (value == 0 and name != "direct") for name, value in values.items()
    ):
        return []
    texts = [shown(value, documents.figure_kind(name)) for name, value in values.items()]
    return [text or "–" for index, text in enumerate(texts) if any(texts[index:])]


def table(view: TableView) -> Reply:
    state, event = view.state, view.state.event
    lines, box, marks = [bold(event.name) + (f" · {escape(view.tag.name)}" if view.tag else "")], 0, _marks(view)
    written = partial(fixed, places=1) if state.format.shows_tenths else half_points
    width = max([4, *(len(written(line.points)) for line in view.lines)])
    for line in view.lines:
        entrant = state.entrants[line.entrant]
        if entrant.box != box:
            box = entrant.box
            lines.append(f"**{state.box_title(box)}**")
        scored = f" {written(line.points):>{width}}" if state.format.ranks_by_points else ""
        rank = "–" if state.is_still_in(line) else line.rank
        figures = f"{rank:>2}{scored}".replace(" ", "\u00a0")
        row = f"`{figures}` {escape(short(state, line.entrant))}{marks.get(line.entrant, '')}"
        parts = (value for value, part in zip(line.parts, state.format.parts, strict=True) if part.is_in_chat)
        details = " / ".join([*map(plain, parts), *_figures(state, line)])
        lines.append(f"{row} · {details}" if details else row)
    tiebreaks = " / ".join(tiebreak_name(state, name) for name in state.shown_tiebreaks)
    if not view.lines:
        return Reply(card(tr("Table", context="standings"), [*lines, tr("No round has been posted yet.")]))
    options = [(short(state, line.entrant), line.entrant) for line in view.lines]
    buttons = [
        *pager(view.page, partial(actions.ShowTable, event.id, tag_id=view.tag.id if view.tag else 0)),
        Button(tr("Games"), actions.ShowRound(event.id, 0, 1)),
    ]
    title = tr("Final table") if event.status == "ended" else tr("Table", context="standings")
    embed = card(title, lines, footer=footer_of(str(state.format.caption), tiebreaks, page=view.page))
    if state.series:
        buttons.append(Button(tr("Series"), actions.ShowSeries(state.series.id)))
    whose = tr("Whose games and tie-breaks?") if event.tiebreaks else tr("Whose games, and how they add up?")
    return Reply(embed, [[Menu(whose, actions.ExplainRank(event.id), options)], buttons])


def overview(view: TableView) -> Reply:
    """The table, with the newest round below it."""
    state, reply = view.state, table(view)
    name, games, rows = state.round_title(state.current_round), state.of_round(state.current_round), reply.rows
    if state.format.has_challenges:  # It posts no rounds, so its card may be far up the channel.
        name, games = tr("Open challenges"), state.undecided
        if state.event.status == "running":
            more = Button(tr("Join, pause or leave"), actions.RunEvent(state.event.id))
            rows = [*rows, [Button(tr("Challenge"), actions.ShowReach(state.event.id)), more]]
    if 0 < len(games) <= MOST_GAMES_BESIDE_A_TABLE and not view.tag:
        reply.embed.add_field(name=name, value="\n".join(board_lines(state, games))[:1024], inline=False)
    return replace(reply, rows=rows, picture=documents.for_a_phone(state, view.tables, view.tag))


def one_round(view: RoundView) -> Reply:
    state, event = view.state, view.state.event
    footer = footer_of(legend(state, view.pairings), page=view.page)
    title = tr("Challenges, the newest first") if state.format.has_challenges else state.round_title(view.number)
    embed = card(title, [bold(event.name), *board_lines(state, view.pairings)], footer=footer)
    rounds = [
        Button(state.round_title(number), actions.ShowRound(event.id, number, 0))
        for number in (view.number - 1, view.number + 1)
        if 1 <= number <= event.posted and not state.format.has_challenges
    ]
    rounds.append(Button(tr("Table", context="standings"), actions.ShowTable(event.id, 1)))
    if event.status == "running":
        rounds.append(Button(tr("My game"), actions.MyGame(event.id)))
    return Reply(embed, [pager(view.page, partial(actions.ShowRound, event.id, view.number)), rounds])


def listing(page: Page, found: list[Listed]) -> Reply:
    lines = []
    for event, entrants, winners, otherwise in found:
        outcome = f"{MEDALS[1]} {escape(listed(winners, 3)[:150])}" if winners else otherwise
        details = f"{describe(event)} · {entrant_count(entrants)} · {date_name(event.started)}"
        lines.append(f"{bold(event.name)} · {outcome}\n*{details}*")
    lines = lines or [tr("There is none yet. An organiser starts one with `/event create`.")]
    return Reply(card(tr("Events"), lines, footer=footer_of(page=page)), [pager(page, actions.TurnEvents)])
