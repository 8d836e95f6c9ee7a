"""The private questions about a match: is it the same game, what really happened, and how did the rematch end?"""

from typing import NamedTuple

import discord
from discord import ButtonStyle

from bot.errors import quoted
from bot.ladder.facts import Side
from bot.ladder.styles import Style
from bot.language import Phrase, tr
from bot.ratings.games import RESULTS
from bot.ratings.shape import score_against
from bot.services.matches.entries import (
    CorrectionOrNext,
    MaybeEventGame,
    MaybeRepeat,
    MaybeTable,
    PlacesOrPoints,
    Question,
    UnknownName,
)
from bot.services.matches.views import STATUS_NAMES, MatchView
from bot.ui import actions, results
from bot.ui.cards import AMBER, MOST_IN_A_ROW, RED, Button, Reply, card
from bot.ui.events.wording import game_line
from bot.ui.forms import form, score_field
from bot.ui.matches import proofs
from bot.ui.matches.wording import on_a_button, sentence, short_name, status_line
from bot.ui.results import result_buttons
from bot.ui.text import bold, escape, relative_time
from bot.words import one_of, side_name


class _RoundWords(NamedTuple):
    has_result: Phrase
    has_none: Phrase
    correct: Phrase
    which: Phrase


_OF_ROUNDS = _RoundWords(
    Phrase("Round {number} has a result: {result}"),
    Phrase("Their game of round {number} has none."),
    Phrase("Correct round {number}", context="button that corrects a result"),
    Phrase("Which round?"),
)
_OF_CHALLENGES = _RoundWords(
    Phrase("Challenge {number} has a result: {result}"),
    Phrase("Their game of challenge {number} has none."),
    Phrase("Correct challenge {number}", context="button that corrects a result"),
    Phrase("Which challenge?"),
)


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
    if isinstance(question, MaybeTable):
        return _table_question(question)
    first, second = question.style.sides
    sides: dict[Side | None, str] = {
        "first": str(first.label),
        "second": str(second.label),
        None: tr("Neither", context="side"),
    }
    buttons = [Button(label, actions.SaySide(question.proposal_id, side)) for side, label in sides.items()]
    return Reply(
        card(tr("Which side did you have?"), [tr("It counts on this ladder.")], colour=AMBER), [buttons], private=True
    )


def _name_question(question: UnknownName) -> Reply:
    """Asks who an unknown name is. The name may well be a slip, so the card is red, like a refusal."""
    sentences = [tr("Nobody here is called {name}.", name=quoted(question.name))]
    if question.alike:
        sentences.append(tr("Did you mean {names}?", names=one_of([player.name for player in question.alike])))
    if not question.expects_guests:
        sentences.append(tr("For a member who has not played yet, @mention them."))
    elif "," in question.name:
        sentences.append(tr("If that is two people, report it again, with your partner."))
    buttons = [Button(p.name, actions.SayName(question.proposal_id, p.id), ButtonStyle.primary) for p in question.alike]
    buttons.append(Button(tr("New guest: {name}", name=question.name), actions.SayName(question.proposal_id, 0)))
    return Reply(card("", [escape(" ".join(sentences))], colour=RED), [buttons], private=True)


def _online_lines(game: str | None) -> list[str]:
    return [tr("On Lichess: {game}", game=bold(game)), ""] if game else []


def _who_entered(view: MatchView) -> str:
    match = view.match
    if match.reporter and view.event:
        line = Phrase("{name} entered it {some_time_ago}, for {event_and_round}.")
    elif match.reporter:
        line = Phrase("{name} entered it {some_time_ago}.")
    elif view.event:
        line = Phrase("An organiser entered it {some_time_ago}, for {event_and_round}.")
    else:
        line = Phrase("An organiser entered it {some_time_ago}.")
    return line.format(
        name=match.reporter and escape(view.name(match.reporter)),
        some_time_ago=relative_time(match.reported_at),
        event_and_round=view.event and escape(view.event),
    )


