"""What an event asks of a game's result: a winner, a score, or a score that is a finished best of so many."""

from typing import NamedTuple

from bot.errors import Refusal
from bot.formats.scores import Score, is_best_of, read_score, shown_score
from bot.language import tr
from bot.services.events.roster import Roster
from bot.storage.matches import Match
from bot.storage.pairings import Pairing


class _Said(NamedTuple):
    places: tuple[int, ...]
    score: str | None
    points: tuple[float, ...] | None


def _versions(match: Match) -> list[_Said]:
    """Returns how a match ended, as it stands and as any correction has it."""
    versions = [_Said(match.lineup.shape.places, match.score, match.lineup.points)]
    if (other := match.correction) and other.places:
        versions.append(_Said(other.places, other.score, other.points))
    return versions


def _can_be_banked(score: Score, places: tuple[int, ...]) -> bool:
    """Whether a score is one pair of points, of which the winner has no fewer."""
    own, other = score.points
    is_plain = len(score.sets) == 1 and score.drawn is None and min(own, other) >= 0
    return is_plain and (own - other) * (places[1] - places[0]) >= 0


def _check_score(roster: Roster, pairing: Pairing, said: _Said) -> None:
    event, score = roster.event, read_score(said.score) if said.score else None
    if not score and said.points and len(said.points) == 2:
        score = Score((said.points,))
    if roster.format.needs_scores and not (score and _can_be_banked(score, said.places)):
        raise Refusal(
            tr(
                "In {event} each player banks their side's score, so {sides} needs one. "
                "Enter it again with each side's points, like 21-11.",
                event=event.name,
                sides=roster.versus(pairing.sides),
            )
        )
    if event.best_of and score and not is_best_of(score, event.best_of):
        text = tr(
            "{event} is best of {best_of}, and {score} is not a finished one ({sides}). "
            "Give the sets or games won, like {needed}-0, or list each one's points.",
            event=event.name,
            best_of=event.best_of,
            score=shown_score(score),
            sides=roster.versus(pairing.sides),
            needed=event.best_of // 2 + 1,
        )
        out_of_time = tr("If time ran out, add the drawn games, like 1-0-1.")
        raise Refusal(f"{text} {out_of_time}" if roster.offers_draws else text)


def check(roster: Roster, pairing: Pairing, match: Match, before: Match | None) -> None:
    """Refuses a result that the event cannot take.

    A score that the match had `before` is not checked again, so that changing `best_of` for a final blocks nothing.
    """
    for said in _versions(match) if match.stands else ():
        if not roster.format.allows_draws and said.places.count(1) > 1:
            raise Refusal(
                tr("In {event} a game needs a winner. Play a decider, and enter that.", event=roster.event.name)
            )
        if not (before and said in _versions(before)):
            _check_score(roster, pairing, said)
