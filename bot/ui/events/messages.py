"""An event's public messages: its card, its rounds and its podium."""

from dataclasses import replace
from itertools import groupby

from discord import ButtonStyle

from bot.figures import signed, whole
from bot.pairing.registry import named
from bot.services.core.changes import Section
from bot.services.events import cuts, documents
from bot.services.events.ending import Podium
from bot.services.events.pages import MOST_GAMES_OF_A_DRAW
from bot.services.events.state import State
from bot.services.events.steps import Step, next_step
from bot.services.events.views import PageView
from bot.services.events.wording import no_winner, podium_lines, tag_lines
from bot.storage.pairings import Pairing
from bot.ui import actions
from bot.ui.cards import BLUE, GREEN, GREY, Button, Reply, card, footer_of
from bot.ui.events.steps import attendance_lines, playing_buttons, step_line, step_rows
from bot.ui.events.wording import board_line, board_lines, describe, legend, short
from bot.ui.text import bold, escape
from bot.words import MEDALS, counted, listed

MOST_NAMED = 40
MOST_RESULTS_SHOWN = 4
MOST_POSITIONS, MOST_CHALLENGES = 25, 10


def _names(state: State, entrants: list[int], most: int = MOST_NAMED) -> str:
    return escape(listed([short(state, entrant) for entrant in entrants], most))


def _progress(state: State, step: Step) -> list[str]:
    event, left = state.event, len(state.undecided)
    if not event.posted or state.format.has_challenges:
        return [step_line(state, step), *attendance_lines(state, step)]
    stage = "" if state.format.is_drawn_whole else f"Round {event.posted}: "
    lines = [f"{stage}{counted(left, 'game')} to go." if left and step != "next round" else step_line(state, step)]
    lines += attendance_lines(state, step)
    if state.format.has_boxes or not state.format.ranks_by_points:
        return lines
    if leaders := state.format.leaders(state.snapshot):
        lines.append(f"Leading on {state.written(max(leaders.values()))}: {_names(state, list(leaders), 5)}")
    return lines


def _positions(state: State) -> list[Section]:
    """Returns a challenge ladder's places and its open challenges, which its card shows in place of the entrants."""
    placed = [line for lines in state.tables().values() for line in lines if line.is_placed]
    lines = []
    for line in placed[:MOST_POSITIONS]:
        paused = " (paused)" if state.entrants[line.entrant].is_away else ""
        lines.append(f"`{line.rank:\u00a0>2}` {escape(short(state, line.entrant))}{paused}")
    if len(placed) > MOST_POSITIONS:
        lines.append(f"*{len(placed) - MOST_POSITIONS} more are under **Table**.*")
    challenges = [board_line(state, pairing).partition(" ")[2] for pairing in state.undecided[-MOST_CHALLENGES:]]
    return [("Positions", lines), (counted(len(state.undecided), "open challenge"), challenges)]


def _counts_for(state: State) -> str | None:
    return f"counts for {state.series.name}" if state.series else None


def event_card(state: State) -> Reply:
    event = state.event
    lines = [] if event.name == describe(event) else [bold(event.name)]
    footer = footer_of(state.title, state.ladder.name, _counts_for(state))
    if event.status == "called off":
        return Reply(card(describe(event), [*lines, "It was called off."], footer=footer, colour=GREY))
    if event.status == "ended":
        winners = state.winners()
        lines.append(
            f"It has ended. {MEDALS[1]} {_names(state, winners, 5)}"
            if winners
            else f"It has ended with {no_winner(state)}."
        )
        return Reply(card(describe(event), lines, footer=footer, colour=GREY), [playing_buttons(state)])
    fields: list[Section] = [
        (counted(len(state.present), "entrant"), [_names(state, state.present) or "Nobody yet."]),
        ("Left", [_names(state, state.left, 10)] if state.left else []),
    ]
    step = next_step(state)
    fields = _positions(state) if step == "challenge" else fields
    embed = card(describe(event), lines + _progress(state, step), fields, footer=footer)
    return Reply(embed, step_rows(state, step, on_card=True, with_options=True))


def controls(state: State) -> Reply:
    """Returns a private copy of the event's card, for when its messages are far up the channel or in another."""
    return replace(event_card(state), rows=step_rows(state, next_step(state), with_options=True), private=True)


