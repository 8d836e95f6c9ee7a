"""Lines about an event that several replies share."""

from bot.figures import plain
from bot.pairing.boards import FORMAT_NAMES, WRITTEN
from bot.render.document import half_points
from bot.services.events.state import State
from bot.storage.events import Event
from bot.storage.pairings import Pairing
from bot.ui.text import escape
from bot.words import counted

LONGEST_NAME = 32


def short(state: State, entrant: int) -> str:
    name = state.name(entrant)
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"


def describe(event: Event) -> str:
    rounds = f", {counted(event.rounds, 'round')}" if event.rounds else ""
    return FORMAT_NAMES[event.format] + rounds


def result(pairing: Pairing) -> str:
    game = pairing.game
    if game and not pairing.ending:
        return "⏳" if game.status == "waiting" else "⚠️"
    if game and game.points and game.points[0] != game.points[1]:
        return f"**{plain(game.points[0])}–{plain(game.points[1])}**"
    return f"**{WRITTEN[pairing.ending]}**" if pairing.ending else "–"


def board_line(state: State, pairing: Pairing, stage: str = "") -> str:
    white = escape(short(state, pairing.white))
    if pairing.black is None:
        worth = "" if state.is_knockout else f" ({half_points(state.event.points.of(pairing.verdict))})"
        return f"{white}: bye{worth}"
    line = f"`{pairing.board}` {white} {result(pairing)} {escape(short(state, pairing.black))}"
    if state.is_knockout and pairing.advanced and pairing.advanced != pairing.ending:
        stage = f"{stage}, changed after the bracket went on".removeprefix(", ")
    return f"{line} · *{stage}*" if stage else line


def board_lines(state: State, shown: list[Pairing]) -> list[str]:
    bracket = state.bracket() if state.is_knockout else None
    lines = [board_line(state, p, bracket.stage(p.node or 0) if bracket else "") for p in shown if p.black]
    byes = [pairing for pairing in shown if pairing.black is None]
    lines += [board_line(state, pairing) for pairing in byes[:8]]
    return [*lines, f"And {len(byes) - 8} more byes."] if len(byes) > 8 else lines


def legend(state: State, shown: list[Pairing]) -> str:
    parts = [] if state.is_knockout else ["White or home is named first"]
    statuses = {pairing.game.status for pairing in shown if pairing.game}
    if "waiting" in statuses:
        parts.append("⏳ to be confirmed")
    if "disputed" in statuses:
        parts.append("⚠️ disputed")
    if any(pairing.is_forfeit for pairing in shown):
        parts.append("F forfeit")
    return " · ".join(parts)
