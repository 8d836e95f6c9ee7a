"""The one adapter to gacrux: FIDE's Dutch system, FIDE's tie-breaks, and reading TRF.

gacrux numbers players from 1 without gaps, and silently drops one otherwise, so ids are translated here.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from bot.errors import Refusal
from bot.language import tr
from bot.pairing.boards import Board, Ending, Figure, NoLegalPairing, Points, TieBreak, bye, duel

# White's letter, Black's, and whether gacrux takes it for played.
_LETTERS: dict[Ending, tuple[str, str | None, bool]] = {
    "win": ("W", "L", True),
    "draw": ("D", "D", True),
    "loss": ("L", "W", True),
    "forfeit-win": ("W", "Z", False),
    "forfeit-loss": ("Z", "W", False),
    "double-forfeit": ("Z", "Z", False),
    "bye": ("P", None, True),
    "full-bye": ("W", None, False),
    "half-bye": ("D", None, False),
    "zero-bye": ("Z", None, False),
}
_SUMS: dict[TieBreak, str] = {"buchholz_cut1": "BH/C1", "buchholz": "BH", "sonneborn_berger": "SB", "wins": "WIN"}


def _tournament(entrants: Sequence[int], boards: Sequence[Board], points: Points, rounds: int) -> dict[str, Any]:
    numbers = {entrant: number for number, entrant in enumerate(entrants, 1)}
    games: list[dict[str, Any]] = []
    for board in boards:
        if board.ending is not None:
            white, black, is_played = _LETTERS[board.ending]
            games.append(
                {
                    "id": len(games) + 1,
                    "round": board.round,
                    "board": 0,
                    "white": {"cid": numbers[board.white], "result": white},
                    "black": None if board.black is None else {"cid": numbers[board.black], "result": black},
                    "played": is_played,
                    "rated": False,
                }
            )
    win, draw, loss, for_a_bye = (Decimal(str(points.of(ending))) for ending in ("win", "draw", "loss", "bye"))
    scores = {"W": win, "D": draw, "L": loss, "Z": Decimal(0), "F": "W", "H": "D", "A": "D", "U": "Z"}
    scores["P"] = {loss: "L", draw: "D", win: "W"}.get(for_a_bye, for_a_bye)
    return {
        "tournamentType": "Swiss",
        "teamTournament": False,
        "numRounds": rounds,
        "currentRound": max((board.round for board in boards), default=0),
        "scoreSystem": {"game": scores, "match": {}},
        "competitors": [{"cid": number, "present": True, "random": number} for number in numbers.values()],
        "gameList": games,
        "matchList": [],
    }


def dutch(
    number: int,
    entrants: Sequence[int],
    playing: Collection[int],
    boards: Sequence[Board],
    points: Points,
    rounds: int,
    top_has_white: bool = True,
) -> list[Board]:
    """Pairs round `number` for those of the entrants who are `playing` in it, from the earlier rounds' `boards`."""
    from gacrux import gacruxexeptions, pairingdutch  # Late, since it brings networkx.

    if len(playing) < 2:
        return [bye(number, entrant) for entrant in playing]
    tournament = _tournament(entrants, boards, points, rounds)
    tournament.update(topColor="w" if top_has_white else "b", currentRound=number - 1)
    for competitor, entrant in zip(tournament["competitors"], entrants, strict=True):
        competitor["present"] = entrant in playing
    try:
        engine = pairingdutch.pairing_dutch(tournament, number, {"experimental": [], "verbose": 0})
        pairs = [pair for bracket in engine.compute_pairing(False) for pair in bracket["pairs"]]
    except gacruxexeptions.GacruxError:
        raise NoLegalPairing from None
    paired = []
    for pair in sorted(pairs, key=lambda pair: pair["board"]):
        if pair["w"] and pair["b"]:
            paired.append(duel(number, entrants[pair["w"] - 1], entrants[pair["b"] - 1]))
        else:
            paired.append(bye(number, entrants[(pair["w"] or pair["b"]) - 1]))
    if sorted(entrant for board in paired for entrant in board.entrants) != sorted(playing):
        raise NoLegalPairing
    return paired


def _tiebreaks(
    ranks: Mapping[int, int],
    finished: Sequence[Board],
    points: Points,
    codes: Sequence[str],
    started: date,
    all_play_all: bool,
) -> dict[int, Any]:
    """Returns gacrux's result for each entrant. Their `ranks` go in as lots, and `started` picks the rules' edition."""
    from gacrux import tiebreak

    entrants = list(ranks)
    tournament = _tournament(entrants, finished, points, max(board.round for board in finished))
    tournament["tournamentInfo"] = {"startDate": started.isoformat()}
    for competitor, rank in zip(tournament["competitors"], ranks.values(), strict=True):
        competitor["random"] = rank
    options = {"tiebreak": list(codes), "check": True, "swiss": not all_play_all, "pre_determined": all_play_all}
    found = tiebreak.tiebreak(tournament, -1, options).compute_tiebreaks(tournament, options)["competitors"]
    return {entrants[competitor["cid"] - 1]: competitor for competitor in found}


