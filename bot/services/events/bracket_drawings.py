"""An event's bracket, as drawings for a document."""

from collections.abc import Sequence

from bot.figures import plain
from bot.language import Phrase, tr
from bot.pairing.brackets import Bracket, Node, Part
from bot.render import brackets
from bot.render.brackets import Section, Slot, Tie
from bot.render.document import Drawing
from bot.services.events.state import State
from bot.storage.pairings import Pairing

_TITLES: dict[Part, Phrase] = {
    "winners": Phrase("Winners' side"),
    "losers": Phrase("Losers' side"),
    "final": Phrase("Final"),
    "third place": Phrase("Third place"),
}


def _side(node: Node) -> Part:
    """Returns the side with which a node is drawn."""
    return "final" if node.side == "replay" else node.side


def _slots(state: State, known: Sequence[int | None], pairing: Pairing | None) -> tuple[Slot, Slot]:
    slots = []
    for entrant in known:
        score, has_won = "", False
        if pairing and entrant in pairing.entrants and entrant:
            has_won = pairing.as_board()._replace(ending=pairing.advanced).ending_for(entrant) in ("win", "forfeit-win")
            if pairing.game and pairing.ending and pairing.game.points:
                score = plain(pairing.game.points[pairing.entrants.index(entrant)])
            elif pairing.is_forfeit and not has_won:
                score = tr("F", context="F: forfeit")
        slots.append(Slot(state.names(entrant) if entrant else (), score, has_won))
    return slots[0], slots[1]


def _stage(bracket: Bracket, number: int) -> str:
    """Returns a column's heading. In a double knock-out that is the round, since the title already names the side."""
    node = bracket.nodes[number]
    if node.side == "replay":
        return tr("Round {number}, the replay", number=node.round)
    stage = bracket.stage(number) if node.side in ("winners", "third place") else ""
    return stage or tr("Round {number}", number=node.round)


def _ties(state: State, bracket: Bracket, number: int, posted: dict[int | None, Pairing]) -> list[Tie]:
    """Returns the game at a node, with those that lead to it on its side. A node with no game gives way to those."""
    node, pairing = bracket.nodes[number], posted.get(number)
    earlier = [source.number for source in node.sources if source.kind == "winner"]
    on_its_side = [source for source in earlier if _side(bracket.nodes[source]) == _side(node)]
    feeders = [tie for source in on_its_side for tie in _ties(state, bracket, source, posted)]
    if not bracket.has_game(number):
        return feeders
    is_open = number in bracket.due and not (pairing and pairing.advanced)
    return [Tie(node.round, _stage(bracket, number), _slots(state, bracket.known[number], pairing), is_open, feeders)]


def sections(state: State, bracket: Bracket) -> list[Section]:
    posted = {pairing.node: pairing for pairing in state.posted}
    last_nodes = {_side(node): number for number, node in enumerate(bracket.nodes)}
    is_double = "losers" in last_nodes or "final" in last_nodes
    return [
        section
        for side, number in last_nodes.items()
        for section in brackets.sections(str(_TITLES[side]) if is_double else "", _ties(state, bracket, number, posted))
    ]


def drawings(state: State, bracket: Bracket) -> list[Drawing]:
    return [section.drawing for section in sections(state, bracket)]


def in_brief(everything: Sequence[Section], most: int) -> list[Drawing]:
    """Returns the `most` drawings whose open games are earliest, or the closing ones once no others have any."""
    playing = [section for section in everything if section.open_round]
    if all(section.drawing.is_closing for section in playing):
        return [section.drawing for section in everything if section.drawing.is_closing]
    earliest = sorted(playing, key=lambda section: section.open_round or 0)[:most]
    return [section.drawing for section in playing if section in earliest]
