"""Why rows are left out of an import. Rows are grouped by these, and each is worded only when it is shown."""

from dataclasses import dataclass
from enum import Enum

from bot.errors import quoted
from bot.language import Phrase, tr

# The marks that the reader itself puts on an online game.
KINDS_OF_GAME = {
    "computer": Phrase("computer", context="kind of online game"),
    "casual": Phrase("casual", context="kind of online game"),
}


class Why(Enum):
    UNPLAYED = Phrase("Unplayed", context="why a row is left out")
    NO_MOVES = Phrase("Unplayed (a result, but no moves)")
    COOPERATIVE = Phrase("Co-operative", context="why a row is left out")
    SOLO = Phrase("Solo", context="why a row is left out")
    FORFEIT = Phrase("Forfeit", context="why a row is left out")
    NO_OPPONENT = Phrase("Bye, or an unknown player")
    NO_PLAYERS = Phrase("No players")
    ANONYMOUS = Phrase("An anonymous partner, or only anonymous opponents")
    NOT_MEMBERS = Phrase("Not between two members who have used /lichess link")
    FORGOTTEN = Phrase("With a player who has been forgotten")
    NO_RESULT = Phrase("No result")
    NO_WINNER = Phrase("No winner and no scores")
    NO_RATING = Phrase("No rating")
    NOT_RATED = Phrase("Not rated", context="why a row is left out")
    ONLY_IN_THE_EVENT = Phrase("Not rated, though it scores in the event")
    IGNORED = Phrase("Ignored for statistics")
    NOT_A_GAME = Phrase("Not a game")
    TITLE = Phrase("Taken for a title", context="a line above a sheet's headings")
    HEADING = Phrase("A heading")
    HEADER_AGAIN = Phrase("The header again")
    SUMMARY = Phrase("A summary")
    COPY = Phrase("A copy of another game")
    MIRROR_IMAGE = Phrase("The same game from the other side")
    UNREADABLE = Phrase("Could not be read")
    NOT_READ = Phrase("Not read", context="why a row is left out")
    OTHER_RULES = Phrase("Rules (the ladder keeps its own)")
    ON_THE_LADDER = Phrase("Already on the ladder")
    IN_THE_EVENT = Phrase("Already in the event")
    KNOWN_ALREADY = Phrase("Known already", context="why a row is left out")

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class Marked:
    """The row has a word of which the organiser has said that it marks no game."""

    word: str

    def __str__(self) -> str:
        return tr("Marked {word}", word=quoted(str(KINDS_OF_GAME.get(self.word, self.word)), 20))


Reason = Why | Marked