def sums(
    entrants: Sequence[int],
    finished: Sequence[Board],
    points: Points,
    tiebreaks: Sequence[TieBreak],
    started: date,
    all_play_all: bool,
) -> dict[TieBreak, dict[int, Figure]]:
    """Returns those of the `tiebreaks` that are FIDE's and add up round by round, each by entrant."""
    found = {name: dict.fromkeys(entrants, Figure(0.0)) for name in tiebreaks if name in _SUMS}
    if found and finished:
        codes, level = [_SUMS[name] for name in found], dict.fromkeys(entrants, 1)
        for entrant, result in _tiebreaks(level, finished, points, codes, started, all_play_all).items():
            for figures, detail in zip(found.values(), result["tiebreakDetails"], strict=True):
                by_round = {int(key): float(value) for key, value in detail.items() if str(key).isdigit()}
                figures[entrant] = Figure(float(detail["val"]), by_round, detail.get("cut", ()))
    return found


def direct(
    ranks: dict[int, int], finished: Sequence[Board], points: Points, started: date, all_play_all: bool
) -> tuple[dict[int, int], dict[int, Figure]]:
    """Splits shared ranks by the direct encounter. Returns the new ranks, and each one's place among the level."""
    if not any(board.black is not None and ranks[board.white] == ranks[board.black] for board in finished):
        return ranks, dict.fromkeys(ranks, Figure(0.0))
    found = _tiebreaks(ranks, finished, points, ["RND", "DE"], started, all_play_all)
    places = {entrant: Figure(float(result["tiebreakDetails"][1]["val"])) for entrant, result in found.items()}
    return {entrant: result["rank"] for entrant, result in found.items()}, places


class Report(NamedTuple):
    """A TRF file. Its boards hold start numbers."""

    name: str
    kind: str
    rounds: int
    points: Points
    top_has_white: bool
    names: dict[int, str]
    boards: list[Board]
    absent: set[int]


def _ending(game: dict[str, Any]) -> Ending | None:
    white, black = game["white"].get("result"), game["black"] and game["black"].get("result")
    if game["black"] is None:
        byes: dict[str, Ending] = {"P": "bye", "W": "full-bye", "F": "full-bye", "D": "half-bye", "H": "half-bye"}
        return byes.get(white, "zero-bye")
    if not game["played"] and black is None:
        return "forfeit-win" if white == "W" else "double-forfeit"
    if not game["played"] and "W" in (white, black):
        return "forfeit-win" if white == "W" else "forfeit-loss"
    if (white, black) in (("Z", "Z"), ("L", "L")):
        return "double-forfeit"
    played: dict[tuple[str, str], Ending] = {("W", "L"): "win", ("D", "D"): "draw", ("L", "W"): "loss"}
    if game["played"] and white in "WDL" and (white, black) not in played:
        raise Refusal(
            tr(
                "In round {round}, player {number} and their opponent disagree on the result.",
                round=game["round"],
                number=game["white"]["cid"],
            )
        )
    return played.get((white, black))


def _boards(games: list[dict[str, Any]], unfinished: Collection[tuple[int, int]]) -> list[Board]:
    """Turns gacrux's games into boards. It gives a forfeit with no colours twice, and a blank result as a forfeit."""
    found: dict[tuple[int, frozenset[int]], Board] = {}
    for game in sorted(games, key=lambda game: (game["round"], game.get("board", 0))):
        sides = tuple((side["cid"],) for side in (game["white"], game["black"]) if side)
        board = Board(game["round"], sides, _ending(game))
        if board.black and (board.round, board.white) in unfinished:
            board = board._replace(ending=None)
        if board.ending in ("win", "draw", "loss") and not game["rated"]:
            board = board._replace(is_unrated=True)
        key = board.round, frozenset(board.entrants)
        if key not in found or board.ending == "forfeit-win":
            found[key] = board
    return list(found.values())


def _points(scores: dict[str, Any]) -> Points:
    points = Points(float(scores.get("W", 1)), float(scores.get("D", 0.5)), float(scores.get("L", 0)))
    for_a_bye = scores.get(scores.get("P", "W"), scores.get("P"))  # A number, or the letter of another result.
    if not all(0 <= float(value) < 100 for value in (*points[:3], for_a_bye or 0)):
        raise ValueError(tr("its points are not numbers from 0 to 99"))
    return points if for_a_bye is None or float(for_a_bye) == points.win else points._replace(bye=float(for_a_bye))


def read_report(text: str, unfinished: Collection[tuple[int, int]]) -> Report:
    """Reads a TRF file. `unfinished` holds the round and the start number of each result that is blank."""
    from gacrux import trf2json

    reader = trf2json.trf2json()
    try:
        reader.parse_file(text, 0)
        tournament, status = reader.get_tournament(1), reader.chessjson["status"]
        if status["code"]:
            raise ValueError(" ".join(map(str, status["error"])))
        names = {profile["id"]: profile["fideName"] for profile in reader.chessjson["event"]["profiles"]}
        report = Report(
            tournament["tournamentInfo"].get("fullName", ""),
            tournament["tournamentType"],
            tournament["numRounds"],
            _points(tournament["scoreSystem"]["game"]),
            tournament.get("topColor", "w").lower() != "b",
            {}
            if tournament["teamTournament"]
            else {c["cid"]: names[c["profileId"]] for c in tournament["competitors"]},
            _boards(tournament["gameList"], unfinished),
            {competitor["cid"] for competitor in tournament["competitors"] if not competitor.get("present", True)},
        )
    except Refusal:
        raise
    except Exception as error:  # It has no error of its own for most of what can be wrong with a file.
        raise Refusal(
            tr("I could not read the TRF file: {cause}. Export it again from its program.", cause=str(error)[:300])
        ) from None
    if tournament["teamTournament"]:
        raise Refusal(tr("That TRF file is a team tournament's, and only an individual one becomes an event."))
    return report
