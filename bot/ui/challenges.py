"""A challenge's message, and suggested opponents."""

from discord import ButtonStyle

from bot.ratings.figures import signed, whole
from bot.ratings.games import Result
from bot.services.challenges import MET_LATELY_DAYS, ChallengeView, Stakes
from bot.storage.ladders import Ladder
from bot.storage.standings import Row
from bot.ui import actions, tables
from bot.ui.cards import AMBER, BLUE, GREY, Button, Reply, card
from bot.ui.text import bold, escape, relative_time

OWN_RESULTS: dict[Result, str] = {"win": "I won", "draw": "Draw", "loss": "I lost"}
_ENDINGS = {
    "declined": "It was declined.",
    "withdrawn": "It was called off.",
    "expired": "It has expired.",
    "played": "It was played, and the result has been reported.",
}


def stake_lines(stakes: Stakes, first: str, second: str) -> list[str]:
    lines = []
    for result, breakdowns in stakes.items():
        own, other = (signed(b.after.rating - b.before.rating) for b in breakdowns)
        lines.append(
            {
                "win": f"{escape(first)} wins: **{own}** / {other}",
                "draw": f"Draw: {own} / {other}",
                "loss": f"{escape(second)} wins: {own} / **{other}**",
            }[result]
        )
    return lines


def challenge_message(view: ChallengeView) -> Reply:
    challenge = view.challenge
    if challenge.deadline is None:
        lines = [f"{bold(view.challenger.name)} challenged {bold(view.opponent.name)}.", _ENDINGS[challenge.status]]
        return Reply(card("Challenge", lines, footer=view.ladder.name, colour=GREY))
    own, other = (whole(breakdown.before.rating) for breakdown in view.stakes["win"])
    lines = [f"{bold(view.challenger.name)} ({own}) challenges {bold(view.opponent.name)} ({other})."]
    is_open = challenge.status == "open"
    if is_open:
        lines.append(f"It expires {relative_time(challenge.deadline)}.")
        buttons = [
            Button("Accept", actions.Accept(challenge.id), ButtonStyle.success),
            Button("Decline", actions.Decline(challenge.id)),
        ]
    else:
        lines.append(f"Accepted. Play, then report it here; it expires {relative_time(challenge.deadline)}.")
        buttons = [
            Button(OWN_RESULTS[result], actions.Played(challenge.id, result), ButtonStyle.primary)
            for result in view.stakes
        ]
        buttons.append(Button("Call off", actions.Decline(challenge.id)))
    stakes = [("Stakes", stake_lines(view.stakes, view.challenger.name, view.opponent.name))]
    embed = card("Challenge", lines, stakes, footer=view.ladder.name, colour=AMBER if is_open else BLUE)
    return Reply(embed, [buttons], ping=[view.opponent.discord_id] if is_open and view.opponent.discord_id else [])


def suggestions(ladder: Ladder, rating: float, rows: list[Row]) -> Reply:
    lines = [f"Active members near your {whole(rating)}, whom you have not met for {MET_LATELY_DAYS} days:"]
    lines += [tables.row_line(row) for row in rows] or ["Nobody fits just now. `/challenge` can still name anyone."]
    buttons = [Button(f"Challenge {r.name[:24]}", actions.IssueChallenge(r.player_id, ladder.id)) for r in rows]
    return Reply(card("Whom to play", lines, footer=ladder.name), [buttons], private=True)
