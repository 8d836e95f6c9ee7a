"""The typed list of games that the calculators take."""

import re

from bot.errors import Refusal, quoted
from bot.formats.typed_words import any_of, composed, folded, is_d_a_defeat, results, results_beside_d, words
from bot.language import spoken, tr
from bot.ratings.games import MAX_RATING, SCORES, Game
from bot.ratings.glicko import MAX_DEVIATION

MAX_GAMES = 100
LOWEST_OPPONENT = 100  # Anything lower is more likely a stray result than a rating.

_SCORES = {
    **dict.fromkeys(("win", "won", "w", "beat", "+", "1", "1.0", "1,0"), 1.0),
    **dict.fromkeys(("draw", "drew", "drawn", "d", "=", "½", "1/2", "0.5", "0,5", ".5"), 0.5),
    **dict.fromkeys(("loss", "lost", "lose", "l", "-", "0", "0.0", "0,0"), 0.0),
    **{word: SCORES[result] for word, result in results().items()},
}
_WORD = rf"(?:{any_of(results())}|win|won|beat|drawn|draw|drew|loss|lost|lose|[wdl])(?![a-z])"
# No rating has under three digits, so a comma before one or two of them is a decimal comma.
_DECIMAL = r"[0-9]++(?:\.[0-9]+|,[0-9]{1,2}(?![0-9]))?+"
_OPPONENT = rf"(?P<rating>{_DECIMAL})(?:\s*[/±]\s*(?P<deviation>{_DECIMAL}))?"
_AGAINST = rf"against|vs\.?|v|to|with|{any_of(words('versus') | words('objects') | words('of'))}"
# A result may not run on into more of a number: "1450 1-0" and "1450 -1380" are not a win and a loss.
_NUMBER = r"(?:1/2|0[.,]5|\.5|[01][.,]0|[01]|½)(?![0-9a-z]|[./:-][0-9½])"
# A dash or a bracket before a word only sets it off: "1720 - win" is no loss.
_SET_OFF = re.compile(rf"{_OPPONENT}\s*[-(\[]\s*(?P<result>{_WORD})(?:\s*[)\]])?")
_RESULT_LAST = re.compile(rf"{_OPPONENT}\s*(?::\s*)?(?P<result>{_WORD}|{_NUMBER}|[-+=](?!\s*[01½]\b|[0-9½]))")
_RESULT_FIRST = re.compile(rf"(?P<result>{_WORD}|[-+=])\s*(?:(?:{_AGAINST})\s*)?{_OPPONENT}")
_BY_COLOUR = re.compile(rf"{_OPPONENT}\s*[:(]?\s*(?:1\s*-\s*0|0\s*-\s*1)(?![0-9])")
_SEPARATOR = re.compile(
    rf"(?:[\s,;|]|(?:and|{any_of(words('joining'))})\b"
    rf"|(?:r|rd|g|(?:round|game|{any_of(words('rounds'))}) ?)[0-9]{{1,2}}\b[.:)]?)*"
)


def _example(deviations: bool) -> str:
    return tr("1400/30 win, 1550/100 loss") if deviations else tr("1450 win, 1520 draw, 1380 loss")


def _refusal(cause: str, deviations: bool) -> Refusal:
    advice = tr("Write games like: {example}", example=_example(deviations))
    return Refusal(f"{cause} {advice}")


def _unread(rest: str, games: list[Game]) -> str:
    if not games:
        return tr("I could not read {text} as a game.", text=quoted(rest, 30))
    return tr(
        "I could not read {text} after game {number} ({game}).",
        text=quoted(rest, 30),
        number=len(games),
        game=games[-1],
    )


def parse_games(text: str, *, deviations: bool = False) -> list[Game]:
    """Reads every game or refuses: nothing is skipped. `deviations` is for opponents written 1400/30."""
    typed = composed(re.sub("[–−]", "-", text.casefold())).strip().removesuffix(".")
    text, games = folded(typed), list[Game]()
    position = _skip(text, 0)
    d_is_unclear = is_d_a_defeat(spoken().code) or not results_beside_d().isdisjoint(re.findall("[a-z]+", text))
    while position < len(text):
        if by_colour := _BY_COLOUR.match(text, position):
            raise Refusal(
                tr(
                    "{text} says that White or Black won, but not which you had. "
                    "Write your own result, like: {example}",
                    text=quoted(by_colour[0]),
                    example=_example(deviations),
                )
            )
        found = (
            _SET_OFF.match(text, position) or _RESULT_LAST.match(text, position) or _RESULT_FIRST.match(text, position)
        )
        if not found:
            raise _refusal(_unread(typed[position:], games), deviations)
        if found["result"] == "d" and d_is_unclear:
            raise _refusal(tr("The D in {text} could be a draw or a defeat.", text=quoted(found[0])), deviations)
        if len(games) == MAX_GAMES:
            raise Refusal(tr("That is more than {most} games. Work them out in two parts.", most=MAX_GAMES))
        games.append(_game(found, typed[position : found.end()], deviations))
        position = _skip(text, found.end())
    if not games:
        raise Refusal(tr("There are no games in that. Write them like: {example}", example=_example(deviations)))
    return games


def _skip(text: str, position: int) -> int:
    found = _SEPARATOR.match(text, position)
    return found.end() if found else position


def _game(found: re.Match[str], typed: str, deviations: bool) -> Game:
    rating, deviation = (float((found[part] or "0").replace(",", ".")) for part in ("rating", "deviation"))
    if not LOWEST_OPPONENT <= rating <= MAX_RATING:
        cause = tr(
            "{text} needs an opponent's rating from {low} to {high}.",
            text=quoted(typed),
            low=LOWEST_OPPONENT,
            high=MAX_RATING,
        )
    elif deviations and not 1 <= deviation <= MAX_DEVIATION:
        cause = tr(
            "{text} needs the opponent's RD, from 1 to {high}, after a slash.", text=quoted(typed), high=MAX_DEVIATION
        )
    elif not deviations and found["deviation"]:
        cause = tr("{text} has a slash, which only the Glicko calculators read.", text=quoted(typed))
    else:
        return Game(rating, _SCORES[found["result"]], deviation)
    raise _refusal(cause, deviations)
