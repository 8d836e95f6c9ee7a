"""What only one person sees of an event: their own game, and the organiser's picker."""

from collections.abc import Sequence
from functools import partial

import discord
from discord import ButtonStyle

from bot.ladder.styles import Style
from bot.language import tr
from bot.services.core.paging import Page
from bot.services.events.roster import Roster
from bot.services.events.round_pairing import Impasse
from bot.services.events.state import State
from bot.services.events.views import MyGames
from bot.storage.pairings import Pairing, postponed_last
from bot.storage.players import Player
from bot.ui import actions
from bot.ui.cards import MOST_OPTIONS, Button, Menu, Reply, card, footer_of, pager
from bot.ui.events.wording import board_line, game_line, opponents, short, span
from bot.ui.forms import form, member_field, places_fields, score_field, text_field, title_field
from bot.ui.results import result_buttons
from bot.ui.text import bold, escape
from bot.words import with_label


def _against(view: MyGames, pairing: Pairing) -> str:
    return opponents(view.roster, pairing.as_board(), view.entrant)


def _nothing_to_report(view: MyGames) -> Reply:
    lines, buttons = [tr("You have no game to report just now.")], []
    if view.pairings:
        waiting = [pairing for pairing in view.pairings if pairing.game and not pairing.ending]
        latest = (waiting or view.pairings)[-1]
        when = tr("Your last challenge") if view.roster.format.has_challenges else view.roster.round_title(latest.round)
        lines.append(with_label(when, board_line(view.roster, latest)))
        if waiting:
            buttons.append(Button(tr("What waits for me"), actions.OpenPending()))
    return Reply(card(tr("Your game"), lines), [buttons], private=True)


def _earlier_game_lines(view: MyGames, game: Pairing) -> list[str]:
    """Someone else may have entered the game that the player has come to report, so that this is their next."""
    earlier = [(p.game.number, p) for p in view.pairings if p.game and set(p.entrants) == set(game.entrants)]
    if not earlier or view.roster.format.has_challenges:  # A second challenge is only ever made on purpose.
        return []
    number, newest = max(earlier)
    return [
        tr(
            "Your game of round {round} is entered already, as #{number}: {result}. This is another.",
            round=newest.round,
            number=number,
            result=game_line(view.roster, newest),
        )
    ]


def _ways_to_report(roster: Roster, game: Pairing) -> list[Button]:
    if len(game.sides) > 2:
        return [Button(tr("Places or points"), actions.AskPlaces(game.id), ButtonStyle.primary)]
    with_a_score = Button(tr("With a score"), actions.AskPairingScore(game.id), ButtonStyle.primary)
    if roster.format.needs_scores:
        return [with_a_score._replace(label=tr("Enter the score"))]
    results = result_buttons(roster.style, roster.offers_draws, partial(actions.ReportPairing, game.id))
    plain = [button._replace(style=ButtonStyle.secondary) for button in (*results, with_a_score)]
    return [with_a_score, *plain[:-1]] if roster.counts_sets else [*results, plain[-1]]


def _where_and_whom(view: MyGames, game: Pairing) -> str:
    opponent = bold(_against(view, game))
    if view.roster.format.has_challenges:
        return tr("Your challenge, against {opponent}.", opponent=opponent)
    board = view.roster.style.board_name(game.board)
    return tr("Round {number}, **{board}**, against {opponent}.", number=game.round, board=board, opponent=opponent)


