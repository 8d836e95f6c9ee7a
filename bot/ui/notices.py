"""The message that tells people what waits for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.ladder.facts import MAX_PLAYERS_A_MATCH
from bot.language import Phrase, tr, tr_count
from bot.services.challenges import ChallengeView
from bot.services.events.views import News
from bot.services.matches.views import MatchView
from bot.services.notices import Notice
from bot.services.posts import Obstacle
from bot.storage.events import Event
from bot.ui import actions
from bot.ui.cards import AMBER, GREEN, Button, ChannelMenu, Reply, card, message_link
from bot.ui.matches.wording import offer_line, sentence, status_line
from bot.ui.responding import BLOCKED_CODES
from bot.ui.text import bold, escape

MOST_LINES = 8
MOST_CHARACTERS = 3800  # An embed's text holds 4,096, and counts some characters twice.
MOST_PEOPLE = MAX_PLAYERS_A_MATCH  # Any one notice fits, and a message still has room to mention organisers.
VIEW_CHANNEL = Phrase("View Channel", context="Discord permission")
_MISSING_ACCESS, _MISSING_PERMISSIONS = 50001, 50013


def _stranded_line(event: Event) -> str:
    return tr(
        "The channel of {event} has been deleted, so I have nowhere to post its rounds and podium.",
        event=bold(event.name),
    )


def _report_lines(view: MatchView, address: str | None, *, is_for_organisers: bool) -> list[str]:
    number = f"[#{view.match.number}]({address})" if address else f"#{view.match.number}"
    lines = [f"{number} {bold(sentence(view, 120))}", status_line(view)]
    if is_for_organisers and not (view.turn and view.turn.move == "settle"):
        holds_up = [tr("It holds up {event}.", event=escape(view.event))] if view.event else []
        lines.append(" ".join([*holds_up, tr("An organiser can settle it in `/pending`.")]))
    return lines


def _challenge_line(view: ChallengeView, address: str | None) -> str:
    if view.challenge.awaits_organiser:
        line = Phrase("The {link}challenge{link_end} of {challenger} to {opponent} was not played. Is it a forfeit?")
    elif view.challenge.status == "open":
        line = Phrase(
            "{opponent} has yet to answer the {link}challenge{link_end} of {challenger}. Silence can be a forfeit."
        )
    else:
        line = Phrase("{opponent} accepted the {link}challenge{link_end} of {challenger}. Play, then report it there.")
    link, link_end = ("[", f"]({address})") if address else ("", "")
    return line.format(
        challenger=bold(view.challenger.name), opponent=bold(view.opponent.name), link=link, link_end=link_end
    )


def _news_line(news: News) -> str:
    event, games = bold(news.state.event.name), escape(news.state.labels(news.pairings)[:400])
    if news.is_of_leavers:
        return tr(
            "Someone has left {event} with a game open ({games}). `/event next` confirms the forfeit.",
            event=event,
            games=games,
        )
    return tr("{event} has a new game for you: {games}. Report it with **My game**.", event=event, games=games)


def _lines(server_id: int, notice: Notice) -> list[str]:
    about = notice.about
    address = message_link(server_id, notice.channel_id, notice.message_id) if notice.message_id else None
    if isinstance(about, MatchView):
        return _report_lines(about, address, is_for_organisers=notice.is_for_organisers)
    if isinstance(about, ChallengeView):
        return [_challenge_line(about, address)]
    if isinstance(about, News):
        return [_news_line(about)]
    if isinstance(about, Event):
        return [_stranded_line(about)]
    return [offer_line(*about)]


def _paired_in(notice: Notice) -> int | None:
    """The event in which the notice announces a game."""
    about = notice.about
    return about.state.event.id if isinstance(about, News) and not about.is_of_leavers else None


def _people(notice: Notice) -> set[int | None]:
    """None stands for the organisers."""
    return {*notice.players, *([None] if notice.is_for_organisers else [])}


@dataclass
class _Batch:
    ids: list[int] = field(default_factory=list)
    told: set[int | None] = field(default_factory=set)  # Who has a line in it.
    event_id: int | None = None  # A message has one **My game** button.
    size: int = 0

    def can_show(self, notice: Notice, size: int) -> bool:
        return (
            len(self.ids) < MOST_LINES
            and self.size + size <= MOST_CHARACTERS
            and len(self.told | _people(notice)) <= MOST_PEOPLE
            and len({self.event_id, _paired_in(notice)} - {None}) <= 1
        )

    def covers(self, notice: Notice) -> bool:
        """Its people have lines here already, and will find the notice itself under **What waits for me**."""
        return not isinstance(notice.about, News) and _people(notice) <= self.told

    def add(self, notice_id: int, notice: Notice, size: int) -> None:
        self.ids.append(notice_id)
        self.told |= _people(notice)
        self.event_id = self.event_id or _paired_in(notice)
        self.size += size


def batches(server_id: int, notices: Mapping[int, Notice]) -> list[list[int]]:
    """Shares notices out between messages, by their ids, so that everyone who is mentioned has a line to read."""
    made: list[_Batch] = []
    for notice_id, notice in notices.items():
        size = sum(len(line) + 1 for line in _lines(server_id, notice))
        batch = next((batch for batch in made if batch.can_show(notice, size) or batch.covers(notice)), None)
        if batch is None:
            made.append(batch := _Batch())
        batch.add(notice_id, notice, size)
    return [batch.ids for batch in made]


def notice_message(server_id: int, notices: Sequence[Notice]) -> Reply:
    """For one of `batches`. A notice and its reminder that were held up together are said once."""
    paragraphs = dict.fromkeys(tuple(_lines(server_id, notice)) for notice in notices[:MOST_LINES])
    lines = [line for paragraph in paragraphs for line in paragraph]
    if len(notices) > MOST_LINES:
        lines.append(tr_count("And {count} more.", "And {count} more.", len(notices) - MOST_LINES))
    title = tr("Still waiting") if all(notice.is_reminder for notice in notices) else tr("Your move")
    people = list(dict.fromkeys(account for notice in notices for account in notice.players))
    buttons = [Button(tr("What waits for me"), actions.OpenPending())]
    if event_id := next(filter(None, map(_paired_in, notices)), None):
        buttons.insert(0, Button(tr("My game"), actions.MyGame(event_id)))
    return Reply(card(title, lines, colour=AMBER), [buttons], ping=people)


def _cause(obstacle: Obstacle) -> str:
    if obstacle.problem == "archived":
        return tr("That thread is archived. Reopen it.")
    if obstacle.permission or obstacle.code == _MISSING_ACCESS:
        return tr("My role needs {permission} there.", permission=obstacle.permission or VIEW_CHANNEL)
    if obstacle.code in BLOCKED_CODES:
        return tr("This server's filter blocked my message. Check the AutoMod rules against the names in it.")
    if obstacle.code in (None, _MISSING_PERMISSIONS):
        return tr("Check my role's permissions there.")
    return tr("Discord refused my message with error {code}.", code=obstacle.code)


def out_of_reach_line(channel_id: int, obstacle: Obstacle) -> str:
    trouble = tr("I cannot post or update my messages in {channel}.", channel=f"<#{channel_id}>")
    return f"⚠️ {trouble} {_cause(obstacle)}"


def refused_post(channel_id: int, obstacle: Obstacle) -> Reply:
    """For the organiser whose change should have been posted in another channel."""
    trouble = tr("That is saved, but I cannot post it in {channel}.", channel=f"<#{channel_id}>")
    lines = [
        f"{trouble} {_cause(obstacle)}",
        tr("I will post it when that is put right, or when someone next uses one of my commands there."),
    ]
    return Reply(card(tr("The players have not been told"), lines, colour=AMBER), private=True)


def channel_question(event: Event) -> Reply:
    lines = [_stranded_line(event), tr("Choose a channel that its players can see. I will post what they have missed.")]
    menu = ChannelMenu(tr("Go on in this channel"), actions.MoveEvent(event.id))
    return Reply(card(tr("The players are not being told"), lines, colour=AMBER), [[menu]], private=True)


def event_moved(event: Event, channel_id: int) -> Reply:
    line = tr("{event} has moved to {channel}.", event=bold(event.name), channel=f"<#{channel_id}>")
    return Reply(card(tr("Done"), [line], colour=GREEN), private=True)


def with_missing_permission(reply: Reply, permission: Phrase | None) -> Reply:
    """For a message that goes as a follow-up to someone's command."""
    if not permission:
        return reply
    warning = tr(
        "To post here by myself and keep this message up to date, my role needs {permission}.", permission=permission
    )
    heading = "⚠️ " + tr("For organisers")
    return replace(reply, embed=reply.embed.copy().add_field(name=heading, value=warning, inline=False))


def pointer(notice: Reply, channel_id: int, obstacle: Obstacle) -> Reply:
    """Stands for a notice in another channel. It repeats nothing, since the notice's own channel may be private."""
    where = tr("Something waits for you in {channel}, where I cannot post.", channel=f"<#{channel_id}>")
    line = f"{where} {_cause(obstacle)}"
    if obstacle.problem == "channel deleted":
        line = tr("Something waits for you, from a channel that has been deleted.")
    return replace(notice, embed=card(notice.embed.title or "", [line], colour=AMBER))
