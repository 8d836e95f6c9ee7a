"""The card of teams that have been made even, which shows their result once they have played."""

from discord import ButtonStyle

from bot.figures import percentage, whole
from bot.language import Phrase, tr
from bot.services.matches.views import MatchView
from bot.services.teams import REPLACED, TeamsView
from bot.ui import actions
from bot.ui.cards import BLUE, GREEN, GREY, Button, Reply, card, footer_of
from bot.ui.matches.wording import offer_line, sentence
from bot.ui.text import bold, escape
from bot.words import ordinal

_STATUSES = {"waiting": Phrase("It waits for confirmation."), "disputed": Phrase("It is disputed.")}


def _has_no_teams(view: TeamsView) -> bool:
    """Whether a queue has gathered players who each play for themselves."""
    return view.is_from_queue and all(len(team) == 1 for team in view.teams)


def _labels(view: TeamsView) -> list[str]:
    if _has_no_teams(view):
        return [player.name for (player,) in view.teams]
    return [tr("Team {number}", number=number) for number in range(1, len(view.teams) + 1)]


def _team_lines(view: TeamsView, *, with_odds: bool) -> list[str]:
    lines = []
    for index, (label, team) in enumerate(zip(_labels(view), view.teams, strict=True)):
        odds = f" · {whole(view.ratings[index])} · **{percentage(whole(100 * view.odds[index]))}**" if view.odds else ""
        lines.append(bold(label) + (odds if with_odds else ""))
        lines += [] if _has_no_teams(view) else [escape(" + ".join(player.name for player in team))]
    return lines


def _result_rows(view: TeamsView, after: int = 0) -> list[list[Button]]:
    won = [
        Button(
            tr("{name} won", name=label),
            actions.TeamWon(view.offer_id, view.choice, number, after),
            ButtonStyle.primary,
        )
        for number, label in enumerate(_labels(view), 1)
    ]
    has_draw = len(view.teams) == 2 and view.offers_draws
    return [
        won[:5],
        won[5:],
        [Button(tr("Draw", context="result"), actions.TeamWon(view.offer_id, view.choice, 0, after))] * has_draw,
    ]


def _title(view: TeamsView) -> str:
    if _has_no_teams(view):
        return tr("The players")
    rank = view.choice + (0 if view.substitute else 1)
    if rank == 0:
        return tr("The teams, with a substitute")
    return tr("The fairest teams") if rank == 1 else tr("The {nth} fairest teams", nth=ordinal(rank))


def _other_choice(view: TeamsView) -> Button:
    if view.choice + 1 == view.choices:
        label = tr("Back to the first teams") if view.substitute else tr("Back to the fairest")
    else:
        label = tr("Split them again") if view.substitute and not view.choice else tr("Next fairest")
    return Button(label, actions.OtherTeams(view.offer_id, view.choice + 1))


def _played(result: MatchView) -> str:
    played = tr("Played as #{number}: {result}.", number=result.match.number, result=bold(sentence(result)))
    return f"{played} {_STATUSES[result.match.status]}" if result.match.status in _STATUSES else played


def teams(view: TeamsView) -> Reply:
    if view.is_replaced:
        return Reply(card("", [str(REPLACED)], colour=GREY))
    lines = _team_lines(view, with_odds=view.result is None)
    if not (view.odds or view.result):
        lines += [
            "",
            tr(
                "{ladder} now uses {system}, which cannot rate this match.",
                ladder=escape(view.ladder.name),
                system=view.system.title,
            ),
        ]
        return Reply(card(_title(view), lines, colour=GREY))
    if view.result:
        lines += ["", _played(view.result)]
        rows = [[Button(tr("Rematch"), actions.TeamsRematch(view.offer_id, view.choice), ButtonStyle.primary)]]
        footer, for_a_queue = view.ladder.name, Button(tr("Queue again"), actions.QueueAgain())
    else:
        lines += [offer_line(*link) for link in view.links[:2]]
        rows, for_a_queue = _result_rows(view), Button(tr("Replace a player"), actions.AskWhoLeavesTeams(view.offer_id))
        order = tr("/report-group takes a full finishing order") if len(view.teams) > 2 else None
        footer = footer_of(view.ladder.name, tr("mean rating, and odds by {system}", system=view.system.title), order)
    rows[-1] += [
        *([_other_choice(view)] if view.choices > 1 and not _has_no_teams(view) else []),
        *([for_a_queue] if view.is_from_queue else []),
    ]
    # A queue's other players were mentioned by its ready check.
    ping = [view.substitute.discord_id] if view.substitute and view.substitute.discord_id else []
    return Reply(card(_title(view), lines, footer=footer, colour=GREEN if view.result else BLUE), rows, ping=ping)


def rematch_question(view: TeamsView) -> Reply:
    after = view.result.match.number if view.result else 0
    asking = tr("How did the next game after #{number} end?", number=after) if after else tr("How did it end?")
    embed = card(tr("Rematch"), [*_team_lines(view, with_odds=True), "", asking])
    return Reply(embed, _result_rows(view, after), private=True)
