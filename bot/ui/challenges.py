"""A challenge's message, and suggested opponents."""

from functools import partial

from discord import ButtonStyle

from bot.figures import signed, whole
from bot.services.challenges import MET_LATELY_DAYS, ChallengeView, Stakes, Suggestions
from bot.ui import actions, tables
from bot.ui.cards import AMBER, BLUE, GREY, Button, MemberMenu, Reply, card
from bot.ui.matches.wording import offer_line, short_name
from bot.ui.results import result_buttons
from bot.ui.text import bold, escape, relative_time

_ENDINGS = {
    "declined": "It was declined.",
    "withdrawn": "It was called off.",
    "expired": "It has expired.",
    "played": "It was played, and the result has been reported.",
}


def stake_lines(stakes: Stakes, first: str, second: str) -> list[str]:
    lines = []
    for result, breakdowns in stakes.results.items():
        own, other = (signed(b.after.rating - b.before.rating) for b in breakdowns)
        lines.append(
            {
                "win": f"{escape(first)} wins: **{own}** / {other}",
                "draw": f"Draw: {own} / {other}",
                "loss": f"{escape(second)} wins: {own} / **{other}**",
            }[result]
        )
    for side, (name, results) in enumerate(zip((first, second), stakes.by_home, strict=False)):
        own_view = list(results.values())[:: -1 if side else 1]
        moves = [signed(both[side].after.rating - both[side].before.rating) for both in own_view]
        worth = ", ".join(f"{move} a {result}" for move, result in zip(moves, results, strict=True))
        lines.append(f"{escape(name)} {stakes.style.sides[0].phrase}: {worth}")
    if stakes.system.counts_scores:
        lines.append("A score multiplies a win by 0.5 to 2, by its margin.")
    return lines


def challenge_lines(view: ChallengeView) -> list[str]:
    challenge, challenger, opponent = view.challenge, bold(view.challenger.name), bold(view.opponent.name)
    if challenge.deadline is None:
        ending = f"It was played: see #{view.match.number}." if view.match else _ENDINGS[challenge.status]
        return [f"{challenger} challenged {opponent}.", ending]
    own, other = (whole(breakdown.before.rating) for breakdown in view.stakes.results["win"])
    heading, expires = f"{challenger} ({own}) challenges {opponent} ({other}).", relative_time(challenge.deadline)
    if challenge.status == "open":
        return [heading, f"It expires {expires}."]
    return [heading, f"Accepted. Play, then report it here; it expires {expires}."]


def challenge_buttons(view: ChallengeView, page: int = actions.ON_ITS_MESSAGE, me: int | None = None) -> list[Button]:
    """In the list of all that waits for `me`, each button names the opponent."""
    challenge = view.challenge
    rival = view.opponent if me == challenge.challenger else view.challenger
    whose = "" if me is None else f": against {short_name(rival.name)}"
    call_off = Button(f"Call off{whose}", actions.Decline(challenge.id, page))
    if challenge.status == "accepted":
        played = partial(actions.Played, challenge.id, page=page)
        return [*result_buttons(view.stakes.style.offers_draws, played, whose), call_off]
    if me == challenge.challenger:
        return [call_off]
    whose = "" if me is None else f": {short_name(rival.name)}'s challenge"
    return [
        Button(f"Accept{whose}", actions.Accept(challenge.id, page), ButtonStyle.success),
        call_off._replace(label=f"Decline{whose}"),
    ]


def challenge_message(view: ChallengeView) -> Reply:
    if not view.challenge.is_live:
        return Reply(card("Challenge", challenge_lines(view), footer=view.ladder.name, colour=GREY))
    is_open = view.challenge.status == "open"
    stakes = [("Stakes", stake_lines(view.stakes, view.challenger.name, view.opponent.name))]
    lines = [*challenge_lines(view), *(offer_line(*offer) for offer in view.offers[:2])]
    embed = card("Challenge", lines, stakes, footer=view.ladder.name, colour=AMBER if is_open else BLUE)
    ping = [view.opponent.discord_id] if is_open and view.opponent.discord_id else []
    return Reply(embed, [challenge_buttons(view)], ping=ping, is_live=True)


def suggestions(found: Suggestions) -> Reply:
    ladder, rows = found.ladder, found.rows
    lines = [f"Active members near your {whole(found.rating)}, whom you have not met for {MET_LATELY_DAYS} days:"]
    lines += [tables.row_line(row) for row in rows] or ["Nobody fits just now."]
    lines += ["", escape(found.hint)] if found.hint else []
    buttons = [Button(f"Challenge {r.name[:24]}", actions.IssueChallenge(r.player_id, ladder.id)) for r in rows]
    anyone = MemberMenu("Challenge any member", actions.ChallengeMember(ladder.id))
    return Reply(card("Whom to play", lines, footer=ladder.name), [buttons, [anyone]], private=True)
