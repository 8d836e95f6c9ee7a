"""An event's bracket, as drawings for a document."""

from collections.abc import Sequence

from bot.figures import plain
from bot.pairing.brackets import Bracket
from bot.render import brackets
from bot.render.brackets import Slot, Tie
from bot.render.document import Drawing
from bot.services.events.state import State
from bot.storage.pairings import Pairing


def _slots(state: State, known: Sequence[int | None], pairing: Pairing | None) -> tuple[Slot, Slot]:
    slots = []
    for entrant in known:
        score, has_won = "", False
        if pairing and entrant in pairing.entrants and entrant:
            has_won = pairing.as_board()._replace(ending=pairing.advanced).ending_for(entrant) in ("win", "forfeit-win")
            if pairing.game and pairing.ending and pairing.game.points:
                score = plain(pairing.game.points[pairing.entrants.index(entrant)])
            elif pairing.is_forfeit and not has_won:
                score = "F"
        slots.append(Slot(state.name(entrant) if entrant else "", score, has_won))
    return slots[0], slots[1]


def _ties(state: State, bracket: Bracket, number: int, posted: dict[int | None, Pairing]) -> list[Tie]:
    """Returns the game at a node, with those that lead to it. A node with no game is replaced by those before it."""
    node = bracket.nodes[number]
    sides = ("losers",) if node.side == "losers" else ("winners", "final")
    earlier = [s.number for s in node.sources if s.kind == "winner" and bracket.nodes[s.number].side in sides]
    feeders = [tie for source in earlier for tie in _ties(state, bracket, source, posted)]
    if not bracket.has_game(number):
        return feeders
    stage = bracket.stage(number) if node.side != "losers" else ""
    return [Tie(stage or f"Round {node.round}", _slots(state, bracket.known[number], posted.get(number)), feeders)]


def drawings(state: State, bracket: Bracket) -> list[Drawing]:
    posted = {pairing.node: pairing for pairing in state.posted}
    losers = [number for number, node in enumerate(bracket.nodes) if node.side == "losers"]
    roots = [("", len(bracket.nodes) - 1), *(("Losers' side", number) for number in losers[-1:])]
    return [
        d for title, root in roots for tie in _ties(state, bracket, root, posted) for d in brackets.sections(title, tie)
    ]
