"""The message that tells people what waits for them."""

from collections.abc import Sequence

from bot.services.challenges import ChallengeView
from bot.services.events.views import News
from bot.services.matches.views import MatchView
from bot.services.notices import Notice
from bot.storage.messages import Problem
from bot.ui import actions
from bot.ui.cards import AMBER, Button, Reply, card
from bot.ui.matches.wording import offer_line, sentence, status_line
from bot.ui.text import bold, escape

MOST_LINES = 8
MOST_PEOPLE = 20


def _lines(server_id: int, notice: Notice) -> list[str]:
    about = notice.about

    def linked(text: str) -> str:
        address = f"https://discord.com/channels/{server_id}/{notice.channel_id}/{notice.message_id}"
        return f"[{text}]({address})" if notice.message_id else text

    if isinstance(about, MatchView):
        return [f"{linked(f'#{about.match.number}')} {bold(sentence(about, 120))}", status_line(about)]
    if isinstance(about, ChallengeView):
        challenger, opponent = bold(about.challenger.name), bold(about.opponent.name)
        return [f"{opponent} accepted the {linked('challenge')} of {challenger}. Play, then report it there."]
    if isinstance(about, News):
        event, games = bold(about.state.event.name), escape(about.state.labels(about.pairings)[:400])
        if about.is_of_leavers:
            return [f"Someone has left {event} with a game open ({games}). `/event next` confirms the forfeit."]
        return [f"{event} has a new game for you: {games}. Report it with **My game**."]
    return [offer_line(*about)]


def notice_message(server_id: int, notices: Sequence[Notice]) -> Reply:
    lines = [line for notice in notices[:MOST_LINES] for line in _lines(server_id, notice)]
    if len(notices) > MOST_LINES:
        lines.append(f"And {len(notices) - MOST_LINES} more.")
    title = "Still waiting" if all(notice.is_reminder for notice in notices) else "Your move"
    people = list(dict.fromkeys(account for notice in notices for account in notice.players))
    buttons = [Button("What waits for me", actions.OpenPending())]
    paired = [n.about.state.event.id for n in notices if isinstance(n.about, News) and not n.about.is_of_leavers]
    if paired:
        buttons.insert(0, Button("My game", actions.MyGame(paired[0])))
    return Reply(card(title, lines, colour=AMBER), [buttons], ping=people[:MOST_PEOPLE])


def out_of_reach_line(channel_id: int, problem: Problem) -> str:
    if problem == "archived":
        return f"⚠️ I cannot update my messages in <#{channel_id}>, because that thread is archived. Reopen it."
    return (
        f"⚠️ I cannot update my messages in <#{channel_id}>. "
        "My role needs View Channel, Send Messages and Embed Links there."
    )
