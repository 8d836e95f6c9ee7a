"""Teams that have been made even."""

from discord import ButtonStyle

from bot.ratings.figures import ordinal, whole
from bot.services.teams import TeamsView
from bot.ui import actions
from bot.ui.cards import Button, Reply, card, footer_of
from bot.ui.text import escape


def teams(view: TeamsView) -> Reply:
    lines, won = [], []
    for number, (team, rating, odds) in enumerate(zip(view.teams, view.ratings, view.odds, strict=True), 1):
        lines.append(f"**Team {number}** · {whole(rating)} · **{whole(100 * odds)}%**")
        lines.append(escape(" + ".join(player.name for player in team)))
        won.append(
            Button(f"Team {number} won", actions.TeamWon(view.offer_id, view.choice, number), ButtonStyle.primary)
        )
    others = []
    if len(view.teams) == 2 and view.system.rates_draws:
        others.append(Button("Draw", actions.TeamWon(view.offer_id, view.choice, 0)))
    if view.choices > 1:
        label = "Next fairest" if view.choice + 1 < view.choices else "Back to the fairest"
        others.append(Button(label, actions.OtherTeams(view.offer_id, view.choice + 1)))
    title = f"The {ordinal(view.choice + 1)} fairest teams" if view.choice else "The fairest teams"
    order = "/report-group takes a full finishing order" if len(view.teams) > 2 else None
    footer = footer_of(view.ladder.name, f"mean rating, and odds by {view.system.title}", order)
    return Reply(card(title, lines, footer=footer), [won[:5], won[5:], others])
