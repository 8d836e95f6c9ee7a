"""What only one person sees of an event: their own game, and the organiser's picker."""

from collections.abc import Sequence
from functools import partial

import discord
from discord import ButtonStyle

from bot.formats import table_numbers
from bot.formats.table_numbers import Meaning
from bot.services.core.paging import Page
from bot.services.events.roster import Roster
from bot.services.events.round_pairing import Impasse
from bot.services.events.state import State
from bot.services.events.views import MyGames
from bot.storage.pairings import Pairing, postponed_last
from bot.storage.players import Player
from bot.ui import actions
from bot.ui.cards import MOST_OPTIONS, Button, Menu, Reply, card, footer_of, pager
from bot.ui.events.wording import board_line, opponents, short
from bot.ui.forms import form, member_field, radio_field, score_field, text_field, title_field
from bot.ui.results import result_buttons
from bot.ui.text import bold, escape


def _against(view: MyGames, pairing: Pairing) -> str:
    return opponents(view.roster, pairing.as_board(), view.entrant)


def _nothing_to_report(view: MyGames) -> Reply:
    lines, buttons = ["You have no game to report just now."], []
    if view.pairings:
        waiting = [pairing for pairing in view.pairings if pairing.game and not pairing.ending]
        latest = (waiting or view.pairings)[-1]
        when = "Your last challenge" if view.roster.format.has_challenges else f"Round {latest.round}"
        lines.append(f"{when}: {board_line(view.roster, latest)}")
        if waiting:
            buttons.append(Button("What waits for me", actions.OpenPending()))
    return Reply(card("Your game", lines), [buttons], private=True)


def _earlier_game_lines(view: MyGames, game: Pairing) -> list[str]:
    """Someone else may have entered the game that the player has come to report, so that this is their next."""
    earlier = [(p.game.number, p) for p in view.pairings if p.game and set(p.entrants) == set(game.entrants)]
    if not earlier or view.roster.format.has_challenges:  # A second challenge is only ever made on purpose.
        return []
    number, newest = max(earlier)
    result = board_line(view.roster, newest).partition(" ")[2]
    return [f"Your game of round {newest.round} is entered already, as #{number}: {result}. This is another."]


def _ways_to_report(roster: Roster, game: Pairing) -> list[Button]:
    if len(game.sides) > 2:
        return [Button("Places or points", actions.AskPlaces(game.id), ButtonStyle.primary)]
    with_a_score = Button("With a score", actions.AskPairingScore(game.id), ButtonStyle.primary)
    if roster.format.needs_scores:
        return [with_a_score._replace(label="Enter the score")]
    results = result_buttons(roster.offers_draws, partial(actions.ReportPairing, game.id))
    plain = [button._replace(style=ButtonStyle.secondary) for button in (*results, with_a_score)]
    return [with_a_score, *plain[:-1]] if roster.counts_sets else [*results, plain[-1]]


def my_game(view: MyGames, chosen: int | None = None) -> Reply:
    roster = view.roster
    games = [pairing for pairing in view.pairings if pairing.is_unplayed and roster.event.status == "running"]
    if not games:
        return _nothing_to_report(view)
    # On a challenge ladder, any but the newest was declined or has run out.
    games = games[::-1] if roster.format.has_challenges else postponed_last(games)
    game = next((pairing for pairing in games if pairing.id == chosen), games[0])
    where = (
        "Your challenge"
        if roster.format.has_challenges
        else f"Round {game.round}, **{roster.style.board} {game.board}**"
    )
    lines = [f"{where}, against {bold(_against(view, game))}.", *(["It was postponed."] if game.is_postponed else [])]
    own_side = game.as_board().side_of(view.entrant)
    if partners := [entrant for entrant in game.sides[own_side] if entrant != view.entrant]:
        lines.append(f"You play with {bold(short(roster, *partners))}.")
    if roster.shows_sides:
        lines.append(roster.style.sides[own_side].told)
    lines += _earlier_game_lines(view, game)
    if roster.counts_sets:
        lines.append("Give the score, since it ranks those who end level.")
    rows: list[Sequence[Button | Menu]] = [_ways_to_report(roster, game)]
    if len(games) > 1:
        word = roster.format.round_word.capitalize()
        options = [(f"{word} {p.round}: {_against(view, p)}", p.id) for p in games if p != game][: 3 * MOST_OPTIONS]
        for start in range(0, len(options), MOST_OPTIONS):
            action = actions.ChooseGame(roster.event.id, start)
            rows.append([Menu("Another of your games", action, options[start : start + MOST_OPTIONS])])
    return Reply(card("Your game", [*lines, "How did it end?"], footer=roster.event.name), rows, private=True)


def score_form(pairing_id: int) -> discord.ui.Modal:
    return form("Your game's score", actions.SayPairingScore(pairing_id), score_field())


def places_form(roster: Roster, table: Pairing, action: actions.Action) -> discord.ui.Modal:
    blank = table_numbers.blank([roster.name(*side) for side in table.sides], "\n")
    meanings: dict[Meaning, str] = {
        "places": "Places",
        "points": "Points",
        "fewest points": "Points, and the fewest win",
    }
    return form(
        f"Round {table.round}, {roster.style.board} {table.board}",
        action,
        text_field("numbers", "Type a number after each name", default=blank),
        radio_field("meaning", "Those numbers are", meanings),
        *([] if table.game else [title_field("What was played", default=roster.title)]),
    )


def guest_picker(state: State, page: Page, guests: list[Player], news: str = "") -> Reply:
    event, lines = state.event, [f"✅ {escape(news)}"] if news else []
    lines.append(f"Who else plays in {bold(event.name)}?" if guests else "No other guest is known.")
    if guests and state.event.team_size > 1:
        lines.append(f"Choose the {state.event.team_size} players of one team at a time.")
    rows: list[Sequence[Button | Menu]] = []
    for start in range(0, len(guests), MOST_OPTIONS):
        part = guests[start : start + MOST_OPTIONS]
        span = "Choose guests" if len(guests) <= MOST_OPTIONS else f"{part[0].name[:20]} to {part[-1].name[:20]}"
        rows.append([Menu(span, actions.AddGuests(event.id, page.number, start), [(g.name, g.id) for g in part], True)])
    others = Button("New guests or members", actions.AskForEntrants(event.id))
    rows.append([*pager(page, partial(actions.PickGuests, event.id)), others])
    return Reply(card("Add guests", lines, footer=footer_of(page=page)), rows, private=True)


def entrants_form(state: State, here_for: int) -> discord.ui.Modal:
    size = state.event.team_size
    return form(
        "Add players" if size == 1 else f"Add a team of {size}",
        actions.AddTyped(state.event.id, here_for),
        text_field("guests", "Guests' names, with commas", longest=600, example="Ivo, Jun Park", required=False),
        member_field("members", "Members", most=MOST_OPTIONS),
    )


def ways_out(impasse: Impasse) -> list[Button]:
    buttons = {
        "rematches": Button("Allow rematches", actions.NextRound(impasse.event_id, True)),
        "end": Button("End the event", actions.EndEvent(impasse.event_id)),
        "end anyway": Button("End without them", actions.EndEvent(impasse.event_id, True)),
        "postpone": Button("Postpone them", actions.Postpone(impasse.event_id)),
        "attendance": Button("Who is here", actions.OpenPicker(impasse.event_id)),
    }
    return [buttons[way] for way in impasse.ways]
