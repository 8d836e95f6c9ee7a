"""Finding a tag, and ranking those who have it among themselves."""

from collections.abc import Sequence
from typing import Any, TypeVar

from bot.errors import Refusal, quoted
from bot.ladder import names
from bot.language import tr
from bot.services.core.context import Context
from bot.storage import tags
from bot.storage.tags import Tag
from bot.words import listed

TagChoice = str | int | None  # A typed name or a button's id. None and 0 stand for no tag.
L = TypeVar("L", bound=Any)


def lookup(ctx: Context, choice: str | int) -> Tag | None:
    chosen = (tag for tag in tags.names(ctx.db, ctx.server.id).items() if names.is_chosen(choice, *tag))
    return next((tags.with_players(ctx.db, *tag) for tag in chosen), None)


def find(ctx: Context, choice: TagChoice) -> Tag | None:
    if not choice:
        return None
    if tag := lookup(ctx, choice):
        return tag
    known = list(tags.names(ctx.db, ctx.server.id).values())
    cause = (
        tr("Nobody has the tag {tag}.", tag=quoted(choice))
        if isinstance(choice, str)
        else tr("Nobody has that tag any longer.")
    )
    advice = (
        tr("Choose from: {tags}.", tags=listed(known)) if known else tr("An organiser gives tags with /player tag.")
    )
    raise Refusal(" ".join([cause, advice]))


def ranked_among_themselves(lines: Sequence[L]) -> list[L]:
    """Numbers some lines of a table from 1. They are named tuples with a `rank`, best first. Shared ranks stay so."""
    ranks: dict[int, int] = {}
    return [line._replace(rank=ranks.setdefault(line.rank, place)) for place, line in enumerate(lines, 1)]
