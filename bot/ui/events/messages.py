"""An event's public messages: its card, its rounds and its podium."""

from dataclasses import replace
from itertools import groupby

from discord import ButtonStyle

from bot.figures import signed, whole
from bot.language import tr, tr_count
from bot.pairing.registry import named
from bot.services.core.changes import Section
from bot.services.events import cuts, documents
from bot.services.events.ending import Podium
from bot.services.events.pages import MOST_GAMES_OF_A_DRAW
from bot.services.events.state import State
from bot.services.events.steps import Step, next_step
from bot.services.events.views import PageView
from bot.services.events.wording import ended_with_no_winner, podium_lines, tag_lines
from bot.storage.pairings import Pairing
from bot.ui import actions
from bot.ui.cards import BLUE, GREEN, GREY, Button, Reply, card, footer_of
from bot.ui.events.steps import attendance_lines, playing_buttons, step_line, step_rows
from bot.ui.events.wording import board_lines, describe, entrant_count, game_line, legend, short
from bot.ui.text import bold, escape
from bot.words import MEDALS, listed, with_label

MOST_NAMED = 40
MOST_RESULTS_SHOWN = 4
MOST_POSITIONS, MOST_CHALLENGES = 25, 10


def _names(state: State, entrants: list[int], most: int = MOST_NAMED) -> str:
    return escape(listed([short(state, entrant) for entrant in entrants], most))


def _to_go(state: State) -> str:
    left = len(state.undecided)
    if state.format.is_drawn_whole:
        return tr_count("{count} game to go.", "{count} games to go.", left)
    return tr_count(
        "Round {number}: {count} game to go.", "Round {number}: {count} games to go.", left, number=state.event.posted
    )


def _progress(state: State, step: Step) -> list[str]:
    if not state.event.posted or state.format.has_challenges:
        return [step_line(state, step), *attendance_lines(state, step)]
    lines = [_to_go(state) if state.undecided and step != "next round" else step_line(state, step)]
    lines += attendance_lines(state, step)
    if state.format.has_boxes or not state.format.ranks_by_points:
        return lines
    if leaders := state.format.leaders(state.snapshot):
        points = state.written(max(leaders.values()))
        lines.append(tr("Leading on {points}: {names}", points=points, names=_names(state, list(leaders), 5)))
    return lines


def _positions(state: State) -> list[Section]:
    """Returns a challenge ladder's places and its open challenges, which its card shows in place of the entrants."""
    placed = [line for lines in state.tables().values() for line in lines if line.is_placed]
    lines = []
    for line in placed[:MOST_POSITIONS]:
        paused = f" ({tr('paused')})" if state.entrants[line.entrant].is_away else ""
        lines.append(f"`{line.rank:\u00a0>2}` {escape(short(state, line.entrant))}{paused}")
    if rest := len(placed[MOST_POSITIONS:]):
        more = tr_count("{count} more is under **Table**.", "{count} more are under **Table**.", rest)
        lines.append(f"*{more}*")
    challenges = [game_line(state, pairing) for pairing in state.undecided[-MOST_CHALLENGES:]]
    heading = tr_count("{count} open challenge", "{count} open challenges", len(state.undecided))
    return [(tr("Positions"), lines), (heading, challenges)]


def _counts_for(state: State) -> str | None:
    return tr("counts for {series}", series=state.series.name) if state.series else None


def event_card(state: State) -> Reply:
    event = state.event
    lines = [] if event.name == describe(event) else [bold(event.name)]
    footer = footer_of(state.title, state.ladder.name, _counts_for(state))
    if event.status == "called off":
        return Reply(card(describe(event), [*lines, tr("It was called off.")], footer=footer, colour=GREY))
    if event.status == "ended":
        if winners := state.winners():
            lines.append(" ".join([tr("It has ended."), MEDALS[1], _names(state, winners, 5)]))
        else:
            lines.append(ended_with_no_winner(state))
        return Reply(card(describe(event), lines, footer=footer, colour=GREY), [playing_buttons(state)])
    fields: list[Section] = [
        (entrant_count(len(state.present)), [_names(state, state.present) or tr("Nobody yet.")]),
        (tr("Left", context="left the event"), [_names(state, state.left, 10)] if state.left else []),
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
        lines.append(f"**{state.box_title(box) if box else state.round_title(number)}**")
        lines += [game_line(state, game) for game in group]
    if state.event.status == "running" and any(game.is_unplayed for game in games):
        lines.append(tr("Play them in any order."))
    if rest := len(games) - len(shown):
        more = tr_count(
            "{count} more is under **My game** and `/event show`.",
            "{count} more are under **My game** and `/event show`.",
            rest,
        )
        lines.append(f"*{more}*")
    return lines


def round_page(view: PageView) -> Reply:
    state, shown = view.state, view.pairings
    title = state.round_title(view.page.round) if view.page.round else tr("The draw", context="pairings")
    lines, rows = [bold(state.event.name)], [playing_buttons(state)] if shown else []
    if not shown:
        lines.append(tr("These pairings were taken back."))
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
        return Reply(card(tr("Podium"), [*lines, tr("The event was reopened.")], colour=GREY))
    lines += podium_lines(state, lambda entrant: bold(short(state, entrant)))
    for tag, best in tag_lines(state, view.tags, lambda entrant: bold(short(state, entrant))):
        lines.append(with_label(escape(tag), best))
    if view.gain:
        lines.append(tr("Biggest gain: {name} {change}", name=bold(view.gain[0]), change=signed(view.gain[1])))
    if view.upset:
        gap, winner, loser = view.upset
        lines.append(
            tr(
                "Best upset: {winner} beat {loser}, rated {gap} higher",
                winner=bold(short(state, *winner)),
                loser=escape(short(state, *loser)),
                gap=whole(gap),
            )
        )
    footer = footer_of(
        describe(state.event),
        state.title,
        entrant_count(len(state.entrants)),
        state.ladder.name,
        _counts_for(state),
    )
    buttons = playing_buttons(state)
    if view.later:
        lines.append(tr("It goes on in {events}.", events=listed([bold(later.name) for later in view.later])))
    has_a_final = len(state.boxes) > 1 or state.format.going_through(state.snapshot) > 1
    if state.format.leads_to and has_a_final and not cuts.bracket_among(view.later):
        buttons.insert(
            0, Button(str(named(state.format.leads_to).title), actions.PlayOn(state.event.id), ButtonStyle.success)
        )
    return Reply(
        card(tr("Podium"), lines, footer=footer, colour=GREEN),
        [buttons],
        picture=documents.for_a_phone(state),
    )
