"""Writing FIDE's tournament report file, in the forms that both gacrux and bbpPairings read."""

from collections.abc import Mapping

from bot.figures import whole
from bot.formats.files.tournament import Tournament
from bot.formats.files.trf import OUR_COMMENT
from bot.formats.lineups import write_side
from bot.pairing import registry
from bot.pairing.boards import Board, Ending, Points

_CODES: dict[Ending | None, str] = {
    "win": "1", "draw": "=", "loss": "0", "forfeit-win": "+", "forfeit-loss": "-", "double-forfeit": "-",
    "bye": "U", "full-bye": "F", "half-bye": "H", "zero-bye": "Z", None: " ",
}  # fmt: skip
_UNRATED_CODES: dict[Ending | None, str] = {"win": "W", "draw": "D", "loss": "L"}


def _points_lines(points: Points) -> list[str]:
    """Only the values that differ from TRF's own, since programs disagree on the letters for the others."""
    own = {"W": points.win, "D": points.draw, "L": points.loss, "P": points.of("bye")}
    usual = {"W": 1, "D": 0.5, "L": 0, "P": points.win}
    values = [f"{letter}{_figure(value)}" for letter, value in own.items() if value != usual[letter]]
    return [f"162  {'    '.join(values)}"] if values else []


def _figure(points: float) -> str:
    return f"{points:4.1f}"[:4]


def _cell(board: Board | None, entrant: int, is_out: bool) -> str:
    if board is None:
        return "0000 - Z" if is_out else " " * 8
    code = (_UNRATED_CODES if board.is_unrated else _CODES)[board.ending_for(entrant)]
    if board.black is None:
        return f"0000 - {code}"
    return f"{board.black:>4} w {code}" if board.white == entrant else f"{board.white:>4} b {code}"


def write_trf(
    tournament: Tournament, ranks: Mapping[int, int], ratings: Mapping[int, float], *, has_ended: bool
) -> bytes:
    """Whoever has left gets a Z in the next round. An XXZ line would take them out of the earlier rounds too."""
    extras, rules = tournament.extras, registry.named(tournament.extras.format)
    is_open_ended = extras.rounds is None and not rules.is_drawn_whole
    planned = extras.posted if has_ended else max(extras.rounds or 0, extras.posted + is_open_ended)
    lines = [
        f"012 {tournament.name}",
        f"042 {tournament.started:%Y/%m/%d}",
        f"062 {len(extras.teams)}",
        f"092 {rules.trf_type or rules.key}",
        f"XXR {planned}",
        f"XXC {'white1' if tournament.top_has_white else 'black1'}",
        *_points_lines(extras.points),
    ]
    by_round = {(board.round, entrant): board for board in tournament.boards for entrant in board.entrants}
    scored = rules.totals(ranks, tournament.boards, extras.points)
    last_round = max([planned, *(board.round for board in tournament.boards)])
    for number, team in enumerate(extras.teams, 1):
        about = f"001 {number:>4}      {write_side(team)[:33]:<33} {whole(ratings[number]):>4}"
        filled = min(planned, extras.posted + (number in extras.absent))
        cells = [_cell(by_round.get((n, number)), number, n <= filled) for n in range(1, last_round + 1)]
        while len(cells) > filled and cells[-1].isspace():
            cells.pop()
        lines.append("  ".join([f"{about:<80}{_figure(scored[number])} {ranks[number]:>4}", *cells]))
    return "\r\n".join([*lines, OUR_COMMENT + extras.model_dump_json(), ""]).encode()
