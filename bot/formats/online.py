"""A game's id on Lichess or Chess.com. It is kept as the game's address."""

import re

# A player's own link has four more characters. Some of the site's other pages have names of eight letters.
_LICHESS = re.compile(
    r"lichess\.org/(?!analysis|training|practice|streamer)([0-9A-Za-z]{8})(?:[0-9A-Za-z]{4})?(?:/white|/black)?(?![\w/-])"
)
_CHESS_COM = re.compile(r"chess\.com/(?:analysis/)?(?:(live|daily)/)?game/(?:([a-z]{1,12})/)?([0-9]{1,20})")


def on_lichess(game_id: str) -> str:
    return f"https://lichess.org/{game_id}"


def game_id(link: str) -> str | None:
    """The same for every form of a game's link."""
    if found := _LICHESS.search(link):
        return on_lichess(found[1])
    if found := _CHESS_COM.search(link):
        return f"https://www.chess.com/game/{found[1] or found[2] or 'live'}/{found[3]}"
    return None
