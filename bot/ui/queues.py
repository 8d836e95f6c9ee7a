"""A queue's standing card, its ready check, and what an organiser can do to it."""

from collections.abc import Iterable, Sequence

import discord
from discord import ButtonStyle

from bot.pairing.teams import sizes_of
from bot.services.queues.joining import Joined
from bot.services.queues.line import CallView, Line, Waiting
from bot.storage.players import Player
from bot.storage.queues import Queue
from bot.ui import actions
from bot.ui.cards import AMBER, BLUE, GREEN, GREY, MOST_OPTIONS, Button, Option, Reply, card, footer_of, notice
from bot.ui.forms import form, member_field, menu_field
from bot.ui.text import escape, relative_time
from bot.words import listed

MOST_NAMED = 25


def _title(queue: Queue) -> str:
    if queue.size == queue.teams > 2:
        return f"Queue: {queue.size} players, no teams"
    return f"Queue: {' v '.join(map(str, sizes_of(queue.size, queue.teams)))}"


def _names(players: Iterable[Player]) -> str:
    return escape(listed([player.name for player in players], MOST_NAMED))


def _of(waiting: Iterable[Waiting]) -> str:
    return _names(one.player for one in waiting)


def _check_lines(line: Line) -> list[str]:
    """Says who is ready, and who has yet to answer by when."""
    ready = [one for one in line.waiting if one.place.is_ready]
    lines = [f"✅ Ready: {_of(ready)}"] if ready else []
    for call in line.calls:
        if asked := [one for one in line.waiting if one.place.call_id == call.id and not one.place.is_ready]:
            lines.append(f"⏳ Waiting for {_of(asked)}. Their time ends {relative_time(call.ends_at)}.")
    return lines


def _repeat_lines(line: Line) -> list[str]:
    reached = "These players have played each other as often today as the ladder allows, so they wait for someone else."
    return [reached] if line.is_at_the_repeat_limit else []


def _buttons(line: Line, call_id: int = 0) -> list[Button]:
    where = line.queue.id, call_id
    join = Button("Join", actions.JoinQueue(*where), ButtonStyle.primary)
    ready = Button("Ready", actions.SayReady(*where), ButtonStyle.success)
    return [
        *([ready] if line.calls else []),
        *([] if call_id and line.next_match else [join]),
        Button("Leave", actions.LeaveQueue(*where)),
        Button("Manage", actions.ManageQueue(line.queue.id)),
    ]


def queue_card(line: Line | None) -> Reply:
    if line is None:
        return Reply(card("Queue", ["This queue is closed."], colour=GREY))
    if line.pause:
        return Reply(card(_title(line.queue), [f"This queue is paused. {escape(line.pause)}"], colour=GREY))
    count = f"**{min(len(line.waiting), line.queue.size)} of {line.queue.size}**"
    lines = [f"{count}: {_of(line.waiting)}" if line.waiting else "Nobody is waiting. Press **Join** for a game."]
    if line.calls:
        lines.append(f"Checking who is ready: {sum(one.place.is_ready for one in line.waiting)} so far.")
    footer = footer_of(line.ladder.name, "a place lapses after an hour")
    embed = card(
        _title(line.queue), [*lines, *_repeat_lines(line)], footer=footer, colour=AMBER if line.calls else BLUE
    )
    return Reply(embed, [_buttons(line)])


def spent(_: object = None) -> Reply:
    return Reply(card("", ["This message is out of date."], colour=GREY), is_spent=True)


def ready_check(view: CallView | None) -> Reply:
    if view is None:
        return spent()
    call, line, dropped = view
    out = [f"Not ready in time, and out of the queue: {_names(dropped)}"] if dropped else []
    if call.outcome == "started":
        return Reply(card("", ["Everyone is ready, and the match is below.", *out], colour=GREEN))
    if call.outcome:
        ending = "The ready check was called off."
        if call.outcome == "failed":
            ending = "The match could not start." + (" The others keep their places." if line.waiting else "")
        return Reply(card("", [ending, *out], colour=GREY), [[Button("Join the queue", actions.QueueAgain())]])
    lacking = line.queue.size - len(line.waiting)
    opening = f"There is room for {lacking} more." if lacking > 0 else "The queue is full. Press **Ready** to play now."
    lines = ["Everyone is ready. I am making the teams."]
    if not line.is_all_ready:
        lines = [*(_repeat_lines(line) or [opening]), *_check_lines(line)]
    asked = [one.discord_id for one in line.waiting if one.place.call_id == call.id]
    embed = card("Are you ready?", [*lines, *out], footer=line.ladder.name, colour=AMBER)
    return Reply(embed, [_buttons(line, call.id)], ping=list(filter(None, asked)))


def joined(result: Joined) -> Reply:
    """Tells a member privately where they stand, after a second Join or a press that was not on the queue's card."""
    own = result.place
    if own is None:
        where = "`/pending` shows your challenge" if result.was_waiting else "Your challenge is below"
        return notice(f"You have an opponent. {where}.")
    if own.call_id:
        return notice("You are in the next match." + ("" if own.is_ready else " Press **Ready** to play now."))
    if result.was_waiting:
        return notice(f"You are in the queue already. Your place now lapses {relative_time(own.until)}.")
    return notice(f"You are in the queue, which has {len(result.line.waiting)} of {result.line.queue.size}.")


def management(line: Line) -> Reply:
    queue = line.queue
    buttons = [
        Button("Replace a player", actions.AskWhoLeavesQueue(queue.id)),
        Button("Clear the queue", actions.ClearQueue(queue.id), ButtonStyle.danger),
    ]
    lines = [f"Waiting: {_of(line.waiting)}" if line.waiting else "Nobody is waiting."]
    lines.append("`/queue close` ends it. `/queue open` with the same options moves its card down.")
    return Reply(card(_title(queue), lines), [buttons if line.waiting else []], private=True)


def replacement_form(action: actions.Action, players: Sequence[Player], *, needs_substitute: bool) -> discord.ui.Modal:
    leaving = menu_field(
        "leaving", "Who leaves?", [Option(p.name, p.id) for p in dict.fromkeys(players)][:MOST_OPTIONS]
    )
    label = "Who takes their place?" if needs_substitute else "Who takes their place? (optional)"
    return form("Replace a player", action, leaving, member_field("substitute", label, fewest=int(needs_substitute)))