def _repeat_question(question: MaybeRepeat) -> Reply:
    lines, buttons = _online_lines(question.online_game), []
    for view in question.earlier:
        match = view.match
        lines += [f"**#{match.number}** {bold(sentence(view, 200))} ({STATUS_NAMES[match.status]})", _who_entered(view)]
        label = tr("Same game") if len(question.earlier) == 1 else tr("Same as #{number}", number=match.number)
        buttons.append(
            Button(label, actions.SameGame(question.proposal_id, match.number, match.tag), ButtonStyle.success)
        )
    if question.board and not all(view.event for view in question.earlier):
        if question.needs_an_organiser:
            line = Phrase("If it is, ask an organiser to make it the game of {event_and_round}.")
        else:
            line = Phrase("If it is, that friendly becomes the game of {event_and_round}.")
        lines += ["", line.format(event_and_round=escape(question.board))]
    elif any(view.match.is_open for view in question.earlier):
        lines += ["", tr("If it is, your version confirms it, or is offered as its correction.")]
    if question.has_more:
        buttons.append(Button(tr("An earlier one"), actions.EarlierGames(question.proposal_id)))
    buttons.append(Button(tr("Another game"), actions.AnotherGame(question.proposal_id)))
    return Reply(card(tr("Is this the same game?"), lines, colour=AMBER), [buttons[:5], buttons[5:]], private=True)


def _event_question(question: MaybeEventGame) -> Reply:
    lines, buttons = _online_lines(question.online_game), []
    for roster, pairing in question.pairings:
        lines.append(f"{bold(roster.event.name)}, {escape(roster.label(pairing))}")
        label = tr("Event game") if len(question.pairings) == 1 else roster.event.name[:30]
        buttons.append(Button(label, actions.EventGame(question.proposal_id, pairing.id), ButtonStyle.success))
    buttons.append(Button(tr("Friendly"), actions.EventGame(question.proposal_id, 0)))
    return Reply(card(tr("Was this the event's game?"), lines, colour=AMBER), [buttons], private=True)


def _board_question(question: CorrectionOrNext) -> Reply:
    roster, lines, buttons = question.roster, [bold(question.roster.event.name)], []
    words = _OF_CHALLENGES if roster.format.has_challenges else _OF_ROUNDS
    for entered in question.entered:
        lines.append(words.has_result.format(number=entered.round, result=game_line(roster, entered)))
        label = words.correct.format(number=entered.round)
        buttons.append(Button(label, actions.ChooseRound(question.proposal_id, entered.round)))
    for game in question.unplayed:
        lines.append(words.has_none.format(number=game.round))
        if len(question.unplayed) == 1:
            label = tr("Next game: {round}", round=roster.format.round_name(game.round))
        else:
            label = roster.round_title(game.round)
        buttons.append(Button(label, actions.ChooseRound(question.proposal_id, game.round)))
    title = tr("A correction, or the next game?") if question.entered and question.unplayed else str(words.which)
    return Reply(card(title, lines, colour=AMBER), [buttons[:MOST_IN_A_ROW], buttons[MOST_IN_A_ROW:]], private=True)


def _numbers_question(question: PlacesOrPoints) -> Reply:
    buttons = [
        Button(
            tr("Places: {name} won", name=short_name(question.first)), actions.ReadNumbers(question.proposal_id, True)
        ),
        Button(
            tr("Points: {name} won", name=short_name(question.most)), actions.ReadNumbers(question.proposal_id, False)
        ),
    ]
    embed = card(
        tr("Places or points?"), [tr("The numbers run from 1 upwards, so they could be either.")], colour=AMBER
    )
    return Reply(embed, [buttons], private=True)


def _table_question(question: MaybeTable) -> Reply:
    line = tr(
        "That is 1 player on your side, against {others}. If everyone played alone, press **Places or points**. "
        "For teams, press **Report** again and name your partners.",
        others=question.opponents,
    )
    button = Button(tr("Places or points"), actions.AskTable(question.proposal_id), ButtonStyle.primary)
    return Reply(card("", [line], colour=AMBER), [[button]], private=True)


