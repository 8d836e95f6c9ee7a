"""Reading FIDE's tournament report file, with gacrux. What TRF has no place for stands in a comment of ours."""

import re
from collections import Counter
from datetime import date

from pydantic import ValidationError

from bot.errors import Refusal, quoted
from bot.formats.dates import read_date
from bot.formats.files.reading import FileRow, GameRow, Reading
from bot.formats.files.reasons import Why
from bot.formats.files.timing import order_of
from bot.formats.files.tournament import Extras, Tournament, board_key
from bot.formats.lineups import parse_side
from bot.formats.scores import agrees, read_score
from bot.ladder import names
from bot.language import Phrase, tr, tr_count
from bot.pairing import fide, round_robin
from bot.pairing.boards import MOST_ENTRANTS, MOST_ROUNDS, Board, Points
from bot.pairing.round_robin import RoundRobin
from bot.pairing.swiss import Swiss
from bot.ratings.games import SCORES
from bot.ratings.shape import places_for
from bot.words import listed

OUR_COMMENT = "### Club Ladder "
_FIRST_ROUND, _ROUND_WIDTH = 91, 10  # Columns of a player's line, counted from 0.
_MOST_LINES = 4 * MOST_ENTRANTS
_FOR_GACRUX = ("001", "012", "013", "092", "142", "152", "162", "240", "310", "XXR", "XXZ")
_READ_HERE = ("###", "042", "132", "XXC")
# Lines that only describe the event: its place, end, head counts, arbiters, time control, federation and program.
_DESCRIPTIVE = ("022", "032", "052", "062", "072", "082", "102", "112", "122", "172", "182", "222")
_INSTRUCTIONS = {
    **dict.fromkeys(("XXP", "260"), Phrase("pairs to keep apart", context="a line of a TRF file")),
    **dict.fromkeys(("XXA", "250"), Phrase("acceleration", context="a line of a TRF file")),
    **dict.fromkeys(("202", "212"), Phrase("tie-breaks", context="a line of a TRF file")),
    "299": Phrase("extra points", context="a line of a TRF file"),
    "XXS": Phrase("points", context="a line of a TRF file"),
    "192": Phrase("pairing system", context="a line of a TRF file"),
}
# These stand in for names that a file lacks. A later file is recognised by them, so they are the same in any language.
_UNNAMED_PLAYER, _UNNAMED_EVENT = "Player {number}", "Tournament"
_OUR_SYSTEMS = re.compile(r"(?i)192 +(FIDE_DUTCH(_2026)?|(BERGER|FIDE)_(DOUBLE)?ROUNDROBIN)")
_OTHER_SYSTEMS = re.compile(r"(?i)092 .*(dubov|burstein|keizer|scheveningen|knock[- ]?out)|XXC .*rank")


def is_trf(text: str) -> bool:
    return bool(re.search(r"(?<![^\r\n])001 [ 0-9]{3}[0-9] [^\r\n]{70}", text[:200_000]))


def _field(lines: list[str], code: str) -> str:
    return next((line[4:] for line in lines if line.startswith(code)), "")


def _start(lines: list[str], reading: Reading) -> date | None:
    text = _field(lines, "042").strip()
    day = read_date(text, order_of([text], reading), reading.today)
    if text and not day:
        raise Refusal(
            tr("I could not read the start date {date} in line 042. Write it like 2026/03/14.", date=quoted(text))
        )
    return day


def _round_days(lines: list[str], today: date) -> dict[int, date | None]:
    written = re.findall(r"([0-9]{2})/([0-9]{2})/([0-9]{2})", _field(lines, "132"))
    centuries = ["20" if int(year) <= today.year % 100 else "19" for year, _, _ in written]
    days = [
        read_date(century + "-".join(day), "day-first", today) for century, day in zip(centuries, written, strict=True)
    ]
    return dict(enumerate(days, 1))


