"""Words about an event that its previews, messages and documents share."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from bot.figures import plain
from bot.language import Phrase, tr, tr_count
from bot.pairing.boards import TIEBREAK_NAMES, Ending, TieBreak
from bot.pairing.honours import Honours
from bot.pairing.snapshot import Seeding
from bot.services.core.changes import Section
from bot.services.events.margins import Unit
from bot.services.events.roster import Roster
from bot.services.events.state import State
from bot.storage.pairings import Pairing
from bot.storage.tags import Tag
from bot.words import MEDALS, listed, ordinal, with_label

CARRIED_OVER = Phrase("As the last one ended")
SEEDINGS: dict[Seeding, Phrase] = {
    "rating": Phrase("By rating"),
    "entry": Phrase("By order of entry"),
    "random": Phrase("At random"),
}
_SCORE_DIFFERENCES: dict[Unit, Phrase] = {
    "points": Phrase("Score difference in points"),
    "sets": Phrase("Score difference in sets"),
    "sets and points": Phrase("Score difference in sets and points"),
}
MOST_PODIUM_LINES = 12
MOST_IN_A_CROWD = 5  # Of more who share a place, the podium gives only the number.


def tiebreak_name(state: State, name: TieBreak) -> str:
    return str(_SCORE_DIFFERENCES[state.margins.unit] if name == "score_difference" else TIEBREAK_NAMES[name])


def score_of(roster: Roster, pairing: Pairing) -> str | None:
    """Returns a confirmed game's score. A level one is left out, unless it is banked, since it hides who won."""
    points = pairing.game.points if pairing.game and pairing.ending else None
    is_telling = points and (points[0] != points[1] or roster.format.needs_scores)
    return f"{plain(points[0])}–{plain(points[1])}" if points and is_telling else None


def bye_name(roster: Roster, verdict: Ending | None) -> str:
    """Returns the format's word for a kind of bye."""
    return str(roster.format.bye_names.get(verdict) or tr("bye"))


def byes_by_name(state: State, shown: Iterable[Pairing], name: Callable[[int], str]) -> dict[str, list[str]]:
    """Returns the names of those who have a bye, under the format's word for each kind of bye."""
    found: dict[str, list[str]] = {}
    for pairing in shown:
        if pairing.is_bye:
            found.setdefault(bye_name(state, pairing.verdict), []).append(name(*pairing.entrants))
    return found


def called_off_challenges(state: State) -> Section:
    """Names a challenge ladder's open challenges, for the preview of a change that calls them off."""
    has_any = state.format.has_challenges and state.unplayed
    return tr("Challenges that are called off"), [state.labels(state.unplayed)] if has_any else []


def _finish(state: State, box: int, rank: int) -> str:
    """Returns a place such as "2nd", which names the box if there are several."""
    if len(state.boxes) <= 1:
        return ordinal(rank)
    if state.format.has_groups:
        return tr("{place} in their group", place=ordinal(rank))
    return tr("{place} in {box}", place=ordinal(rank), box=state.format.box_name(box))


def tag_lines(state: State, known: Iterable[Tag], name: Callable[[int], str]) -> list[tuple[str, str]]:
    """Returns each tag's name, with its best in an ended event. A higher box finishes above a lower one."""
    has_groups, lines = state.format.has_groups, []
    places = {e.id: (0 if has_groups else e.box, e.final_rank) for e in state.entrants.values() if e.final_rank}
    for tag in known:
        if theirs := {entrant: place for entrant, place in places.items() if state.has_tag(entrant, tag)}:
            box, rank = min(theirs.values())
            best = listed([name(entrant) for entrant, place in theirs.items() if place == (box, rank)], 3)
            lines.append((tag.name, f"{best}, {_finish(state, box, rank)}"))
    return lines


def _box_line(box: Honours, name: Callable[[int], str]) -> str:
    def chosen(entrant: int) -> str:
        return tr("{name} (level, so by seed)", name=name(entrant)) if entrant in box.by_seed else name(entrant)

    parts = []
    if box.through:
        return listed(list(map(chosen, box.through)))
    if not box.winners:
        parts.append(tr("no games"))
    elif box.winners != [box.up]:
        winners: Sequence[str] = list(map(name if len(box.winners) > 1 else chosen, box.winners))
        parts.append(f"{MEDALS[1]} {listed(winners, 3)}")
    if box.up:
        parts.append(tr("{name} goes up", name=chosen(box.up)))
    if box.down:
        parts.append(tr("{name} goes down", name=chosen(box.down)))
    return " · ".join(parts)


def _going_through(state: State) -> int:
    return sum(len(box.through) for box in state.honours().values())


def _sharing_first(state: State) -> int:
    return sum(rank == 1 for box in state.honours().values() for rank in box.crowd.values())


def no_winner(state: State) -> str:
    """Says, as a label, why an event that has ended has no gold medallist."""
    if through := _going_through(state):
        return tr_count("{count} going through", "{count} going through", through)
    if level := _sharing_first(state):
        return tr("{number} sharing first place", number=level)
    return tr("no winner")


def ended_with_no_winner(state: State) -> str:
    """Says what `no_winner` does, as a sentence."""
    if through := _going_through(state):
        return tr_count("It has ended with {count} going through.", "It has ended with {count} going through.", through)
    if level := _sharing_first(state):
        return tr("It has ended with {number} sharing first place.", number=level)
    return tr("It has ended with no winner.")


def _crowd_line(crowd: Mapping[int, int], name: Callable[[int], str]) -> str:
    place = ordinal(min(crowd.values()))
    if len(crowd) > MOST_IN_A_CROWD:
        return tr("{number} share {place} place, and are too many for a medal.", number=len(crowd), place=place)
    names = listed(list(map(name, crowd)))
    return tr("{names} share {place} place, and are too many for a medal.", names=names, place=place)


def podium_lines(state: State, name: Callable[[int], str]) -> list[str]:
    """Names the medallists, or each box's winner and moves, or who goes through. `name` gives an entrant's name."""
    boxes = state.honours()
    if len(boxes) > 1 or state.format.has_groups:
        lines = [with_label(state.box_title(number), _box_line(box, name)) for number, box in boxes.items()]
        rest = tr("The table marks who goes up and down in the other boxes.")
        if state.format.has_groups:
            lines, rest = [tr("These go through:"), *lines], tr("The table marks who goes through in the other groups.")
    else:
        points = state.totals()
        lines = [
            f"{MEDALS[rank]} {name(entrant)}"
            + (f" · {state.written(points[entrant])}" if state.format.ranks_by_points else "")
            for box in boxes.values()
            for entrant, rank in box.medals.items()
        ]
        lines += [_crowd_line(box.crowd, name) for box in boxes.values() if box.crowd]
        rest = tr("The table has the other medallists.")
    if len(lines) > MOST_PODIUM_LINES:
        return [*lines[:MOST_PODIUM_LINES], rest]
    return lines or [tr("No game was played, so nobody takes a medal.")]
