"""A challenge's message, and suggested opponents."""

from functools import partial

from discord import ButtonStyle

from bot.figures import signed, whole
from bot.services.challenges import ChallengeView, Stakes
from bot.services.events.history import MET_LATELY_DAYS
from bot.services.opponents import Reach, Suggestions
from bot.ui import actions, tables
from bot.ui.cards import AMBER, BLUE, GREY, MOST_IN_A_ROW, MOST_OPTIONS, Button, MemberMenu, Menu, Reply, Row, card
from bot.ui.events.wording import short
from bot.ui.matches.wording import offer_line, short_name
from bot.ui.results import result_buttons
from bot.ui.text import bold, escape, relative_time
from bot.words import ordinal

_ENDINGS = {
    "declined": "It was declined.",
    "withdrawn": "It was called off.",
    "expired": "It has expired.",
    "played": "It was played, and the result has been reported.",
}
MOST_IN_REACH_LISTED = 10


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


def _ending(view: ChallengeView) -> str:
    challenge, forfeit = view.challenge, view.place and view.place.forfeit
    if view.match:
        return f"It was played: see #{view.match.number}."
    if challenge.awaits_organiser:
        cause = "It was not played in time" if challenge.was_accepted else "It was not answered"
        cause = "It was declined" if challenge.status == "declined" else cause
        return f"{cause}. An organiser decides whether {bold(view.opponent.name)} forfeits."
    if forfeit in ("forfeit-win", "forfeit-loss"):
        return f"{bold((view.challenger if forfeit == 'forfeit-win' else view.opponent).name)} won by forfeit."
    return _ENDINGS[challenge.status]


def challenge_lines(view: ChallengeView) -> list[str]:
    challenge, challenger, opponent = view.challenge, bold(view.challenger.name), bold(view.opponent.name)
    if challenge.deadline is None:
        where = f" in {escape(view.place.event)}" if view.place else ""
        began = f"The queue paired {challenger} and {opponent}." if challenge.is_from_queue else None
        return [began or f"{challenger} challenged {opponent}{where}.", _ending(view)]
    own, other = (whole(breakdown.before.rating) for breakdown in view.stakes.results["win"])
    heading, expires = f"{challenger} ({own}) challenges {opponent} ({other}).", relative_time(challenge.deadline)
    if challenge.is_from_queue:
        heading = f"The queue has paired {challenger} ({own}) and {opponent} ({other})."
    if view.place and view.place.rank:
        heading = (
            f"{challenger} challenges {opponent} for {ordinal(view.place.rank)} place in {escape(view.place.event)}."
        )
    if challenge.status == "open":
        risk = " To decline or not to answer can be a forfeit." if view.place else ""
        return [heading, f"It expires {expires}.{risk}"]
    return [heading, f"Accepted. Play, then report it here; it expires {expires}."]


def challenge_buttons(view: ChallengeView, page: int = actions.ON_ITS_MESSAGE, me: int | None = None) -> list[Button]:
    """In the list of all that waits for `me`, each button names the opponent."""
    challenge = view.challenge
    rival = view.opponent if me == challenge.challenger else view.challenger
    whose = "" if me is None else f": against {short_name(rival.name)}"
    if challenge.awaits_organiser:
        whose = "" if page == actions.ON_ITS_MESSAGE else f": {short_name(view.opponent.name)}"
        settle = partial(actions.SettleChallenge, challenge.id, page=page)
        return [Button(f"Confirm forfeit{whose}", settle(True)), Button(f"No forfeit{whose}", settle(False))]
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
        rows = [challenge_buttons(view)] if view.challenge.awaits_organiser else []
        embed = card("Challenge", challenge_lines(view), footer=view.ladder.name, colour=AMBER if rows else GREY)
        return Reply(embed, [[Button("Queue again", actions.QueueAgain())]] if view.challenge.is_from_queue else rows)
    is_open = view.challenge.status == "open"
    stakes = [("Stakes", stake_lines(view.stakes, view.challenger.name, view.opponent.name))]
    lines = [*challenge_lines(view), *(offer_line(*offer) for offer in view.offers[:2])]
    embed = card("Challenge", lines, stakes, footer=view.ladder.name, colour=AMBER if is_open else BLUE)
    told = [view.challenger, view.opponent] if view.challenge.is_from_queue else [view.opponent] if is_open else []
    ping = [player.discord_id for player in told if player.discord_id]
    return Reply(embed, [challenge_buttons(view)], ping=ping, is_live=True)


def in_reach(found: Reach) -> Reply:
    state, places = found.state, found.places
    lines = [f"You are {ordinal(places[found.entrant])} in {bold(state.event.name)}."]
    free = [entrant for entrant, obstacle in found.obstacles.items() if not obstacle]
    if found.own_obstacle:
        lines.append(escape(found.own_obstacle))
    elif not found.obstacles:
        lines.append("Nobody above you can be challenged.")
    elif len(found.obstacles) > MOST_IN_REACH_LISTED:
        lines.append(f"You can challenge {len(free)} of those above you.")
    else:
        for entrant, obstacle in found.obstacles.items():
            lines.append(
                f"`{places[entrant]:\u00a0>2}` {f'*{escape(obstacle)}*' if obstacle else bold(short(state, entrant))}"
            )
    challenge = partial(actions.ChallengeEntrant, state.event.id, state.ladder.id)
    rows: list[Row] = [[Button(f"Challenge {short(state, e)}", challenge(*state.ids(e))) for e in free]]
    if len(free) > MOST_IN_A_ROW:
        options, rows = [(f"{places[e]}. {short(state, e)}", state.ids(e)[0]) for e in free[: 4 * MOST_OPTIONS]], []
        for start in range(0, len(options), MOST_OPTIONS):
            part = options[start : start + MOST_OPTIONS]
            rows.append([Menu(f"Challenge someone from {part[0][0]} down", challenge(0, start), part)])
    anyone = MemberMenu("Challenge any member", actions.ChallengeMember(state.ladder.id))
    return Reply(card("Whom to play", lines, footer="Win, and you take their place."), [*rows, [anyone]], private=True)


def suggestions(found: Suggestions) -> Reply:
    ladder, rows = found.ladder, found.rows
    lines = [f"Active members near your {whole(found.rating)}, whom you have not met for {MET_LATELY_DAYS} days:"]
    lines += [tables.row_line(row) for row in rows] or ["Nobody fits just now."]
    lines += ["", escape(found.hint)] if found.hint else []
    buttons = [Button(f"Challenge {r.name[:24]}", actions.IssueChallenge(r.player_id, ladder.id)) for r in rows]
    anyone = MemberMenu("Challenge any member", actions.ChallengeMember(ladder.id))
    return Reply(card("Whom to play", lines, footer=ladder.name), [buttons, [anyone]], private=True)
