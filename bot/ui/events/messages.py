"""An event's public messages: its card, its rounds and its podium."""

from itertools import groupby

from discord import ButtonStyle

from bot.figures import signed, whole
from bot.render.document import half_points
from bot.services.events import documents
from bot.services.events.ending import Podium
from bot.services.events.state import State
from bot.services.events.views import PageView
from bot.services.events.wording import podium_lines
from bot.storage.pairings import Pairing
from bot.ui import actions
from bot.ui.cards import BLUE, GREEN, GREY, Button, Reply, card, footer_of
from bot.ui.events.wording import board_line, board_lines, describe, legend, short
from bot.ui.text import bold, escape
from bot.words import MEDALS, counted, listed

MOST_NAMED = 40
MOST_GAMES_SHOWN = 24


def _names(state: State, entrants: list[int], most: int = MOST_NAMED) -> str:
    return escape(listed([short(state, entrant) for entrant in entrants], most))


def _playing_buttons(state: State) -> list[Button]:
    table = Button("Table", actions.ShowTable(state.event.id))
    if state.event.status != "running":
        return [table]
    return [Button("My game", actions.MyGame(state.event.id), ButtonStyle.primary), table]


def _progress(state: State) -> list[str]:
    event, left = state.event, sum(not pairing.ending for pairing in state.posted)
    if not event.posted:
        return ["Press **Join** to play."]
    stage = "" if state.format.is_drawn_whole else f"Round {event.posted}: "
    lines = [f"{stage}{counted(left, 'game')} to go." if left else f"{stage}every game has its result."]
    if state.format.has_boxes or not state.format.ranks_by_points:
        return lines
    placed = state.format.turned_up(state.boards)
    scored = {entrant: total for entrant, total in state.totals().items() if entrant in placed}
    if best := max(scored.values(), default=0):
        lines.append(f"Leading on {half_points(best)}: {_names(state, [e for e in scored if scored[e] == best], 5)}")
    return lines


def event_card(state: State) -> Reply:
    event = state.event
    lines, footer = [] if event.name == describe(event) else [bold(event.name)], state.ladder.name
    if event.status == "called off":
        return Reply(card(describe(event), [*lines, "It was called off."], footer=footer, colour=GREY))
    if event.status == "ended":
        winners = state.winners()
        lines.append(
            f"It has ended. {MEDALS[1]} {_names(state, winners, 5)}" if winners else "It has ended with no winner."
        )
        return Reply(card(describe(event), lines, footer=footer, colour=GREY), [_playing_buttons(state)])
    fields = [
        (counted(len(state.present), "entrant"), [_names(state, state.present) or "Nobody yet."]),
        ("Left", [_names(state, state.left, 10)] if state.left else []),
    ]
    entering = [Button("Join", actions.Join(event.id), ButtonStyle.success), Button("Leave", actions.Leave(event.id))]
    organising = [Button("Add guests", actions.PickGuests(event.id))]
    if not (state.format.is_drawn_whole and event.posted):
        organising.append(Button("Next round" if event.posted else "Start", actions.NextRound(event.id)))
    rows = [entering + _playing_buttons(state) if event.posted else entering, organising]
    return Reply(card(describe(event), lines + _progress(state), fields, footer=footer), rows)


def _draw_lines(state: State, games: list[Pairing]) -> list[str]:
    """Lists a whole draw by box or by round. Of a long one, it shows only the games that come next."""
    shown = games
    if len(games) > MOST_GAMES_SHOWN:
        shown = [game for game in games if not game.ending][:MOST_GAMES_SHOWN] or games[-MOST_GAMES_SHOWN:]

    def heading(game: Pairing) -> tuple[int, int]:
        box = state.box_of(game)
        return box, 0 if box else game.round

    lines = []
    for (box, number), group in groupby(sorted(shown, key=heading), heading):
        lines.append(f"**Box {box}**" if box else f"**Round {number}**")
        lines += [board_line(state, game).partition(" ")[2] for game in group]
    rest = [f"*{len(games) - len(shown)} more are under **My game** and `/event show`.*"] if shown != games else []
    return [*lines, "Play them in any order.", *rest]


def round_page(view: PageView) -> Reply:
    state, shown = view.state, view.pairings
    title = f"Round {view.page.round}" if view.page.round else "The draw"
    if not shown:
        return Reply(card(title, [bold(state.event.name), "These pairings were taken back."], colour=GREY))
    lines = _draw_lines(state, shown) if state.format.layout == "crosstable" else board_lines(state, shown)
    colour = GREEN if all(pairing.ending for pairing in shown) else BLUE
    embed = card(title, [bold(state.event.name), *lines], footer=legend(state, shown), colour=colour)
    # A bye that scores nothing, as in a bracket, is no reason to mention anyone.
    entrants = [e for pairing in shown if state.format.ranks_by_points or not pairing.is_bye for e in pairing.entrants]
    return Reply(
        embed, [_playing_buttons(state)], ping=state.accounts(e for e in entrants if state.entrants[e].is_present)
    )


def podium(view: Podium) -> Reply:
    state = view.state
    lines = [bold(state.event.name)]
    if state.event.status != "ended":
        return Reply(card("Podium", [*lines, "The event was reopened."], colour=GREY))
    lines += podium_lines(state, lambda entrant: bold(short(state, entrant)))
    if view.gain:
        lines.append(f"Biggest gain: {bold(view.gain[0])} {signed(view.gain[1])}")
    if view.upset:
        gap, winner, loser = view.upset
        lines.append(
            f"Best upset: {bold(short(state, *winner))} beat {escape(short(state, *loser))}, rated {whole(gap)} higher"
        )
    footer = footer_of(describe(state.event), counted(len(state.entrants), "entrant"), state.ladder.name)
    return Reply(
        card("Podium", lines, footer=footer, colour=GREEN),
        [_playing_buttons(state)],
        picture=documents.for_a_phone(state),
    )
