"""A queue's standing card, its ready check, and what an organiser can do to it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

import discord
from discord import ButtonStyle

from bot.language import tr, tr_count
from bot.pairing.teams import sizes_of
from bot.services.open_queues import QueueCard
from bot.services.queues.joining import Joined
from bot.services.queues.line import CallView, Line, Waiting
from bot.storage.players import Player
from bot.storage.queues import Queue
from bot.ui import actions
from bot.ui.cards import (
    AMBER,
    BLUE,
    GREEN,
    GREY,
    MOST_OPTIONS,
    Button,
    Option,
    Reply,
    card,
    footer_of,
    message_link,
    notice,
)
from bot.ui.forms import form, member_field, menu_field
from bot.ui.text import escape, relative_time
from bot.words import listed, with_label

MOST_NAMED = 25
_MOST_ROWS = 5  # Of buttons and menus, in one message.


def _title(queue: Queue) -> str:
    if queue.size == queue.teams > 2:
        return tr_count("Queue: {count} player, no teams", "Queue: {count} players, no teams", queue.size)
    sizes = map(str, sizes_of(queue.size, queue.teams))
    return tr(
        "Queue: {sizes}", sizes=reduce(lambda one, other: tr("{first} v {second}", first=one, second=other), sizes)
    )


def _names(players: Iterable[Player]) -> str:
    return escape(listed([player.name for player in players], MOST_NAMED))


def _of(waiting: Iterable[Waiting]) -> str:
    return _names(one.player for one in waiting)


def _check_lines(line: Line) -> list[str]:
    """Says who is ready, and who has yet to answer by when."""
    ready = [one for one in line.waiting if one.place.is_ready]
    lines = ["✅ " + tr("Ready: {names}", names=_of(ready))] if ready else []
    for call in line.calls:
        if asked := [one for one in line.waiting if one.place.call_id == call.id and not one.place.is_ready]:
            waiting = tr_count(
                "Waiting for {names}. Their time ends {when}.",
                "Waiting for {names}. Their time ends {when}.",
                len(asked),
                names=_of(asked),
                when=relative_time(call.ends_at),
            )
            lines.append(f"⏳ {waiting}")
    return lines


def _repeat_lines(line: Line) -> list[str]:
    reached = tr(
        "These players have played each other as often today as the ladder allows, so they wait for someone else."
    )
    return [reached] if line.is_at_the_repeat_limit else []


def _buttons(line: Line, call_id: int = 0) -> list[Button]:
    where = line.queue.id, call_id
    join = Button(tr("Join"), actions.JoinQueue(*where), ButtonStyle.primary)
    ready = Button(tr("Ready"), actions.SayReady(*where), ButtonStyle.success)
    return [
        *([ready] if line.calls else []),
        *([] if call_id and line.next_match else [join]),
        Button(tr("Leave"), actions.LeaveQueue(*where)),
        Button(tr("Manage"), actions.ManageQueue(line.queue.id)),
    ]


def queue_card(line: Line | None) -> Reply:
    if line is None:
        return Reply(card(tr("Queue"), [tr("This queue is closed.")], colour=GREY))
    if line.pause:
        return Reply(
            card(_title(line.queue), [tr("This queue is paused. {reason}", reason=escape(line.pause))], colour=GREY)
        )
    count = tr("{waiting} of {size}", waiting=min(len(line.waiting), line.queue.size), size=line.queue.size)
    lines = [
        with_label(f"**{count}**", _of(line.waiting))
        if line.waiting
        else tr("Nobody is waiting. Press **Join** for a game.")
    ]
    if line.calls:
        lines.append(
            tr("Checking who is ready: {ready} so far.", ready=sum(one.place.is_ready for one in line.waiting))
        )
    footer = footer_of(line.ladder.name, tr("a place lapses after an hour"))
    embed = card(
        _title(line.queue), [*lines, *_repeat_lines(line)], footer=footer, colour=AMBER if line.calls else BLUE
    )
    return Reply(embed, [_buttons(line)])


def spent(_: object = None) -> Reply:
    return Reply(card("", [tr("This message is out of date.")], colour=GREY), is_spent=True)


def ready_check(view: CallView | None) -> Reply:
    if view is None:
        return spent()
    call, line, dropped = view
    out = [tr("Not ready in time, and out of the queue: {names}", names=_names(dropped))] if dropped else []
    if call.outcome == "started":
        return Reply(card("", [tr("Everyone is ready, and the match is below."), *out], colour=GREEN))
    if call.outcome:
        ending = tr("The ready check was called off.")
        if call.outcome == "failed":
            ending = (
                tr("The match could not start. The others keep their places.")
                if line.waiting
                else tr("The match could not start.")
            )
        return Reply(card("", [ending, *out], colour=GREY), [[Button(tr("Join the queue"), actions.QueueAgain())]])
    lacking = line.queue.size - len(line.waiting)
    opening = (
        tr_count("There is room for {count} more.", "There is room for {count} more.", lacking)
        if lacking > 0
        else tr("The queue is full. Press **Ready** to play now.")
    )
    lines = [tr("Everyone is ready. I am making the teams.")]
    if not line.is_all_ready:
        lines = [*(_repeat_lines(line) or [opening]), *_check_lines(line)]
    asked = [one.discord_id for one in line.waiting if one.place.call_id == call.id]
    embed = card(tr("Are you ready?"), [*lines, *out], footer=line.ladder.name, colour=AMBER)
    return Reply(embed, [_buttons(line, call.id)], ping=list(filter(None, asked)))


def joined(result: Joined) -> Reply:
    """Tells a member privately where they stand, after a second Join or a press that was not on the queue's card."""
    own = result.place
    if own is None and result.was_waiting:
        return notice(tr("You have an opponent. `/pending` shows your challenge."))
    if own is None:
        return notice(tr("You have an opponent. Your challenge is below."))
    if own.call_id and own.is_ready:
        return notice(tr("You are in the next match."))
    if own.call_id:
        return notice(tr("You are in the next match. Press **Ready** to play now."))
    if result.was_waiting:
        return notice(tr("You are in the queue already. Your place now lapses {when}.", when=relative_time(own.until)))
    return notice(
        tr(
            "You are in the queue, which has {waiting} of {size}.",
            waiting=len(result.line.waiting),
            size=result.line.queue.size,
        )
    )


