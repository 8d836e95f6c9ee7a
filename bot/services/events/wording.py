"""Words about an event that its previews, messages and documents share."""

from collections.abc import Callable, Iterable, Sequence

from bot.figures import plain
from bot.pairing.boards import TIEBREAK_NAMES, TieBreak
from bot.pairing.honours import Honours
from bot.pairing.snapshot import Seeding
from bot.services.core.changes import Section
from bot.services.events.roster import Roster
from bot.services.events.state import State
from bot.storage.pairings import Pairing
from bot.storage.tags import Tag
from bot.words import MEDALS, listed, ordinal

CARRIED_OVER = "As the last one ended"
SEEDINGS: dict[Seeding, str] = {"rating": "By rating", "entry": "By order of entry", "random": "At random"}
MOST_PODIUM_LINES = 12
MOST_IN_A_CROWD = 5  # Of more who share a place, the podium gives only the number.


def tiebreak_name(state: State, name: TieBreak) -> str:
    return f"{TIEBREAK_NAMES[name]} in {state.margins.unit}" if name == "score_difference" else TIEBREAK_NAMES[name]


def score_of(roster: Roster, pairing: Pairing) -> str | None:
    """Returns a confirmed game's score. A level one is left out, unless it is banked, since it hides who won."""
    points = pairing.game.points if pairing.game and pairing.ending else None
    is_telling = points and (points[0] != points[1] or roster.format.needs_scores)
    return f"{plain(points[0])}–{plain(points[1])}" if points and is_telling else None


def byes_by_name(state: State, shown: Iterable[Pairing], name: Callable[[int], str]) -> dict[str, list[str]]:
    """Returns the names of those who have a bye, under the format's word for each kind of bye."""
    found: dict[str, list[str]] = {}
    for pairing in shown:
        if pairing.is_bye:
            found.setdefault(state.format.bye_names.get(pairing.verdict, "bye"), []).append(name(*pairing.entrants))
    return found


def called_off_challenges(state: State) -> Section:
    """Names a challenge ladder's open challenges, for the preview of a change that calls them off."""
    has_any = state.format.has_challenges and state.unplayed
    return "Challenges that are called off", [state.labels(state.unplayed)] if has_any else []


def tag_lines(state: State, known: Iterable[Tag], name: Callable[[int], str]) -> list[tuple[str, str]]:
    """Returns each tag's name, with its best in an ended event. A higher box finishes above a lower one."""
    has_groups, lines = state.format.has_groups, []
    places = {e.id: (0 if has_groups else e.box, e.final_rank) for e in state.entrants.values() if e.final_rank}
    for tag in known:
        if theirs := {entrant: place for entrant, place in places.items() if state.has_tag(entrant, tag)}:
            box, rank = min(theirs.values())
            best = listed([name(entrant) for entrant, place in theirs.items() if place == (box, rank)], 3)
            where = "their group" if has_groups else state.format.box_name(box)
            lines.append((tag.name, f"{best}, {ordinal(rank)}" + (f" in {where}" if len(state.boxes) > 1 else "")))
    return lines


def _box_line(box: Honours, name: Callable[[int], str]) -> str:
    def chosen(entrant: int) -> str:
        return f"{name(entrant)} (level, so by seed)" if entrant in box.by_seed else name(entrant)

    parts = []
    if box.through:
        return listed(list(map(chosen, box.through)))
    if not box.winners:
        parts.append("no games")
    elif box.winners != [box.up]:
        winners: Sequence[str] = list(map(name if len(box.winners) > 1 else chosen, box.winners))
        parts.append(f"{MEDALS[1]} {listed(winners, 3)}")
    if box.up:
        parts.append(f"{chosen(box.up)} goes up")
    if box.down:
        parts.append(f"{chosen(box.down)} goes down")
    return " · ".join(parts)


def no_winner(state: State) -> str:
    """Says why an event that has ended has no gold medallist."""
    if through := sum(len(box.through) for box in state.honours().values()):
        return f"{through} going through"
    level = sum(rank == 1 for box in state.honours().values() for rank in box.crowd.values())
    return f"{level} sharing first place" if level else "no winner"


def podium_lines(state: State, name: Callable[[int], str]) -> list[str]:
    """Names the medallists, or each box's winner and moves, or who goes through. `name` gives an entrant's name."""
    boxes = state.honours()
    if len(boxes) > 1 or state.format.has_groups:
        lines = [f"{state.box_title(number)}: {_box_line(box, name)}" for number, box in boxes.items()]
        rest = "The table marks who goes up and down in the other boxes."
        if state.format.has_groups:
            lines, rest = ["These go through:", *lines], "The table marks who goes through in the other groups."
    else:
        points = state.totals()
        lines = [
            f"{MEDALS[rank]} {name(entrant)}"
            + (f" · {state.written(points[entrant])}" if state.format.ranks_by_points else "")
            for box in boxes.values()
            for entrant, rank in box.medals.items()
        ]
        for crowd in (box.crowd for box in boxes.values() if box.crowd):
            who = listed(list(map(name, crowd))) if len(crowd) <= MOST_IN_A_CROWD else str(len(crowd))
            lines.append(f"{who} share {ordinal(min(crowd.values()))} place, and are too many for a medal.")
        rest = "The table has the other medallists."
    if len(lines) > MOST_PODIUM_LINES:
        return [*lines[:MOST_PODIUM_LINES], rest]
    return lines or ["No game was played, so nobody takes a medal."]