def my_game(view: MyGames, chosen: int | None = None) -> Reply:
    roster = view.roster
    games = [pairing for pairing in view.pairings if pairing.is_unplayed and roster.event.status == "running"]
    if not games:
        return _nothing_to_report(view)
    # On a challenge ladder, any but the newest was declined or has run out.
    games = games[::-1] if roster.format.has_challenges else postponed_last(games)
    game = next((pairing for pairing in games if pairing.id == chosen), games[0])
    lines = [_where_and_whom(view, game), *([tr("It was postponed.")] if game.is_postponed else [])]
    own_side = game.as_board().side_of(view.entrant)
    if partners := [entrant for entrant in game.sides[own_side] if entrant != view.entrant]:
        lines.append(tr("You play with {partner}.", partner=bold(short(roster, *partners))))
    if roster.shows_sides:
        lines.append(str(roster.style.sides[own_side].told))
    lines += _earlier_game_lines(view, game)
    if roster.counts_sets:
        lines.append(tr("Give the score, since it ranks those who end level."))
    rows: list[Sequence[Button | Menu]] = [_ways_to_report(roster, game)]
    if len(games) > 1:
        others = [pairing for pairing in games if pairing != game][: 3 * MOST_OPTIONS]
        options = [(with_label(roster.round_title(p.round), _against(view, p)), p.id) for p in others]
        for start in range(0, len(options), MOST_OPTIONS):
            action = actions.ChooseGame(roster.event.id, start)
            rows.append([Menu(tr("Another of your games"), action, options[start : start + MOST_OPTIONS])])
    return Reply(card(tr("Your game"), [*lines, tr("How did it end?")], footer=roster.event.name), rows, private=True)


def score_form(pairing_id: int, style: Style) -> discord.ui.Modal:
    return form(tr("Your game's score"), actions.SayPairingScore(pairing_id), score_field(style))


def places_form(roster: Roster, table: Pairing, action: actions.Action) -> discord.ui.Modal:
    return form(
        roster.game_title(table),
        action,
        *places_fields([roster.name(*side) for side in table.sides]),
        *([] if table.game else [title_field(tr("What was played (optional)"), default=roster.title)]),
    )


def guest_picker(state: State, page: Page, guests: list[Player], news: str = "") -> Reply:
    event, lines = state.event, [f"✅ {escape(news)}"] if news else []
    lines.append(tr("Who else plays in {event}?", event=bold(event.name)) if guests else tr("No other guest is known."))
    if guests and state.event.team_size > 1:
        lines.append(tr("Choose the {size} players of one team at a time.", size=state.event.team_size))
    rows: list[Sequence[Button | Menu]] = []
    for start in range(0, len(guests), MOST_OPTIONS):
        part = guests[start : start + MOST_OPTIONS]
        names = tr("Choose guests") if len(guests) <= MOST_OPTIONS else span(part[0].name, part[-1].name)
        rows.append(
            [Menu(names, actions.AddGuests(event.id, page.number, start), [(g.name, g.id) for g in part], True)]
        )
    others = Button(tr("New guests or members"), actions.AskForEntrants(event.id))
    rows.append([*pager(page, partial(actions.PickGuests, event.id)), others])
    return Reply(card(tr("Add guests"), lines, footer=footer_of(page=page)), rows, private=True)


def entrants_form(state: State, here_for: int) -> discord.ui.Modal:
    size = state.event.team_size
    return form(
        tr("Add players") if size == 1 else tr("Add a team of {size}", size=size),
        actions.AddTyped(state.event.id, here_for),
        text_field("guests", tr("Guests' names, with commas"), longest=600, example="Ivo, Jun Park", required=False),
        member_field("members", tr("Members"), most=MOST_OPTIONS),
    )


def ways_out(impasse: Impasse) -> list[Button]:
    buttons = {
        "rematches": Button(tr("Allow rematches"), actions.NextRound(impasse.event_id, True)),
        "end": Button(tr("End the event"), actions.EndEvent(impasse.event_id)),
        "end anyway": Button(tr("End without them"), actions.EndEvent(impasse.event_id, True)),
        "postpone": Button(tr("Postpone them"), actions.Postpone(impasse.event_id)),
        "attendance": Button(tr("Who is here"), actions.OpenPicker(impasse.event_id)),
    }
    return [buttons[way] for way in impasse.ways]
