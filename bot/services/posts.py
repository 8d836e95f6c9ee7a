"""Messages that wait to be posted: whether they are still news, what is in their way, and where they can go."""

from collections.abc import Collection
from typing import NamedTuple

from bot.durations import MINUTE
from bot.errors import Refusal
from bot.language import Phrase, tr
from bot.services.core.context import Context
from bot.services.events import pages
from bot.services.events.loading import load
from bot.services.events.state import State
from bot.storage import challenges, deadlines, events, messages, outbox, queues, round_pages, team_offers
from bot.storage.events import Event
from bot.storage.messages import Message, Problem

PODIUM_IS_NEWS_FOR = 7 * 24 * 60 * MINUTE
MATCH_IS_NEWS_FOR = 60 * MINUTE
TIME_TO_CHOOSE = 5 * MINUTE  # An organiser who is at hand has this long to pick a channel before all are told.


class Obstacle(NamedTuple):
    """Why the bot's messages do not reach a channel. Only `problem` is stored."""

    problem: Problem
    permission: Phrase | None = None  # A permission that the bot lacks there, under Discord's name for it.
    code: int | None = None  # Discord's code for its latest refusal there.


def _pages_in_play(state: State) -> set[tuple[int, int]]:
    """Returns the round and the part of each page that shows an unplayed game of a running event."""
    return set(pages.page_keys(state, state.unplayed if state.event.status == "running" else []))


def _is_news_of_a_queue(ctx: Context, message: Message) -> bool:
    db, server_id, subject_id = ctx.db, ctx.server.id, message.subject_id
    if message.kind == "ready check":
        call = queues.call(db, subject_id)
        return call is not None and call.outcome is None
    if message.kind == "challenge":
        challenge = challenges.get(db, server_id, subject_id)
        return bool(challenge and challenge.is_live and challenge.issued_at > ctx.now - MATCH_IS_NEWS_FOR)
    if message.kind == "teams":
        offer = team_offers.get(db, server_id, subject_id)
        return bool(offer and not offer.is_replaced and offer.made_at > ctx.now - MATCH_IS_NEWS_FOR)
    return message.kind == "queue" and queues.get(db, server_id, subject_id) is not None


def old_news(ctx: Context, waiting: Collection[Message]) -> list[Message]:
    """Returns the waiting messages that have nothing left to announce.

    A round is news while it has a game to play, an event's card while it runs, and a podium for a week after the end.
    A queue's card is news while it is open, its ready check while that runs, and a match that it made for an hour.
    """

    def is_news(message: Message) -> bool:
        if message.kind == "round":
            page = round_pages.get(ctx.db, message.subject_id)
            return not page.is_taken_back and (page.round, page.part) in _pages_in_play(load(ctx, page.event_id))
        if message.kind == "podium":
            recent = messages.podiums_since(ctx.db, ctx.server.id, ctx.now - PODIUM_IS_NEWS_FOR)
            return message.id in recent and load(ctx, message.subject_id).event.status == "ended"
        if message.kind in ("queue", "moved queue", "ready check", "challenge", "teams"):
            return _is_news_of_a_queue(ctx, message)
        return message.kind != "event" or load(ctx, message.subject_id).event.status == "running"

    return [message for message in waiting if not is_news(message)]


def give_up(ctx: Context, old: Collection[Message]) -> None:
    for message in old:
        messages.give_up(ctx.db, message)


def refused(ctx: Context, subjects: Collection[tuple[str, int]]) -> dict[int, Problem]:
    """Returns the channels in which a message about one of these subjects could not be posted, each with why."""
    unposted = messages.unposted(ctx.db, ctx.server.id)
    return {m.channel_id: m.problem for m in unposted if m.problem and (m.kind, m.subject_id) in subjects}


def stranded_events(ctx: Context) -> list[Event]:
    """Returns the events that still have something to post, and whose channel has been deleted."""
    gone = messages.deleted_channels(ctx.db, ctx.server.id)
    if not gone:
        return []
    podiums = [m for m in messages.unposted(ctx.db, ctx.server.id) if m.kind == "podium" and m.channel_id in gone]
    unannounced = {podium.subject_id: podium.channel_id for podium in set(podiums) - set(old_news(ctx, podiums))}
    return [
        event._replace(channel_id=unannounced.get(event.id, event.channel_id))
        for event in events.of_server(ctx.db, ctx.server.id)
        if event.id in unannounced or (event.status == "running" and event.channel_id in gone)
    ]


def note_stranded(ctx: Context) -> None:
    """Schedules a notice to the organisers for each stranded event, after a post was lost to a deleted channel."""
    for event in stranded_events(ctx):
        deadlines.put_unless_set(ctx.db, ctx.server.id, "tell stranded", event.id, ctx.now + TIME_TO_CHOOSE)


def move_event(ctx: Context, event_id: int, channel_id: int) -> Event:
    """Moves a stranded event to another channel, where its card, rounds and podium are posted again if still news.

    Nothing else moves an event: Discord cannot say who could see a deleted channel, so only an organiser can judge.
    """
    ctx.require_organiser()
    event = next((event for event in stranded_events(ctx) if event.id == event_id), None)
    if event is None:
        raise Refusal(tr("That event no longer needs a channel. /pending shows any that does."))
    events.save(ctx.db, event._replace(channel_id=channel_id))
    subjects: list[tuple[messages.MessageKind, int]] = [("event", event.id), ("podium", event.id)]
    subjects += (("round", page.id) for page in round_pages.of_event(ctx.db, event.id))
    for subject in subjects:
        for lost in messages.of_subject(ctx.db, ctx.server.id, *subject)[-1:]:
            messages.move(ctx.db, lost, channel_id)
            ctx.touch(*subject)
    outbox.unblock(ctx.db, outbox.blocked(ctx.db, ctx.server.id, event.channel_id))
    return event
