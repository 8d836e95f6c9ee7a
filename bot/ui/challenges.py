"""A challenge's message, and suggested opponents."""

from functools import partial

from discord import ButtonStyle

from bot.figures import signed, whole
from bot.language import Phrase, tr, tr_count
from bot.ratings.games import Result
from bot.services.challenges import ChallengeView, Stakes
from bot.services.events.history import MET_LATELY_DAYS
from bot.services.opponents import Reach, Suggestions
from bot.ui import actions, tables
from bot.ui.cards import AMBER, BLUE, GREY, MOST_IN_A_ROW, MOST_OPTIONS, Button, MemberMenu, Menu, Reply, Row, card
from bot.ui.events.wording import short
from bot.ui.matches.wording import offer_line, short_name
from bot.ui.results import result_buttons
from bot.ui.text import bold, escape, relative_time
from bot.words import ordinal, with_label

_ENDINGS = {
    "declined": Phrase("It was declined."),
    "withdrawn": Phrase("It was called off.", context="a challenge"),
    "expired": Phrase("It has expired."),
    "played": Phrase("It was played, and the result has been reported."),
}
_WORTH: dict[Result, Phrase] = {
    "win": Phrase("{change} a win"),
    "draw": Phrase("{change} a draw"),
    "loss": Phrase("{change} a loss"),
}
MOST_IN_REACH_LISTED = 10


def stake_lines(stakes: Stakes, first: str, second: str) -> list[str]:
    lines = []
    for result, breakdowns in stakes.results.items():
        own, other = (signed(b.after.rating - b.before.rating) for b in breakdowns)
        lines.append(
            {
                "win": tr("{name} wins: {changes}", name=escape(first), changes=f"**{own}** / {other}"),
                "draw": tr("Draw: {changes}", changes=f"{own} / {other}"),
                "loss": tr("{name} wins: {changes}", name=escape(second), changes=f"{own} / **{other}**"),
            }[result]
        )
    for side, (name, results) in enumerate(zip((first, second), stakes.by_home, strict=False)):
        own_view = list(results.values())[:: -1 if side else 1]
        moves = [signed(both[side].after.rating - both[side].before.rating) for both in own_view]
        worth = ", ".join(_WORTH[result].format(change=move) for move, result in zip(moves, results, strict=True))
        lines.append(with_label(f"{escape(name)} {stakes.style.sides[0].phrase}", worth))
    if stakes.system.counts_scores:
        lines.append(tr("A score multiplies a win by 0.5 to 2, by its margin."))
    return lines


def _ending(view: ChallengeView) -> str:
    challenge, forfeit = view.challenge, view.place and view.place.forfeit
    if view.match:
        return tr("It was played: see #{number}.", number=view.match.number)
    if challenge.awaits_organiser:
        cause = tr("It was not played in time.") if challenge.was_accepted else tr("It was not answered.")
        cause = str(_ENDINGS["declined"]) if challenge.status == "declined" else cause
        return " ".join([cause, tr("An organiser decides whether {name} forfeits.", name=bold(view.opponent.name))])
    if forfeit in ("forfeit-win", "forfeit-loss"):
        return tr(
            "{name} won by forfeit.", name=bold((view.challenger if forfeit == "forfeit-win" else view.opponent).name)
        )
    return str(_ENDINGS[challenge.status])


def _beginning(view: ChallengeView) -> str:
    """Says how a challenge that is over came about."""
    first, second = bold(view.challenger.name), bold(view.opponent.name)
    if view.challenge.is_from_queue:
        return tr("The queue paired {first} and {second}.", first=first, second=second)
    if view.place:
        event = escape(view.place.event)
        return tr("{challenger} challenged {opponent} in {event}.", challenger=first, opponent=second, event=event)
    return tr("{challenger} challenged {opponent}.", challenger=first, opponent=second)


def _heading(view: ChallengeView) -> str:
    first, second = bold(view.challenger.name), bold(view.opponent.name)
    if view.place and view.place.rank:
        return tr(
            "{challenger} challenges {opponent} for {nth} place in {event}.",
            challenger=first,
            opponent=second,
            nth=ordinal(view.place.rank),
            event=escape(view.place.event),
        )
    own, other = (whole(breakdown.before.rating) for breakdown in view.stakes.results["win"])
    first, second = f"{first} ({own})", f"{second} ({other})"
    if view.challenge.is_from_queue:
        return tr("The queue has paired {first} and {second}.", first=first, second=second)
    return tr("{challenger} challenges {opponent}.", challenger=first, opponent=second)


def challenge_lines(view: ChallengeView) -> list[str]:
    if view.challenge.deadline is None:
        return [_beginning(view), _ending(view)]
    heading, when = _heading(view), relative_time(view.challenge.deadline)
    if view.challenge.status != "open":
        return [heading, tr("Accepted. Play, then report it here; it expires {when}.", when=when)]
    if view.place:
        return [heading, tr("It expires {when}. To decline or not to answer can be a forfeit.", when=when)]
    return [heading, tr("It expires {when}.", when=when)]


