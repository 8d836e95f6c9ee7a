"""Lichess's ids, as members type them, and as much of its answers as a ladder needs.

Only what these patterns accept ever becomes part of an address.
"""

import re
from typing import Annotated, Literal

from pydantic import AliasPath, BaseModel, ConfigDict, Field

from bot.errors import Refusal, quoted
from bot.formats import online
from bot.language import tr

TournamentKind = Literal["tournament", "swiss"]  # As in its addresses. The first is an arena.
_USERNAME = "[A-Za-z0-9][A-Za-z0-9_-]{1,29}"
_SITE = r"<?(?:https?://)?(?:[a-z]{2,3}\.)?lichess\.org/"
_TAIL = r"/?(?:[?#]\S*)?>?"
_WINS = ("mate", "resign", "timeout", "outoftime", "cheat", "variantEnd")
_DRAWS = ("draw", "stalemate", "timeout", "outoftime", "insufficientMaterialClaim", "variantEnd")
Username = Annotated[str, Field(pattern=f"^{_USERNAME}$")]
Word = Annotated[str, Field(pattern="^[A-Za-z0-9]{1,40}$")]
Instant = Annotated[int, Field(ge=10**12, lt=10**13)]  # In milliseconds, from 2001 on.


def username(typed: str) -> str:
    """Returns the username that was typed, also with an @ or as the link to its profile."""
    if found := re.fullmatch(rf"(?:{_SITE}@/|@)?({_USERNAME}){_TAIL}", typed.strip()):
        return found[1]
    raise Refusal(
        tr(
            "{text} is no Lichess username, which has 2 to 30 letters, digits, hyphens or underscores.",
            text=quoted(typed),
        )
    )


def game_id(typed: str) -> str:
    """Returns the id in a game's link, or the id alone. A player's own link has four more characters."""
    found = re.fullmatch(
        rf"(?:{_SITE})?([0-9A-Za-z]{{8}})(?:[0-9A-Za-z]{{4}})?(?:/white|/black)?{_TAIL}", typed.strip()
    )
    if found and online.game_id(online.on_lichess(found[1])):
        return found[1]
    raise Refusal(
        tr(
            "{text} is no link to a game on Lichess. Copy it from the game's page, or leave game out to pick "
            "from your recent games.",
            text=quoted(typed),
        )
    )


def tournament_id(typed: str) -> tuple[list[TournamentKind], str]:
    """Returns the kinds of tournament that a link or a bare id may name, and its id."""
    found = re.fullmatch(rf"(?:{_SITE}(tournament|swiss)/)?([0-9A-Za-z]{{8}}){_TAIL}", typed.strip())
    if found is None:
        raise Refusal(
            tr("{text} is no link to an arena or a Swiss on Lichess. Copy it from its page.", text=quoted(typed))
        )
    kinds: list[TournamentKind] = ["tournament", "swiss"]
    return [kind for kind in kinds if found[1] in (None, kind)], found[2]


class _Answer(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, populate_by_name=True, defer_build=True)


class Profile(_Answer):
    id: Username
    username: Username | None = None  # With its capitals.
    bio: str | None = Field(default=None, validation_alias=AliasPath("profile", "bio"))
    disabled: bool = False
    tos_violation: bool = Field(default=False, validation_alias="tosViolation")


class Seat(_Answer):
    """One colour's player. Someone who was not signed in, and Lichess's own computer, have no account."""

    id: Username | None = Field(default=None, validation_alias=AliasPath("user", "id"))
    name: Username | None = Field(default=None, validation_alias=AliasPath("user", "name"))
    title: Word | None = Field(default=None, validation_alias=AliasPath("user", "title"))

    @property
    def account(self) -> str:
        """The username, with its capitals if they were sent. It is empty for a player with no account."""
        return self.name if self.name and self.name.lower() == self.id else self.id or ""


class Game(_Answer):
    id: Annotated[str, Field(pattern="^[0-9A-Za-z]{8}$")]
    rated: bool
    variant: Word
    speed: Word | None = None
    status: Word
    winner: Literal["white", "black"] | None = None
    began_at: Instant = Field(validation_alias="createdAt")
    last_move_at: Instant | None = Field(default=None, validation_alias="lastMoveAt")
    white: Seat = Field(validation_alias=AliasPath("players", "white"))
    black: Seat = Field(validation_alias=AliasPath("players", "black"))

    @property
    def address(self) -> str:
        return online.on_lichess(self.id)

    @property
    def accounts(self) -> tuple[str, str]:
        return self.white.account, self.black.account

    @property
    def ended_at(self) -> int:
        return max(self.began_at, self.last_move_at or 0)

    @property
    def is_standard(self) -> bool:
        return self.variant == "standard"

    @property
    def score(self) -> float | None:
        """White's score, or None if the game has no result. Having no winner is a draw only with some statuses."""
        if self.winner:
            return float(self.winner == "white") if self.status in _WINS else None
        return 0.5 if self.status in _DRAWS else None
