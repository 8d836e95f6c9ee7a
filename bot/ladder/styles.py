"""A club's style: the words that it uses and the choices that it is offered. No rating depends on it."""

from typing import Literal, NamedTuple

from bot.ratings.system import System

ClubKind = Literal["chess", "table tennis", "racket", "board games", "card games", "esports", "other"]
BoardWord = Literal["board", "table", "court", "game"]


class SideWords(NamedTuple):
    label: str
    phrase: str  # It follows a name or a record.
    told: str  # What a player is told before the game, in Discord's markdown.


_EITHER = (
    SideWords("White or home", "with White or home", "You have **White**, or home."),
    SideWords("Black or away", "with Black or away", "You have **Black**, or away."),
)
_COLOURS = (
    SideWords("White", "with White", "You have **White**."),
    SideWords("Black", "with Black", "You have **Black**."),
)
_GROUNDS = (SideWords("Home", "at home", "You play **at home**."), SideWords("Away", "away", "You play **away**."))


class Style(NamedTuple):
    title: str
    board: BoardWord  # What a numbered game of a round is called.
    formats: tuple[str, ...]  # The event formats that are offered first.
    offers_draws: bool = True  # Whether buttons and forms offer Draw. A typed draw is taken either way.
    most_partners: int = 7  # How many the Report form takes.
    sides: tuple[SideWords, SideWords] = _GROUNDS
    shows_sides: bool = False  # Whether events and profiles say who had the first side.
    plays_cards: bool = False  # Its Swiss events are scored as card games are.
    asks_title: bool = False  # Whether the Report form always asks what was played, even in the partners' place.

    def under(self, system: System) -> "Style":
        """Returns the style on a ladder, whose system may count sides, or rate no draws or no teams."""
        return self._replace(
            offers_draws=self.offers_draws and system.rates_draws,
            most_partners=self.most_partners if system.rates_groups else 0,
            shows_sides=self.shows_sides or system.counts_sides,
        )


# The style of a server that has not chosen a kind.
NEUTRAL = Style("not chosen", "board", (), sides=_EITHER, shows_sides=True)
_RACKET_FORMATS = ("night", "boxes", "challenge", "round-robin", "groups", "knockout")
# A button's id holds a place in this table, so add only at its end.
KINDS: dict[ClubKind, Style] = {
    "chess": Style("Chess", "board", ("night", "swiss", "keizer"), most_partners=0, sides=_COLOURS, shows_sides=True),
    "table tennis": Style("Racket sports: table tennis", "table", _RACKET_FORMATS, offers_draws=False, most_partners=1),
    "racket": Style(
        "Racket sports: on a court",
        "court",
        (*_RACKET_FORMATS, "americano", "mexicano"),
        offers_draws=False,
        most_partners=1,
    ),
    "board games": Style("Board games", "table", ("tables", "night", "round-robin"), asks_title=True),
    "card games": Style("Card games", "table", ("swiss", "tables", "night", "knockout"), plays_cards=True),
    "esports": Style("Esports", "game", ("double-knockout", "knockout", "groups", "swiss"), offers_draws=False),
    "other": Style("Other", "game", ()),
}