def _blank_results(players: list[str]) -> set[tuple[int, int]]:
    return {
        ((start - _FIRST_ROUND) // _ROUND_WIDTH + 1, int(line[4:8]))
        for line in players
        for start in range(_FIRST_ROUND, len(line), _ROUND_WIDTH)
        if not line[start + 7 : start + 8].strip() and line[4:8].strip().isdecimal()
    }


def _extras(lines: list[str], report: fide.Report, boards: list[Board]) -> Extras:
    if ours := next((line.removeprefix(OUR_COMMENT) for line in lines if line.startswith(OUR_COMMENT)), None):
        try:
            extras = Extras.model_validate_json(ours)
        except ValidationError:
            extras = Extras()
        if len(extras.teams) != len(report.names) or len(extras.boxes) != len(extras.teams) or not all(extras.teams):
            raise Refusal(
                tr("The line that begins {text} no longer fits the file. Delete it.", text=OUR_COMMENT.strip())
            )
        return extras
    is_round_robin = "robin" in (report.kind + _field(lines, "192")).casefold()
    kind = RoundRobin if is_round_robin else Swiss
    posted = max((board.round for board in boards if board.black), default=0)
    rounds = report.rounds if _field(lines, "XXR") or _field(lines, "142") else None
    if is_round_robin and "DOUBLE" in _field(lines, "192"):
        rounds = rounds or 2 * round_robin.cycle_length(len(report.names))
    return Extras.model_construct(
        format=kind.key,
        rounds=max(rounds, posted) if rounds and max(rounds, posted) <= MOST_ROUNDS else None,
        posted=posted,
        points=report.points,
        tiebreaks=kind.default_tiebreaks,
        teams=[
            parse_side(report.names[number]) or (_UNNAMED_PLAYER.format(number=number),)
            for number in sorted(report.names)
        ],
        boxes=[0] * len(report.names),
        ranking="played first",
    )


def _report(lines: list[str], blanks: set[tuple[int, int]], reading: Reading) -> fide.Report:
    """gacrux works out what a win is worth from the players' totals, which a file in mid-event may not have kept."""
    try:
        return fide.read_report("\n".join(lines), blanks)
    except Refusal:
        untotalled = [f"{line[:80]}    {line[84:]}" if line.startswith("001") else line for line in lines]
        report = fide.read_report("\n".join(untotalled), blanks)
    reading.notes.append(
        tr("Its totals do not add up from its results, so they are worked out again", context="of a file")
    )
    return report


def _renumbered(report: fide.Report) -> tuple[list[Board], set[int]]:
    """A file may skip start numbers."""
    new = {old: number for number, old in enumerate(sorted(report.names), 1)}
    boards_held = Counter((board.round, entrant) for board in report.boards for entrant in board.entrants)
    for (number, entrant), times in boards_held.items():
        if not 0 < number <= MOST_ROUNDS * 2:
            raise Refusal(
                tr(
                    "Player {number} has a bye in round {round}, which no event has. Mend line 240.",
                    number=entrant,
                    round=number,
                )
            )
        if times > 1 or entrant not in new:
            raise Refusal(
                tr(
                    "In round {round}, the lines of player {number} and of an opponent disagree. Mend them.",
                    round=number,
                    number=entrant,
                )
            )
    boards = [board.renumbered(new) for board in report.boards]
    return boards, {new[number] for number in report.absent}


def _sets(extras: Extras, board: Board, outcome: float) -> str | None:
    """A game's list of sets, unless its result has been changed in the file since."""
    score = read_score(extras.sets.get(board_key(board), ""))
    return str(score) if score and agrees(score, outcome) else None


def _is_filler(extras: Extras, board: Board) -> bool:
    """Our own file has a Z for whoever had no board or has left, which is not a bye that they asked for."""
    is_expected = board.round <= extras.posted or board.white in extras.absent
    return board.ending == "zero-bye" and is_expected and extras.is_ours and board_key(board) not in extras.boards


def _is_by_leaving(extras: Extras, board: Board) -> bool:
    """Where a file does not say, each forfeit of someone who has left is taken to come from that."""
    if board.ending not in ("forfeit-win", "forfeit-loss"):
        return False
    loser = board.black if board.ending == "forfeit-win" else board.white
    return extras.by_leaving.get(board_key(board), loser in extras.absent)


def _note_unused(lines: list[str], points: Points, reading: Reading) -> None:
    """Names each kind of line that may be an instruction, and is not followed."""
    codes = dict.fromkeys(line[:3] for line in lines if line and not _OUR_SYSTEMS.fullmatch(line))
    others = [code for code in codes if code not in (*_FOR_GACRUX, *_READ_HERE, *_DESCRIPTIVE)]
    unused = [f"{code} ({_INSTRUCTIONS[code]})" if code in _INSTRUCTIONS else quoted(code) for code in others]
    unused += [quoted(line) for line in lines if _OTHER_SYSTEMS.match(line) and not _field(lines, OUR_COMMENT)]
    taken = {"W": points.win, "D": points.draw, "L": points.loss, "P": points.of("bye"), "A": 0, "Z": 0}
    taken |= {"F": points.win, "H": points.draw}
    stated = re.findall(r"([A-Z]) *([0-9]*\.?[0-9]+)", _field(lines, "162"))
    unused += [
        tr("{letter} {value} in 162 (points)", letter=letter, value=value)
        for letter, value in stated
        if taken.get(letter) != float(value)
    ]
    reading.notes += [tr("Not used: {lines}", lines=listed(unused))] if unused else []


def _label(extras: Extras, board: Board) -> str | None:
    if not board.is_unrated:
        return None
    return f"{tr('round {number}', number=board.round)}, {' + '.join(extras.teams[board.white - 1])}"


def read_trf(text: str, reading: Reading) -> Tournament:
    """Each played game becomes a row, numbered by its place among the boards."""
    lines = [line.rstrip() for line in re.split("[\r\n]+", text, maxsplit=_MOST_LINES)]
    players = [line for line in lines if line.startswith("001")]
    longest = _FIRST_ROUND + _ROUND_WIDTH * MOST_ROUNDS * 2
    if len(players) > MOST_ENTRANTS or len(lines) > _MOST_LINES or max(map(len, players)) > longest:
        raise Refusal(
            tr(
                "An event holds at most {entrants} entrants and {rounds} rounds. Import a section.",
                entrants=MOST_ENTRANTS,
                rounds=MOST_ROUNDS,
            )
        )
    wanted = [line for line in lines if line[:3] in _FOR_GACRUX]
    width = max(map(len, players)) + _ROUND_WIDTH  # gacrux skips a last cell that is cut short by its blank result.
    report = _report(
        [line.ljust(width) if line in players else line for line in wanted], _blank_results(players), reading
    )
    boards, absent = _renumbered(report)
    extras, started, days = _extras(lines, report, boards), _start(lines, reading), _round_days(lines, reading.today)
    extras.teams = [tuple(map(names.clean, team)) for team in extras.teams]
    _note_unused(lines, extras.points, reading)
    extras.absent = extras.absent | absent
    extras.posted = max([extras.posted, *(board.round for board in boards if board.black)])
    boards = [board for board in boards if not _is_filler(extras, board)]
    boards.sort(key=lambda board: (board.round, extras.boards.get(board_key(board), 0)))
    boards = [board._replace(is_by_leaving=_is_by_leaving(extras, board)) for board in boards]
    first_colour = _field(lines, "XXC") + _field(lines, "152")
    top = next((board for board in boards if board.black and board.round == 1), None)
    top_has_white = (
        top.white < (top.black or 0) if top and 1 in top.entrants else not re.search(r"(?i)\bb", first_colour)
    )
    reading.unit, reading.label = "Game", lambda number: _label(extras, boards[number - 1])
    entrants = tr_count("{count} entrant", "{count} entrants", len(players))
    reading.notes.append(f"TRF: {entrants}, {tr_count('{count} round', '{count} rounds', extras.posted)}")
    reading.numbers = range(1, len(boards) + 1)
    for number, board in enumerate(boards, 1):
        if board.is_unrated:
            reading.dropped.setdefault(Why.ONLY_IN_THE_EVENT, []).append(number)
        elif board.black and board.ending in SCORES:
            sides = extras.teams[board.white - 1], extras.teams[board.black - 1]
            home = None if extras.nodes else 0
            outcome, points = SCORES[board.ending], extras.scores.get(board_key(board))
            game = GameRow(sides, places_for(outcome), _sets(extras, board, outcome), home, points)
            reading.rows.append(FileRow(number, days.get(board.round) or started, game))
        else:
            reading.parts[number] = number  # A bye, a forfeit or an open game, which the event gets.
    name = names.tidy(_field(lines, "012"))[: names.MAX_LENGTH] or _UNNAMED_EVENT
    return Tournament(name, started, top_has_white, boards, extras)
