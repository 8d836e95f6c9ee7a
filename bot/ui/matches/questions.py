"""The private questions about a match: is it the same game, what really happened, and how did the rematch end?"""

import discord
from discord import ButtonStyle

from bot.errors import quoted
from bot.ladder.facts import Side
from bot.ratings.games import RESULTS
from bot.ratings.shape import score_against
from bot.services.matches.entries import (
    CorrectionOrNext,
    MaybeEventGame,
    MaybeRepeat,
    PlacesOrPoints,
    Question,
    UnknownName,
)
from bot.services.matches.views import MatchView
from bot.ui import actions, results
from bot.ui.cards import AMBER, MOST_IN_A_ROW, RED, Button, Reply, card
from bot.ui.events.wording import board_line
from bot.ui.forms import form, score_field
from bot.ui.matches import proofs
from bot.ui.matches.wording import on_a_button, sentence, short_name, status_line
from bot.ui.results import OWN_RESULTS, result_buttons
from bot.ui.text import bold, escape, relative_time
from bot.words import side_name


def before_entering(question: Question) -> Reply:
    if isinstance(question, UnknownName):
        return _name_question(question)
    if isinstance(question, MaybeRepeat):
        return _repeat_question(question)
    if isinstance(question, MaybeEventGame):
        return _event_question(question)
    if isinstance(question, CorrectionOrNext):
        return _board_question(question)
    if isinstance(question, PlacesOrPoints):
        return _numbers_question(question)
    first, second = question.style.sides
    sides: dict[str, Side | None] = {first.label: "first", second.label: "second", "Neither": None}
    buttons = [Button(label, actions.SaySide(question.proposal_id, side)) for label, side in sides.items()]
    return Reply(card("Which side did you have?", ["It counts on this ladder."], colour=AMBER), [buttons], private=True)


def _name_question(question: UnknownName) -> Reply:
    """Asks who an unknown name is. The name may well be a slip, so the card is red, like a refusal."""
    line = f"Nobody here is called {quoted(question.name)}."
    if question.alike:
        line += f" Did you mean {' or '.join(player.name for player in question.alike)}?"
    if not question.expects_guests:
        line += " For a member who has not played yet, @mention them."
    elif "," in question.name:
        line += " If that is two people, report it again, with your partner."
    buttons = [Button(p.name, actions.SayName(question.proposal_id, p.id), ButtonStyle.primary) for p in question.alike]
    buttons.append(Button(f"New guest: {question.name}", actions.SayName(question.proposal_id, 0)))
    return Reply(card("", [escape(line)], colour=RED), [buttons], private=True)


def _online_lines(game: str | None) -> list[str]:
    return [f"On Lichess: {bold(game)}", ""] if game else []


def _repeat_question(question: MaybeRepeat) -> Reply:
    lines, buttons = _online_lines(question.online_game), []
    for view in question.earlier:
        match = view.match
        reporter = escape(view.name(match.reporter)) if match.reporter else "An organiser"
        whose = f", for {escape(view.event)}" if view.event else ""
        lines += [
            f"**#{match.number}** {bold(sentence(view, 200))} ({match.status})",
            f"{reporter} entered it {relative_time(match.reported_at)}{whose}.",
        ]
        label = "Same game" if len(question.earlier) == 1 else f"Same as #{match.number}"
        buttons.append(
            Button(label, actions.SameGame(question.proposal_id, match.number, match.tag), ButtonStyle.success)
        )
    if question.board and not all(view.event for view in question.earlier):
        how = "ask an organiser to make it" if question.needs_an_organiser else "that friendly becomes"
        lines += ["", f"If it is, {how} the game of {escape(question.board)}."]
    elif any(view.match.is_open for view in question.earlier):
        lines += ["", "If it is, your version confirms it, or is offered as its correction."]
    if question.has_more:
        buttons.append(Button("An earlier one", actions.EarlierGames(question.proposal_id)))
    buttons.append(Button("Another game", actions.AnotherGame(question.proposal_id)))
    return Reply(card("Is this the same game?", lines, colour=AMBER), [buttons[:5], buttons[5:]], private=True)


def _event_question(question: MaybeEventGame) -> Reply:
    lines, buttons = _online_lines(question.online_game), []
    for roster, pairing in question.pairings:
        lines.append(f"{bold(roster.event.name)}, {escape(roster.label(pairing))}")
        label = "Event game" if len(question.pairings) == 1 else roster.event.name[:30]
        buttons.append(Button(label, actions.EventGame(question.proposal_id, pairing.id), ButtonStyle.success))
    buttons.append(Button("Friendly", actions.EventGame(question.proposal_id, 0)))
    return Reply(card("Was this the event's game?", lines, colour=AMBER), [buttons], private=True)