def dispute_question(view: MatchView, own_side: int) -> Reply:
    match = view.match
    where = match.number, match.tag
    lines = [tr("#{number} says: {result}", number=match.number, result=bold(sentence(view, 300)))]
    answers = []
    if len(match.lineup.sides) == 2:
        first_seat = match.lineup.players.index(match.lineup.sides[own_side][0])
        reported = RESULTS[match.lineup.shape.seats[first_seat].outcome]
        answers = [
            Button(label, actions.SayResult(*where, result), ButtonStyle.primary)
            for result, label in results.offered(results.own_results(view.style), view.offers_draws).items()
            if result != reported and not view.needs_score
        ]
        answers.append(Button(tr("Another score"), actions.AskScore(*where)))
    else:
        lines.append(tr("For another order or other players, `/report-group` it and press **Same game**."))
    if match.title:
        lines.append(tr("If you played another game, report it with that `game` and press **Same game**."))
    lines.append(tr("If the reporter accepts your answer, it counts. Otherwise an organiser decides."))
    others = [
        Button(tr("We did not play"), actions.SayUnplayed(*where)),
        Button(tr("Ask an organiser"), actions.AskOrganisers(*where)),
        Button(tr("It was right: {result}", result=on_a_button(view)), actions.WithdrawDispute(*where, match.version)),
        proofs.add_button(view),
    ]
    return Reply(card(tr("What really happened?"), lines, colour=AMBER), [answers, others], private=True)


def score_form(number: int, tag: int, style: Style) -> discord.ui.Modal:
    return form(tr("The score of #{number}", number=number), actions.SayScore(number, tag), score_field(style))


def rematch_question(view: MatchView, own_side: int) -> Reply:
    match = view.match
    rivals = bold(" + ".join(map(view.name, match.lineup.sides[1 - own_side]))[:300])
    rows = [
        result_buttons(view.style, view.style.offers_draws, lambda r: actions.ReportRematch(match.number, match.tag, r))
    ]
    if match.title:
        line = tr("How did your next game of {title} against {names} end?", title=escape(match.title), names=rivals)
    else:
        line = tr("How did your next game against {names} end?", names=rivals)
    return Reply(card(tr("Rematch"), [line]), rows, private=True)


def other_results(view: MatchView, page: int) -> Reply:
    """For an organiser who settles a dispute."""
    match, buttons = view.match, []
    offered = [said for said in (match.correction.versions[:4] if match.correction else ()) if said.places]
    reported = tr("Reported: {result}", result=bold(sentence(view)))
    lines = [reported, status_line(view), *proofs.link_lines(view, view.proofs)]
    if len(match.lineup.sides) == 2:
        first, second = (side_name(list(map(view.name, side)), 24) for side in match.lineup.sides)
        labels = results.offered(results.named_results(first, second, str(view.style.draw)), view.offers_draws)
        labels.pop(RESULTS[match.lineup.shape.seats[0].outcome], None)
        for said in offered:
            if said.places and not said.score:  # It has its own button.
                labels.pop(RESULTS[score_against(*said.places)], None)
        buttons = [Button(label, actions.ChangeTo(match.number, r, match.tag, page)) for r, label in labels.items()]
    where = match.number, page, match.tag
    versions = [
        Button(tr("As reported: {result}", result=on_a_button(view)), actions.Uphold(*where, match.version)),
        *(
            Button(tr("As disputed: {result}", result=on_a_button(view, s)), actions.TakeCorrection(*where, s.version))
            for s in offered
        ),
    ]
    if page != actions.ON_ITS_MESSAGE:
        buttons.append(Button(tr("Back"), actions.TurnPending(page)))
    lines.append(tr("For players, places, score or date, use `/fix edit match:{number}`.", number=match.number))
    return Reply(card(tr("Change #{number}", number=match.number), lines), [versions, buttons], private=True)
