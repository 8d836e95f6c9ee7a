"""The typed list of games that the calculators take."""

import re

from bot.errors import Refusal, quoted
from bot.ratings.games import MAX_RATING, Game
from bot.ratings.glicko import MAX_DEVIATION

MAX_GAMES = 100
LOWEST_OPPONENT = 100  # Anything lower is more likely a stray result than a rating.

_SCORES = {
    **dict.fromkeys(("win", "won", "w", "beat", "+", "1", "1.0", "1,0"), 1.0),
    **dict.fromkeys(("draw", "drew", "drawn", "d", "=", "½", "1/2", "0.5", "0,5", ".5"), 0.5),
    **dict.fromkeys(("loss", "lost", "lose", "l", "-", "0", "0.0", "0,0"), 0.0),
}
_WORD = r"(?:win|won|beat|drawn|draw|drew|loss|lost|lose|[wdl])(?![a-z])"
_OPPONENT = r"(?P<rating>[0-9]++(?:\.[0-9]+)?+)(?:\s*[/±]\s*(?P<deviation>[0-9]++(?:\.[0-9]+)?+))?"
# A result may not run on into more of a number: "1450 1-0" and "1450 -1380" are not a win and a loss.
_NUMBER = r"(?:1/2|0[.,]5|\.5|[01][.,]0|[01]|½)(?![0-9a-z]|[./:-][0-9½])"
# A dash or a bracket before a word only sets it off: "1720 - win" is no loss.
_SET_OFF = re.compile(rf"{_OPPONENT}\s*[-(\[]\s*(?P<result>{_WORD})(?:\s*[)\]])?")
_RESULT_LAST = re.compile(rf"{_OPPONENT}\s*(?::\s*)?(?P<result>{_WORD}|{_NUMBER}|[-+=](?!\s*[01½]\b|[0-9½]))")
_RESULT_FIRST = re.compile(rf"(?P<result>{_WORD}|[-+=])\s*(?:(?:against|vs\.?|v|to|with)\s*)?{_OPPONENT}")
_BY_COLOUR = re.compile(rf"{_OPPONENT}\s*[:(]?\s*(?:1\s*-\s*0|0\s*-\s*1)(?![0-9])")
_SEPARATOR = re.compile(r"(?:[\s,;|]|and\b|(?:r|rd|round ?|g|game ?)[0-9]{1,2}\b[.:)]?)*")


def parse_games(text: str, *, deviations: bool = False) -> list[Game]:
    """Reads every game or refuses: nothing is skipped. `deviations` is for opponents written 1400/30."""
    example = "1400/30 win, 1550/100 loss" if deviations else "1450 win, 1520 draw, 1380 loss"
    text = re.sub("[–−]", "-", text.casefold()).strip().removesuffix(".")
    games: list[Game] = []
    position = _skip(text, 0)
    while position < len(text):
        if by_colour := _BY_COLOUR.match(text, position):
            raise Refusal(
                f"{quoted(by_colour[0])} says that White or Black won, but not which you had. "
                f"Write your own result, like: {example}"
            )
        found = (
            _SET_OFF.match(text, position) or _RESULT_LAST.match(text, position) or _RESULT_FIRST.match(text, position)
        )
        if not found:
            where = f"after game {len(games)} ({games[-1]})" if games else "as a game"
            raise Refusal(f"I could not read {quoted(text[position:], 30)} {where}. Write games like: {example}")
        if len(games) == MAX_GAMES:
            raise Refusal(f"That is more than {MAX_GAMES} games. Work them out in two parts.")
        games.append(_game(found, deviations, example))
        position = _skip(text, found.end())
    if not games:
        raise Refusal(f"There are no games in that. Write them like: {example}")
    return games


def _skip(text: str, position: int) -> int:
    found = _SEPARATOR.match(text, position)
    return found.end() if found else position


def _game(found: re.Match[str], deviations: bool, example: str) -> Game:
    game = Game(float(found["rating"]), _SCORES[found["result"]], float(found["deviation"] or 0))
    if not LOWEST_OPPONENT <= game.opponent <= MAX_RATING:
        problem = f"needs an opponent's rating from {LOWEST_OPPONENT} to {MAX_RATING}"
    elif deviations and not 1 <= game.deviation <= MAX_DEVIATION:
        problem = f"needs the opponent's RD, from 1 to {MAX_DEVIATION}, after a slash"
    elif not deviations and found["deviation"]:
        problem = "has a slash, which only the Glicko calculators read"
    else:
        return game
    raise Refusal(f"{quoted(found[0])} {problem}. Write games like: {example}")
