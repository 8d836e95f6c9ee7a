"""The public messages that follow stored state, and how each is drawn. A use case only marks a subject as changed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from bot.services import challenges, teams
from bot.services.core import podiums
from bot.services.core.context import Context
from bot.services.events import ending
from bot.services.events import views as event_views
from bot.services.events.loading import load
from bot.services.events.state import State
from bot.services.matches import views
from bot.services.queues import line as queue_views
from bot.services.viewing import leaderboards
from bot.storage import messages
from bot.storage.messages import Message, MessageKind
from bot.ui import queues as queue_cards
from bot.ui import teams as team_cards
from bot.ui.cards import Reply
from bot.ui.challenges import challenge_message
from bot.ui.events import messages as event_messages
from bot.ui.matches.message import match_message
from bot.ui.settings import changed_podium
from bot.ui.tables import live_board, stopped_board

V = TypeVar("V")


@dataclass(frozen=True)
class Followed(Generic[V]):
    kind: MessageKind
    load: Callable[[Context, int], V]
    draw: Callable[[V], Reply]


MATCH = Followed("match", views.for_its_message, match_message)
CHALLENGE = Followed("challenge", challenges.view, challenge_message)
BOARD = Followed("board", leaderboards.leaderboard, live_board)
STOPPED_BOARD = Followed("stopped board", Context.ladder, stopped_board)
EVENT: Followed[State] = Followed("event", load, event_messages.event_card)
ROUND = Followed("round", event_views.round_page, event_messages.round_page)
PODIUM = Followed("podium", ending.podium, event_messages.podium)
TEAMS = Followed("teams", teams.view, team_cards.teams)
QUEUE = Followed("queue", queue_views.view, queue_cards.queue_card)
MOVED_QUEUE = Followed("moved queue", queue_views.view, queue_cards.spent)
READY_CHECK = Followed("ready check", queue_views.call_view, queue_cards.ready_check)
SEASON_PODIUM = Followed("season podium", podiums.for_its_message, changed_podium)
_EVERY: tuple[Followed[Any], ...] = (
    MATCH, CHALLENGE, BOARD, STOPPED_BOARD, EVENT, ROUND, PODIUM, TEAMS, QUEUE, MOVED_QUEUE, READY_CHECK, SEASON_PODIUM,
)  # fmt: skip
_BY_KIND = {followed.kind: followed for followed in _EVERY}


def as_it_should_be(ctx: Context, message: Message) -> Reply:
    followed = _BY_KIND[message.kind]
    return followed.draw(followed.load(ctx, message.subject_id))


class Shown(NamedTuple):
    """What an interaction has put in a message, from a state that may have changed again since."""

    kind: MessageKind
    subject_id: int
    digest: str


def note_posted(ctx: Context, shown: Shown, message_id: int) -> None:
    channel_id = ctx.caller.channel_id or 0
    messages.add(ctx.db, ctx.server.id, shown.kind, shown.subject_id, channel_id, (message_id, shown.digest))