def with_ways_in(reply: Reply, cards: Sequence[QueueCard]) -> Reply:
    """Adds a link to each queue's card, and a button for the channel's own.

    Another channel's queue gets no button, since the member may be unable to see its ready check.
    """
    embed = reply.embed.copy()
    links = [
        f"[{_title(one.queue)}]({message_link(one.server_id, one.queue.channel_id, one.message_id)})"
        for one in cards
        if one.message_id
    ]
    if links:
        embed.add_field(name=tr("For a game now"), value="\n".join(links), inline=False)
    join = [Button(tr("Join the queue"), actions.QueueAgain(), ButtonStyle.primary) for one in cards if one.is_here]
    has_room = len(reply.rows) < _MOST_ROWS
    return replace(reply, embed=embed, rows=[join, *reply.rows] if join and has_room else reply.rows)


def management(line: Line) -> Reply:
    queue = line.queue
    buttons = [
        Button(tr("Replace a player"), actions.AskWhoLeavesQueue(queue.id)),
        Button(tr("Clear the queue"), actions.ClearQueue(queue.id), ButtonStyle.danger),
    ]
    lines = [tr("Waiting: {names}", names=_of(line.waiting)) if line.waiting else tr("Nobody is waiting.")]
    lines.append(tr("`/queue close` ends it. `/queue open` with the same options moves its card down."))
    return Reply(card(_title(queue), lines), [buttons if line.waiting else []], private=True)


def replacement_form(action: actions.Action, players: Sequence[Player], *, needs_substitute: bool) -> discord.ui.Modal:
    leaving = menu_field(
        "leaving", tr("Who leaves?"), [Option(p.name, p.id) for p in dict.fromkeys(players)][:MOST_OPTIONS]
    )
    coming = (
        member_field("substitute", tr("Who takes their place?"), fewest=1)
        if needs_substitute
        else member_field("substitute", tr("Who takes their place? (optional)"))
    )
    return form(tr("Replace a player"), action, leaving, coming)
