"""Sentences about a match that several replies share."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.formats.lineups import describe
from bot.formats.scores import reversed_score
from bot.ladder.confirmation import Correction, disputers
from bot.ladder.facts import Lineup
from bot.services.core.log import LogLine
from bot.services.matches.views import MatchView
from bot.storage.matches import OnlineDoubt
from bot.storage.players import Player
from bot.ui import actions
from bot.ui.cards import Button
from bot.ui.text import bold, escape, relative_time
from bot.words import listed, shortened

LONGEST_NAME, LONGEST_ON_A_BUTTON = 14, 56
_ONLINE_DOUBTS: dict[OnlineDoubt, str] = {
    "casual": "{} was casual, so it needs confirming.",
    "variant": "{} was a variant, so it needs confirming.",
    "before link": "{} began before both accounts were linked, so it needs confirming.",
    "before pairing": "{} began before these two were paired, so it needs confirming.",
    "not accepted": "{} is for a challenge that was not accepted, so it needs confirming.",
    "not first": "{} may not be the first since these two were paired, so it needs confirming.",
    "told apart": "{} has the result of a report that was typed, so it needs confirming as another game.",
    "other colours": "{} had other colours than the pairing, so it needs confirming.",
}


def sentence(view: MatchView, room: int = 900) -> str:
    text = describe(view.match.lineup, view.name, view.match.score, view.match.title)
    return text if len(text) <= room else f"{text[:room]}…"


def corrected_sentence(view: MatchView, said: Correction) -> str:
    """What a player who disputes it says."""
    if said.places is None:
        return "it was not played"
    lineup = view.match.lineup
    text = describe(said.applied_to(lineup), view.name, said.score)[:300]
    if said.home is None or lineup.home in (None, said.home):
        return text
    return f"{text} ({view.style.sides[0].label}: {view.name(lineup.sides[said.home][0])})"


def on_a_button(view: MatchView, said: Correction | None = None) -> str:
    """The result that a button counts, winner first and short: the reported one, or else what was `said`."""
    if said and said.places is None:
        return "not played"
    lineup = said.applied_to(view.match.lineup) if said else view.match.lineup
    score, places = said.score if said else view.match.score, lineup.shape.places
    if len(places) == 2 and places[0] > places[1]:
        lineup, score = Lineup.of(lineup.sides[::-1], places[::-1]), score and reversed_score(score)
    names = {player: short_name(view.name(player)) for player in lineup.players}
    are_distinct = len(set(names.values())) == len(names)
    text = describe(lineup._replace(points=None), names.__getitem__ if are_distinct else view.name, score)
    return shortened(text, LONGEST_ON_A_BUTTON)


def short_name(name: str) -> str:
    return shortened(name, LONGEST_NAME)


def _people(view: MatchView, players: Sequence[int]) -> str:
    return escape(listed([view.name(player) for player in players], 6))


def _online_link(address: str) -> str:
    return f"[The game on {'Lichess' if 'lichess' in address else 'Chess.com'}]({address})"


def _version_line(view: MatchView, said: Correction) -> str:
    players = view.match.lineup.players
    line = f"{_people(view, [players[said.seat]])} says: {bold(corrected_sentence(view, said))}."
    line += f" {_online_link(said.online_id)} shows that." if said.online_id else ""
    seconders = [players[seat] for seat in said.seconded_by]
    return f"{line} The same from {_people(view, seconders)}." if seconders else line


def _why_held(view: MatchView) -> str | None:
    """Says why a report waits for an organiser, or returns None if the cause has passed since it was held."""
    if any(player.suspended_until for player in view.players.values()):
        return "a player in it is suspended"
    if new := [player.id for player in view.players.values() if player.is_proposed]:
        return f"{_people(view, new)} {'is a new guest' if len(new) == 1 else 'are new guests'}"
    may_have_been_new = view.match.entered != view.match.lineup.players or not all(
        p.discord_id for p in view.players.values()
    )
    return "these players have met often today" if view.ladder.repeat_limit and not may_have_been_new else None


def status_line(view: MatchView) -> str:
    """Of an open report: how it stands, and who can do what."""
    match, turn = view.match, view.turn
    if match.correction:
        said = " ".join(_version_line(view, version) for version in match.correction.versions[:4])
        if turn and turn.move == "accept":
            return f"{said} {_people(view, turn.players)} can accept that, or ask an organiser."
        if match.correction.is_for_organisers:
            return f"{said} They do not agree, so an organiser settles it in `/pending`."
        return f"{said} An organiser settles it in `/pending`."
    against = [player for player in disputers(match.lineup, match.agrees) if not view.players[player].forgotten]
    if against:
        return (
            f"Disputed by {_people(view, against)}, who can press Dispute to say what happened. "
            "Otherwise an organiser settles it in `/pending`."
        )
    if turn and turn.move == "confirm":
        line = f"Waiting for {_people(view, turn.players)}."
    else:
        line = "Waiting for an organiser, who confirms it here or in `/pending`."
    if match.is_held:
        because = f", because {cause}" if (cause := _why_held(view)) else ""
        if turn and turn.move == "confirm":
            return f"{line} It needs an organiser too{because}."
        return f"Waiting for an organiser{because}."
    return f"{line} It counts by itself {relative_time(match.deadline)}." if match.deadline else line


def online_lines(view: MatchView) -> list[str]:
    """Links to the match's online game, and says why a report has to be confirmed although Lichess gave its result."""
    match = view.match
    if match.online_id is None:
        return []
    link = _online_link(match.online_id)
    return [_ONLINE_DOUBTS[match.online_doubt].format(link) if match.online_doubt and match.is_open else link]


def log_lines(entries: Sequence[LogLine]) -> list[str]:
    lines = []
    for entry in entries:
        reason = f" · “{escape(entry.reason)}”" if entry.reason else ""
        lines.append(f"{escape(entry.summary)}{reason}\n*{escape(entry.actor)} · {escape(entry.when)}*")
    return lines


def offer_line(member: Player, guest: Player) -> str:
    return f"Is {bold(member.name)} the guest {bold(guest.name)}? An organiser can link them."


def offer_buttons(member: Player, guest: Player, page: int = actions.ON_ITS_MESSAGE) -> list[Button]:
    """In a list of several, each says whom it is about."""
    whose = "" if page == actions.ON_ITS_MESSAGE else f": {short_name(member.name)}"
    return [
        Button(f"Link {guest.name[:24]}{whose}", actions.AcceptLink(member.id, guest.id, page), ButtonStyle.primary),
        Button(f"Not the same{whose}", actions.DeclineLink(member.id, guest.id, page)),
    ]