def _board_question(question: CorrectionOrNext) -> Reply:
    roster, lines, buttons = question.roster, [bold(question.roster.event.name)], []
    word = roster.format.round_word
    for entered in question.entered:
        lines.append(
            f"{word.capitalize()} {entered.round} has a result: {board_line(roster, entered).partition(' ')[2]}"
        )
        buttons.append(
            Button(f"Correct {word} {entered.round}", actions.ChooseRound(question.proposal_id, entered.round))
        )
    for game in question.unplayed:
        lines.append(f"Their game of {word} {game.round} has none.")
        label = (
            f"Next game: {word} {game.round}" if len(question.unplayed) == 1 else f"{word.capitalize()} {game.round}"
        )
        buttons.append(Button(label, actions.ChooseRound(question.proposal_id, game.round)))
    title = "A correction, or the next game?" if question.entered and question.unplayed else f"Which {word}?"
    return Reply(card(title, lines, colour=AMBER), [buttons[:MOST_IN_A_ROW], buttons[MOST_IN_A_ROW:]], private=True)


def _numbers_question(question: PlacesOrPoints) -> Reply:
    buttons = [
        Button(f"Places: {short_name(question.first)} won", actions.ReadNumbers(question.proposal_id, True)),
        Button(f"Points: {short_name(question.most)} won", actions.ReadNumbers(question.proposal_id, False)),
    ]
    embed = card("Places or points?", ["The numbers run from 1 upwards, so they could be either."], colour=AMBER)
    return Reply(embed, [buttons], private=True)


def dispute_question(view: MatchView, own_side: int) -> Reply:
    match = view.match
    where = match.number, match.tag
    lines = [f"#{match.number} says: {bold(sentence(view, 300))}"]
    answers = []
    if len(match.lineup.sides) == 2:
        first_seat = match.lineup.players.index(match.lineup.sides[own_side][0])
        reported = OWN_RESULTS[RESULTS[match.lineup.shape.seats[first_seat].outcome]]
        answers = result_buttons(view.offers_draws, lambda result: actions.SayResult(*where, result))
        answers = [button for button in answers if button.label != reported and not view.needs_score]
        answers.append(Button("Another score", actions.AskScore(*where)))
    else:
        lines.append("For another order or other players, `/report-group` it and press **Same game**.")
    if match.title:
        lines.append("If you played another game, report it with that `game` and press **Same game**.")
    lines.append("If the reporter accepts your answer, it counts. Otherwise an organiser decides.")
    others = [
        Button("We did not play", actions.SayUnplayed(*where)),
        Button("Ask an organiser", actions.AskOrganisers(*where)),
        Button(f"It was right: {on_a_button(view)}", actions.WithdrawDispute(*where, match.version)),
        proofs.add_button(view),
    ]
    return Reply(card("What really happened?", lines, colour=AMBER), [answers, others], private=True)


def score_form(number: int, tag: int) -> discord.ui.Modal:
    return form(f"The score of #{number}", actions.SayScore(number, tag), score_field())


def rematch_question(view: MatchView, own_side: int) -> Reply:
    match = view.match
    rivals = " + ".join(map(view.name, match.lineup.sides[1 - own_side]))
    rows = [result_buttons(view.style.offers_draws, lambda r: actions.ReportRematch(match.number, match.tag, r))]
    game = f"game of {escape(match.title)}" if match.title else "game"
    return Reply(card("Rematch", [f"How did your next {game} against {bold(rivals[:300])} end?"]), rows, private=True)


def other_results(view: MatchView, page: int) -> Reply:
    """For an organiser who settles a dispute."""
    match, buttons = view.match, []
    offered = [said for said in (match.correction.versions[:4] if match.correction else ()) if said.places]
    lines = [f"Reported: {bold(sentence(view))}", status_line(view), *proofs.link_lines(view, view.proofs)]
    if len(match.lineup.sides) == 2:
        first, second = (side_name(list(map(view.name, side)), 24) for side in match.lineup.sides)
        labels = results.offered(results.named_results(first, second), view.offers_draws)
        labels.pop(RESULTS[match.lineup.shape.seats[0].outcome], None)
        for said in offered:
            if said.places and not said.score:  # It has its own button.
                labels.pop(RESULTS[score_against(*said.places)], None)
        buttons = [Button(label, actions.ChangeTo(match.number, r, match.tag, page)) for r, label in labels.items()]
    where = match.number, page, match.tag
    versions = [
        Button(f"As reported: {on_a_button(view)}", actions.Uphold(*where, match.version)),
        *(Button(f"As disputed: {on_a_button(view, s)}", actions.TakeCorrection(*where, s.version)) for s in offered),
    ]
    if page != actions.ON_ITS_MESSAGE:
        buttons.append(Button("Back", actions.TurnPending(page)))
    lines.append(f"For players, places, score or date, use `/fix edit match:{match.number}`.")
    return Reply(card(f"Change #{match.number}", lines), [versions, buttons], private=True)
