"""The card of teams that have been made even, which shows their result once they have played."""

from discord import ButtonStyle

from bot.figures import whole
from bot.services.teams import REPLACED, TeamsView
from bot.ui import actions
from bot.ui.cards import BLUE, GREEN, GREY, Button, Reply, card, footer_of
from bot.ui.matches.wording import offer_line, sentence
from bot.ui.text import bold, escape
from bot.words import ordinal


def _has_no_teams(view: TeamsView) -> bool:
    """Whether a queue has gathered players who each play for themselves."""
    return view.is_from_queue and all(len(team) == 1 for team in view.teams)


def _labels(view: TeamsView) -> list[str]:
    if _has_no_teams(view):
        return [player.name for (player,) in view.teams]
    return [f"Team {number}" for number in range(1, len(view.teams) + 1)]


def _team_lines(view: TeamsView, *, with_odds: bool) -> list[str]:
    lines = []
    for index, (label, team) in enumerate(zip(_labels(view), view.teams, strict=True)):
        odds = f" · {whole(view.ratings[index])} · **{whole(100 * view.odds[index])}%**" if view.odds else ""
        lines.append(bold(label) + (odds if with_odds else ""))
        lines += [] if _has_no_teams(view) else [escape(" + ".join(player.name for player in team))]
    return lines


def _result_rows(view: TeamsView, after: int = 0) -> list[list[Button]]:
    won = [
        Button(f"{label} won", actions.TeamWon(view.offer_id, view.choice, number, after), ButtonStyle.primary)
        for number, label in enumerate(_labels(view), 1)
    ]
    has_draw = len(view.teams) == 2 and view.offers_draws
    return [won[:5], won[5:], [Button("Draw", actions.TeamWon(view.offer_id, view.choice, 0, after))] * has_draw]


def _title(view: TeamsView) -> str:
    if _has_no_teams(view):
        return "The players"
    rank = view.choice + (0 if view.substitute else 1)
    if rank == 0:
        return "The teams, with a substitute"
    return "The fairest teams" if rank == 1 else f"The {ordinal(rank)} fairest teams"


def _other_choice(view: TeamsView) -> Button:
    if view.choice + 1 == view.choices:
        label = "Back to the first teams" if view.substitute else "Back to the fairest"
    else:
        label = "Split them again" if view.substitute and not view.choice else "Next fairest"
    return Button(label, actions.OtherTeams(view.offer_id, view.choice + 1))


def teams(view: TeamsView) -> Reply:
    if view.is_replaced:
        return Reply(card("", [REPLACED], colour=GREY))
    lines = _team_lines(view, with_odds=view.result is None)
    if not (view.odds or view.result):
        lines += ["", f"{escape(view.ladder.name)} now uses {view.system.title}, which cannot rate this match."]
        return Reply(card(_title(view), lines, colour=GREY))
    if view.result:
        match = view.result.match
        status = {"waiting": " It waits for confirmation.", "disputed": " It is disputed."}.get(match.status, "")
        lines += ["", f"Played as #{match.number}: {bold(sentence(view.result))}.{status}"]
        rows = [[Button("Rematch", actions.TeamsRematch(view.offer_id, view.choice), ButtonStyle.primary)]]
        footer, for_a_queue = view.ladder.name, Button("Queue again", actions.QueueAgain())
    else:
        lines += [offer_line(*link) for link in view.links[:2]]
        rows, for_a_queue = _result_rows(view), Button("Replace a player", actions.AskWhoLeavesTeams(view.offer_id))
        order = "/report-group takes a full finishing order" if len(view.teams) > 2 else None
        footer = footer_of(view.ladder.name, f"mean rating, and odds by {view.system.title}", order)
    rows[-1] += [
        *([_other_choice(view)] if view.choices > 1 and not _has_no_teams(view) else []),
        *([for_a_queue] if view.is_from_queue else []),
    ]
    # A queue's other players were mentioned by its ready check.
    ping = [view.substitute.discord_id] if view.substitute and view.substitute.discord_id else []
    return Reply(card(_title(view), lines, footer=footer, colour=GREEN if view.result else BLUE), rows, ping=ping)


def rematch_question(view: TeamsView) -> Reply:
    after = view.result.match.number if view.result else 0
    asking = f"How did the next game after #{after} end?" if after else "How did it end?"
    embed = card("Rematch", [*_team_lines(view, with_odds=True), "", asking])
    return Reply(embed, _result_rows(view, after), private=True)
