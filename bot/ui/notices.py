"""The message that tells people what waits for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.ratings.figures import listed
from bot.services.challenges import ChallengeView
from bot.services.events.views import News
from bot.services.matches.views import MatchView
from bot.services.notices import Notice
from bot.storage.messages import Problem
from bot.ui import actions
from bot.ui.cards import AMBER, Button, Reply, card, message_link
from bot.ui.matches.wording import offer_line, sentence, status_line
from bot.ui.text import bold, escape

MOST_LINES = 8
MOST_CHARACTERS = 3800  # An embed's text holds 4,096, and counts some characters twice.
_ALL_PERMISSIONS = ("View Channel", "Send Messages", "Embed Links")


def _lines(server_id: int, notice: Notice) -> list[str]:
    about = notice.about

    def linked(text: str) -> str:
        address = message_link(server_id, notice.channel_id, notice.message_id)
        return f"[{text}]({address})" if notice.message_id else text

    if isinstance(about, MatchView):
        lines = [f"{linked(f'#{about.match.number}')} {bold(sentence(about, 120))}", status_line(about)]
        if notice.is_for_organisers and not (about.turn and about.turn.move == "settle"):
            holds_up = f"It holds up {escape(about.event)}. " if about.event else ""
            lines.append(f"{holds_up}An organiser can settle it in `/pending`.")
        return lines
    if isinstance(about, ChallengeView):
        challenger, opponent = bold(about.challenger.name), bold(about.opponent.name)
        return [f"{opponent} accepted the {linked('challenge')} of {challenger}. Play, then report it there."]
    if isinstance(about, News):
        event, games = bold(about.state.event.name), escape(about.state.labels(about.pairings)[:400])
        if about.is_of_leavers:
            return [f"Someone has left {event} with a game open ({games}). `/event next` confirms the forfeit."]
        return [f"{event} has a new game for you: {games}. Report it with **My game**."]
    return [offer_line(*about)]


def _paired_in(notice: Notice) -> int | None:
    """The event in which the notice announces a game."""
    about = notice.about
    return about.state.event.id if isinstance(about, News) and not about.is_of_leavers else None


@dataclass
class _Batch:
    ids: list[int] = field(default_factory=list)
    told: set[int | None] = field(default_factory=set)  # Who has a line in it. None stands for the organisers.
    event_id: int | None = None  # A message has one **My game** button.
    size: int = 0

    def take(self, notice_id: int, notice: Notice, size: int) -> bool:
        people, event_id = {*notice.players, *([None] if notice.is_for_organisers else [])}, _paired_in(notice)
        has_room = not self.ids or (len(self.ids) < MOST_LINES and self.size + size <= MOST_CHARACTERS)
        if has_room and (None in (event_id, self.event_id) or event_id == self.event_id):
            self.told |= people
            self.event_id = self.event_id or event_id
        elif isinstance(notice.about, News) or not people <= self.told:
            return False  # Otherwise it is only counted, since its people find it under **What waits for me**.
        self.ids.append(notice_id)
        self.size += size
        return True


def batches(server_id: int, notices: Mapping[int, Notice]) -> list[list[int]]:
    """Shares notices out between messages, by their ids, so that everyone who is mentioned has a line to read."""
    made: list[_Batch] = []
    for notice_id, notice in notices.items():
        size = sum(len(line) + 1 for line in _lines(server_id, notice))
        if not any(batch.take(notice_id, notice, size) for batch in made):
            made.append(_Batch())
            made[-1].take(notice_id, notice, size)
    return [batch.ids for batch in made]


def notice_message(server_id: int, notices: Sequence[Notice]) -> Reply:
    """For one of `batches`. A notice and its reminder that were held up together are said once."""
    paragraphs = dict.fromkeys(tuple(_lines(server_id, notice)) for notice in notices[:MOST_LINES])
    lines = [line for paragraph in paragraphs for line in paragraph]
    if len(notices) > MOST_LINES:
        lines.append(f"And {len(notices) - MOST_LINES} more.")
    title = "Still waiting" if all(notice.is_reminder for notice in notices) else "Your move"
    people = list(dict.fromkeys(account for notice in notices for account in notice.players))
    buttons = [Button("What waits for me", actions.OpenPending())]
    if event_id := next(filter(None, map(_paired_in, notices)), None):
        buttons.insert(0, Button("My game", actions.MyGame(event_id)))
    return Reply(card(title, lines, colour=AMBER), [buttons], ping=people)


def _cause(problem: Problem, missing: Sequence[str] = ()) -> str:
    if problem == "archived":
        return "That thread is archived. Reopen it."
    return f"My role needs {listed(list(missing or _ALL_PERMISSIONS))} there."


def out_of_reach_line(channel_id: int, problem: Problem) -> str:
    return f"⚠️ I cannot post or update my messages in <#{channel_id}>. {_cause(problem)}"


def refused_post(channel_id: int, problem: Problem, missing: Sequence[str]) -> Reply:
    """For the organiser whose change should have been posted in another channel."""
    lines = [
        f"That is saved, but I cannot post it in <#{channel_id}>. {_cause(problem, missing)}",
        "I will post it when that is put right, or when someone next uses one of my commands there.",
    ]
    return Reply(card("The players have not been told", lines, colour=AMBER), private=True)


def with_missing_permissions(reply: Reply, missing: Sequence[str]) -> Reply:
    """For a message that goes as a follow-up to someone's command."""
    if not missing:
        return reply
    warning = f"To post here by myself and keep this message up to date, my role needs {listed(list(missing))}."
    return replace(reply, embed=reply.embed.copy().add_field(name="⚠️ For organisers", value=warning, inline=False))


def pointer(notice: Reply, channel_id: int, problem: Problem, missing: Sequence[str]) -> Reply:
    """Stands for a notice in another channel. It repeats nothing, since the notice's own channel may be private."""
    line = f"Something waits for you in <#{channel_id}>, where I cannot post. {_cause(problem, missing)}"
    if problem == "channel deleted":
        line = "Something waits for you, from a channel that has been deleted."
    return replace(notice, embed=card(notice.embed.title or "", [line], colour=AMBER))