def _part_of_a_draw(games: list[Pairing]) -> list[Pairing]:
    """Returns what is shown of a long draw: its newest results, and the next games or else the last ones."""
    newest = sorted((game for game in games if game.game), key=lambda game: game.match_id or 0)[-MOST_RESULTS_SHOWN:]
    coming = [game for game in games if not game.ending and game not in newest]
    others = coming[: MOST_GAMES_OF_A_DRAW - len(newest)] if coming else games[-MOST_GAMES_OF_A_DRAW:]
    return sorted({*newest, *others}, key=lambda game: game.position)


def _draw_lines(state: State, games: list[Pairing]) -> list[str]:
    """Lists a whole draw by box or by round."""
    shown = _part_of_a_draw(games) if len(games) > MOST_GAMES_OF_A_DRAW else games

    def heading(game: Pairing) -> tuple[int, int]:
        box = state.box_of(game)
        return box, 0 if box else game.round

    lines = []
    for (box, number), group in groupby(sorted(shown, key=heading), heading):
        lines.append(f"**{state.box_title(box)}**" if box else f"**Round {number}**")
        lines += [board_line(state, game).partition(" ")[2] for game in group]
    rest = [f"*{len(games) - len(shown)} more are under **My game** and `/event show`.*"] if shown != games else []
    is_open = state.event.status == "running" and any(game.is_unplayed for game in games)
    return [*lines, *(["Play them in any order."] if is_open else []), *rest]


def round_page(view: PageView) -> Reply:
    state, shown = view.state, view.pairings
    title = f"Round {view.page.round}" if view.page.round else "The draw"
    lines, rows = [bold(state.event.name)], [playing_buttons(state)] if shown else []
    if not shown:
        lines.append("These pairings were taken back.")
    else:
        lines += _draw_lines(state, shown) if state.format.layout == "crosstable" else board_lines(state, shown)
    if view.is_newest and state.event.status == "running":
        step = next_step(state)
        lines, rows = [*lines, "", step_line(state, step), *attendance_lines(state, step)], step_rows(state, step)
    colour = (GREEN if all(pairing.ending for pairing in shown) else BLUE) if shown else GREY
    embed = card(title, lines, footer=legend(state, shown) if shown else "", colour=colour)
    # An absence, or a bracket's bye, is no reason to mention anyone.
    told = (p for p in shown if not p.is_bye or (state.format.ranks_by_points and p.verdict != state.format.absence))
    entrants = [entrant for pairing in told for entrant in pairing.entrants]
    return Reply(embed, rows, ping=state.accounts(e for e in entrants if state.entrants[e].is_present))


def podium(view: Podium) -> Reply:
    state = view.state
    lines = [bold(state.event.name)]
    if state.event.status != "ended":
        return Reply(card("Podium", [*lines, "The event was reopened."], colour=GREY))
    lines += podium_lines(state, lambda entrant: bold(short(state, entrant)))
    for tag, best in tag_lines(state, view.tags, lambda entrant: bold(short(state, entrant))):
        lines.append(f"{escape(tag)}: {best}")
    if view.gain:
        lines.append(f"Biggest gain: {bold(view.gain[0])} {signed(view.gain[1])}")
    if view.upset:
        gap, winner, loser = view.upset
        lines.append(
            f"Best upset: {bold(short(state, *winner))} beat {escape(short(state, *loser))}, rated {whole(gap)} higher"
        )
    footer = footer_of(
        describe(state.event),
        state.title,
        counted(len(state.entrants), "entrant"),
        state.ladder.name,
        _counts_for(state),
    )
    buttons = playing_buttons(state)
    if view.later:
        lines.append(f"It goes on in {listed([bold(later.name) for later in view.later])}.")
    has_a_final = len(state.boxes) > 1 or state.format.going_through(state.snapshot) > 1
    if state.format.leads_to and has_a_final and not cuts.bracket_among(view.later):
        buttons.insert(
            0, Button(named(state.format.leads_to).title, actions.PlayOn(state.event.id), ButtonStyle.success)
        )
    return Reply(
        card("Podium", lines, footer=footer, colour=GREEN),
        [buttons],
        picture=documents.for_a_phone(state),
    )