def challenge_buttons(view: ChallengeView, page: int = actions.ON_ITS_MESSAGE, me: int | None = None) -> list[Button]:
    """In the list of all that waits for `me`, each button names the opponent."""
    challenge = view.challenge
    rival = short_name((view.opponent if me == challenge.challenger else view.challenger).name)
    if challenge.awaits_organiser:
        settle = partial(actions.SettleChallenge, challenge.id, page=page)
        buttons = [Button(tr("Confirm forfeit"), settle(True)), Button(tr("No forfeit"), settle(False))]
        return buttons if page == actions.ON_ITS_MESSAGE else _naming(short_name(view.opponent.name), buttons)
    decline = actions.Decline(challenge.id, page)
    call_off = Button(tr("Call off", context="a challenge"), decline)
    if challenge.status == "accepted":
        style, played = view.stakes.style, partial(actions.Played, challenge.id, page=page)
        buttons = [*result_buttons(style, style.offers_draws, played), call_off]
        whose = tr("against {name}", name=rival)
    elif me == challenge.challenger:
        buttons, whose = [call_off], tr("against {name}", name=rival)
    else:
        accept = Button(tr("Accept"), actions.Accept(challenge.id, page), ButtonStyle.success)
        buttons, whose = [accept, Button(tr("Decline"), decline)], tr("{name}'s challenge", name=rival)
    return buttons if me is None else _naming(whose, buttons)


def _naming(whose: str, buttons: list[Button]) -> list[Button]:
    return [button._replace(label=with_label(button.label, whose)) for button in buttons]


def challenge_message(view: ChallengeView) -> Reply:
    if not view.challenge.is_live:
        rows = [challenge_buttons(view)] if view.challenge.awaits_organiser else []
        embed = card(
            tr("Challenge", context="noun"),
            challenge_lines(view),
            footer=view.ladder.name,
            colour=AMBER if rows else GREY,
        )
        return Reply(
            embed, [[Button(tr("Queue again"), actions.QueueAgain())]] if view.challenge.is_from_queue else rows
        )
    is_open = view.challenge.status == "open"
    stakes = [(tr("Stakes"), stake_lines(view.stakes, view.challenger.name, view.opponent.name))]
    lines = [*challenge_lines(view), *(offer_line(*offer) for offer in view.offers[:2])]
    embed = card(
        tr("Challenge", context="noun"), lines, stakes, footer=view.ladder.name, colour=AMBER if is_open else BLUE
    )
    told = [view.challenger, view.opponent] if view.challenge.is_from_queue else [view.opponent] if is_open else []
    ping = [player.discord_id for player in told if player.discord_id]
    return Reply(embed, [challenge_buttons(view)], ping=ping, is_live=True)


def in_reach(found: Reach) -> Reply:
    state, places = found.state, found.places
    lines = [tr("You are {nth} in {event}.", nth=ordinal(places[found.entrant]), event=bold(state.event.name))]
    free = [entrant for entrant, obstacle in found.obstacles.items() if not obstacle]
    if found.own_obstacle:
        lines.append(escape(found.own_obstacle))
    elif not found.obstacles:
        lines.append(tr("Nobody above you can be challenged."))
    elif len(found.obstacles) > MOST_IN_REACH_LISTED:
        lines.append(
            tr_count(
                "You can challenge {count} of those above you.",
                "You can challenge {count} of those above you.",
                len(free),
            )
        )
    else:
        for entrant, obstacle in found.obstacles.items():
            lines.append(
                f"`{places[entrant]:\u00a0>2}` {f'*{escape(obstacle)}*' if obstacle else bold(short(state, entrant))}"
            )
    challenge = partial(actions.ChallengeEntrant, state.event.id, state.ladder.id)
    rows: list[Row] = [[Button(tr("Challenge {name}", name=short(state, e)), challenge(*state.ids(e))) for e in free]]
    if len(free) > MOST_IN_A_ROW:
        options, rows = [(f"{places[e]}. {short(state, e)}", state.ids(e)[0]) for e in free[: 4 * MOST_OPTIONS]], []
        for start in range(0, len(options), MOST_OPTIONS):
            part = options[start : start + MOST_OPTIONS]
            rows.append([Menu(tr("Challenge someone from {first} down", first=part[0][0]), challenge(0, start), part)])
    anyone = MemberMenu(tr("Challenge any member"), actions.ChallengeMember(state.ladder.id))
    return Reply(
        card(tr("Whom to play"), lines, footer=tr("Win, and you take their place.")), [*rows, [anyone]], private=True
    )


def suggestions(found: Suggestions) -> Reply:
    ladder, rows = found.ladder, found.rows
    lines = [
        tr(
            "Active members near your {rating}, whom you have not met for {days} days:",
            rating=whole(found.rating),
            days=MET_LATELY_DAYS,
        )
    ]
    lines += [tables.row_line(row) for row in rows] or [tr("Nobody fits just now.")]
    lines += ["", escape(found.hint)] if found.hint else []
    buttons = [
        Button(tr("Challenge {name}", name=r.name[:24]), actions.IssueChallenge(r.player_id, ladder.id)) for r in rows
    ]
    anyone = MemberMenu(tr("Challenge any member"), actions.ChallengeMember(ladder.id))
    return Reply(card(tr("Whom to play"), lines, footer=ladder.name), [buttons, [anyone]], private=True)
