"""A club's style: the words that it uses and the choices that it is offered. No rating depends on it."""

from typing import Literal, NamedTuple

from bot.language import Phrase
from bot.ratings.system import System

ClubKind = Literal["chess", "table tennis", "racket", "board games", "card games", "esports", "other"]
BoardWord = Literal["board", "table", "court", "game"]


class SideWords(NamedTuple):
    label: Phrase
    phrase: Phrase  # It follows a name, or heads a record.
    told: Phrase  # What a player is told before the game, in Discord's markdown.


_EITHER = (
    SideWords(
        Phrase("White or home", context="side"),
        Phrase("with White or home", context="side"),
        Phrase("You have **White**, or home."),
    ),
    SideWords(
        Phrase("Black or away", context="side"),
        Phrase("with Black or away", context="side"),
        Phrase("You have **Black**, or away."),
    ),
)
_COLOURS = (
    SideWords(Phrase("White", context="side"), Phrase("with White", context="side"), Phrase("You have **White**.")),
    SideWords(Phrase("Black", context="side"), Phrase("with Black", context="side"), Phrase("You have **Black**.")),
)
_GROUNDS = (
    SideWords(Phrase("Home", context="side"), Phrase("at home", context="side"), Phrase("You play **at home**.")),
    SideWords(Phrase("Away", context="side"), Phrase("away", context="side"), Phrase("You play **away**.")),
)


_BOARDS: dict[BoardWord, tuple[Phrase, Phrase]] = {
    "board": (Phrase("Board", context="where a game is played"), Phrase("board {number}")),
    "table": (Phrase("Table", context="where a game is played"), Phrase("table {number}")),
    "court": (Phrase("Court", context="where a game is played"), Phrase("court {number}")),
    "game": (Phrase("Game", context="where a game is played"), Phrase("game {number}")),
}


class Style(NamedTuple):
    title: Phrase
    board: BoardWord  # What a numbered game of a round is called.
    formats: tuple[str, ...]  # The event formats that New event offers. With none, it offers all.
    offers_draws: bool = True  # Whether buttons and forms offer Draw. A typed draw is taken either way.
    most_partners: int = 7  # How many the Report form takes.
    sides: tuple[SideWords, SideWords] = _GROUNDS
    shows_sides: bool = False  # Whether events and profiles say who had the first side.
    plays_cards: bool = False  # Its Swiss events are scored as card games are.
    asks_title: bool = False  # Whether the Report form always asks what was played, even in the partners' place.
    draw: Phrase = Phrase("Draw", context="result")  # On buttons and forms. Spanish has a word for chess alone.
    may_play_chess: bool = False  # Whether its cards offer FIDE's rules and Lichess.
    plays_sets: bool = False  # Whether a score such as 3-1 counts sets.
    score_example: Phrase = Phrase("3-1, or 11-7 9-11 11-5")

    @property
    def board_heading(self) -> str:
        """Returns "Table", for the head of a column."""
        return str(_BOARDS[self.board][0])

    def board_name(self, number: int) -> str:
        """Returns "table 3", as it stands in a sentence."""
        return _BOARDS[self.board][1].format(number=number)

    def under(self, system: System) -> "Style":
        """Returns the style on a ladder, whose system may count sides, or rate no draws or no teams."""
        return self._replace(
            offers_draws=self.offers_draws and system.rates_draws,
            most_partners=self.most_partners if system.rates_groups else 0,
            shows_sides=self.shows_sides or system.counts_sides,
        )


# The style of a server that has not chosen a kind.
NEUTRAL = Style(
    Phrase("not chosen", context="kind of club"), "board", (), sides=_EITHER, shows_sides=True, may_play_chess=True
)
_RACKET_FORMATS = ("night", "boxes", "challenge", "round-robin", "groups", "knockout")
# A button's id holds a place in this table, so add only at its end.
KINDS: dict[ClubKind, Style] = {
    "chess": Style(
        Phrase("Chess", context="kind of club"),
        "board",
        ("night", "swiss", "keizer", "round-robin", "knockout"),
        most_partners=0,
        sides=_COLOURS,
        draw=Phrase("Draw", context="result in chess"),
        shows_sides=True,
        may_play_chess=True,
        score_example=Phrase("1-0, or 2½-1½"),
    ),
    "table tennis": Style(
        Phrase("Racket sports: table tennis", context="kind of club"),
        "table",
        _RACKET_FORMATS,
        plays_sets=True,
        offers_draws=False,
        most_partners=1,
    ),
    "racket": Style(
        Phrase("Racket sports: on a court", context="kind of club"),
        "court",
        (*_RACKET_FORMATS, "americano", "mexicano"),
        plays_sets=True,
        offers_draws=False,
        most_partners=1,
    ),
    "board games": Style(
        Phrase("Board games", context="kind of club"),
        "table",
        ("tables", "night", "round-robin", "swiss", "knockout"),
        asks_title=True,
    ),
    "card games": Style(
        Phrase("Card games", context="kind of club"),
        "table",
        ("swiss", "tables", "night", "knockout", "round-robin"),
        plays_cards=True,
    ),
    "esports": Style(
        Phrase("Esports", context="kind of club"),
        "game",
        ("double-knockout", "knockout", "groups", "swiss", "round-robin"),
        offers_draws=False,
    ),
    "other": Style(Phrase("Other", context="kind of club"), "game", ()),
}
