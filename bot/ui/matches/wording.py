"""Sentences about a match that several replies share."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.formats.lineups import describe
from bot.formats.scores import reversed_score
from bot.ladder.confirmation import Correction, disputers
from bot.ladder.facts import Lineup
from bot.language import Phrase, tr, tr_count
from bot.services.core.log import LogLine
from bot.services.matches import turns
from bot.services.matches.views import MatchView
from bot.storage.matches import OnlineDoubt
from bot.storage.players import Player
from bot.ui import actions
from bot.ui.cards import Button
from bot.ui.text import bold, escape, relative_time
from bot.words import listed, one_of, shortened, with_label

LONGEST_NAME, LONGEST_ON_A_BUTTON = 14, 56
MOST_ALTERNATIVES = 10  # A side of a queue's largest match.
_ONLINE_DOUBTS: dict[OnlineDoubt, Phrase] = {
    "casual": Phrase("[The game on Lichess]({address}) was casual, so it needs confirming."),
    "variant": Phrase("[The game on Lichess]({address}) was a variant, so it needs confirming."),
    "before link": Phrase(
        "[The game on Lichess]({address}) began before both accounts were linked, so it needs confirming."
    ),
    "before pairing": Phrase(
        "[The game on Lichess]({address}) began before these two were paired, so it needs confirming."
    ),
    "not accepted": Phrase(
        "[The game on Lichess]({address}) is for a challenge that was not accepted, so it needs confirming."
    ),
    "not first": Phrase(
        "[The game on Lichess]({address}) may not be the first since these two were paired, so it needs confirming."
    ),
    "told apart": Phrase(
        "[The game on Lichess]({address}) has the result of a report that was typed, "
        "so it needs confirming as another game."
    ),
    "other colours": Phrase(
        "[The game on Lichess]({address}) had other colours than the pairing, so it needs confirming."
    ),
}


def sentence(view: MatchView, room: int = 900) -> str:
    text = describe(view.match.lineup, view.name, view.match.score, view.match.title)
    return text if len(text) <= room else f"{text[:room]}…"


def corrected_sentence(view: MatchView, said: Correction) -> str:
    """What a player who disputes it says."""
    if said.places is None:
        return tr("it was not played")
    lineup = view.match.lineup
    text = describe(said.applied_to(lineup), view.name, said.score)[:300]
    if said.home is None or lineup.home in (None, said.home):
        return text
    return f"{text} ({first_side(view, said.home)})"


def first_side(view: MatchView, side: int) -> str:
    """Returns a label such as "White: Ann", for the side with that index."""
    return with_label(view.style.sides[0].label, view.name(view.match.lineup.sides[side][0]))


def on_a_button(view: MatchView, said: Correction | None = None) -> str:
    """The result that a button counts, winner first and short: the reported one, or else what was `said`."""
    if said and said.places is None:
        return tr("not played")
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


def _awaited_people(view: MatchView, awaited: Sequence[int]) -> str:
    """Returns "Bob or Cy" if one Confirm from any of them is enough, and otherwise "Bob and Cy"."""
    if any(turns.awaited(view.match.answered(player, True), view.ladder) for player in awaited):
        return _people(view, awaited)
    names = [view.name(player) for player in awaited]
    return escape(one_of(names)) if len(names) <= MOST_ALTERNATIVES else _people(view, awaited)


def _version_line(view: MatchView, said: Correction) -> str:
    players = view.match.lineup.players
    name, result = _people(view, [players[said.seat]]), bold(corrected_sentence(view, said))
    sentences = [tr("{name} says: {result}.", name=name, result=result)]
    if said.online_id:
        sentences.append(tr("[The game on Lichess]({address}) shows that.", address=said.online_id))
    if seconders := [players[seat] for seat in said.seconded_by]:
        sentences.append(tr("The same from {names}.", names=_people(view, seconders)))
    return " ".join(sentences)


def _why_held(view: MatchView) -> tuple[str, str]:
    """Says that a report waits for an organiser alone, and that it needs one besides the players.

    Both sentences give the cause, unless that has passed since the report was held.
    """
    if any(player.suspended_until for player in view.players.values()):
        return (
            tr("Waiting for an organiser, because a player in it is suspended."),
            tr("It needs an organiser too, because a player in it is suspended."),
        )
    if new := [player.id for player in view.players.values() if player.is_proposed]:
        alone = tr_count(
            "Waiting for an organiser, because {names} is a new guest.",
            "Waiting for an organiser, because {names} are new guests.",
            len(new),
            names=_people(view, new),
        )
        besides = tr_count(
            "It needs an organiser too, because {names} is a new guest.",
            "It needs an organiser too, because {names} are new guests.",
            len(new),
            names=_people(view, new),
        )
        return alone, besides
    may_have_been_new = view.match.entered != view.match.lineup.players or not all(
        p.discord_id for p in view.players.values()
    )
    if view.ladder.repeat_limit and not may_have_been_new:
        return (
            tr("Waiting for an organiser, because these players have met often today."),
            tr("It needs an organiser too, because these players have met often today."),
        )
    return tr("Waiting for an organiser."), tr("It needs an organiser too.")


def _who_settles(view: MatchView, correction: Correction) -> str:
    turn = view.turn
    if turn and turn.move == "accept":
        return tr_count(
            "{names} can accept that, or ask an organiser.",
            "{names} can accept that, or ask an organiser.",
            len(turn.players),
            names=_people(view, turn.players),
        )
    if correction.is_for_organisers:
        return tr("They do not agree, so an organiser settles it in `/pending`.")
    return tr("An organiser settles it in `/pending`.")


def status_line(view: MatchView) -> str:
    """Of an open report: how it stands, and who can do what."""
    match = view.match
    if match.correction:
        said = [_version_line(view, version) for version in match.correction.versions[:4]]
        return " ".join([*said, _who_settles(view, match.correction)])
    against = [player for player in disputers(match.lineup, match.agrees) if not view.players[player].forgotten]
    if against:
        return tr_count(
            "Disputed by {names}, who can press Dispute to say what happened. "
            "Otherwise an organiser settles it in `/pending`.",
            "Disputed by {names}, who can press Dispute to say what happened. "
            "Otherwise an organiser settles it in `/pending`.",
            len(against),
            names=_people(view, against),
        )
    turn = view.turn
    awaited = turn.players if turn and turn.move == "confirm" else ()
    if awaited:
        line = tr("Waiting for {names}.", names=_awaited_people(view, awaited))
    else:
        line = tr("Waiting for an organiser, who confirms it here or in `/pending`.")
    if match.is_held:
        alone, besides = _why_held(view)
        return f"{line} {besides}" if awaited else alone
    if match.deadline:
        return " ".join([line, tr("It counts by itself {in_some_time}.", in_some_time=relative_time(match.deadline))])
    return line


def online_lines(view: MatchView) -> list[str]:
    """Links to the match's online game, and says why a report has to be confirmed although Lichess gave its result."""
    match = view.match
    if match.online_id is None:
        return []
    if match.online_doubt and match.is_open:
        return [_ONLINE_DOUBTS[match.online_doubt].format(address=match.online_id)]
    label = tr("The game on {site}", site="Lichess" if "lichess" in match.online_id else "Chess.com")
    return [f"[{label}]({match.online_id})"]


def log_lines(entries: Sequence[LogLine]) -> list[str]:
    lines = []
    for entry in entries:
        reason = " · " + tr("“{text}”", text=escape(entry.reason)) if entry.reason else ""
        lines.append(f"{escape(entry.summary)}{reason}\n*{escape(entry.actor)} · {escape(entry.when)}*")
    return lines


def offer_line(member: Player, guest: Player) -> str:
    return tr(
        "Is {member} the guest {guest}? An organiser can link them.", member=bold(member.name), guest=bold(guest.name)
    )


def offer_buttons(member: Player, guest: Player, page: int = actions.ON_ITS_MESSAGE) -> list[Button]:
    """In a list of several, each says whom it is about."""
    if page == actions.ON_ITS_MESSAGE:
        link, decline = tr("Link {guest}", guest=guest.name[:24]), tr("Not the same")
    else:
        link = tr("Link {guest}: {member}", guest=guest.name[:24], member=short_name(member.name))
        decline = tr("Not the same: {member}", member=short_name(member.name))
    return [
        Button(link, actions.AcceptLink(member.id, guest.id, page), ButtonStyle.primary),
        Button(decline, actions.DeclineLink(member.id, guest.id, page)),
    ]
