"""The games of an arena or a Swiss on Lichess, as the rows of an import."""

from collections.abc import Container, Sequence
from zoneinfo import ZoneInfo

from bot.formats import times
from bot.formats.files.questions import Choice
from bot.formats.files.reading import FileRow, GameRow, LeftOut, Reading
from bot.formats.files.reasons import Why
from bot.formats.files.words import Vocabulary
from bot.formats.lichess import Game
from bot.language import tr
from bot.ratings.shape import places_for

_OTHERS = "non-members"


def _row(game: Game, members: Container[str] | None, vocabulary: Vocabulary) -> GameRow:
    if game.score is None or not all(game.accounts):
        raise LeftOut(Why.NO_RESULT)
    if members is not None and not all(account.lower() in members for account in game.accounts):
        raise LeftOut(Why.NOT_MEMBERS)
    vocabulary.check_online_game_counts(
        is_against_a_computer="BOT" in (game.white.title, game.black.title),
        variant=None if game.is_standard else game.variant,
        is_casual=not game.rated,
    )
    return GameRow(
        tuple(zip(game.accounts)), places_for(game.score), home=0, online_id=game.address, has_usernames=True
    )


def read_games(games: Sequence[Game], members: Container[str], now: int, reading: Reading) -> None:
    """Reads the games, oldest first. `members` holds the linked usernames, in lower case.

    Only games between those count, unless the organiser has chosen otherwise.
    """
    reading.unit, reading.numbers = "Game", range(1, len(games) + 1)
    vocabulary = Vocabulary(reading)
    only = None if vocabulary.meaning(_OTHERS) == "yes" else members
    if only is not None and not all(account.lower() in members for game in games for account in game.accounts):
        reading.other_ways.append(
            Choice(tr("Count everyone's games, and add the others as guests"), f"{_OTHERS}=yes", "words")
        )
        reading.notes.append(tr("Only members' games count. The menu below can count everyone's"))
    for number, game in enumerate(sorted(games, key=lambda game: (game.ended_at, game.id)), 1):
        with reading.at(number):
            ended = times.local(min(game.ended_at, now), ZoneInfo("UTC"))
            reading.add(FileRow(number, ended, _row(game, only, vocabulary)))
    with reading.offering():
        reading.close()
