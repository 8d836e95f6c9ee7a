"""From a typed `game` option or a file's cell to a stored title.

A game that is being entered carries its title as a name. The title is stored only with the match, so a question that is
never answered leaves none behind.
"""

from collections.abc import Iterable

from bot.errors import Refusal, quoted
from bot.ladder import names
from bot.language import tr
from bot.services.core import limits
from bot.services.core.context import Context
from bot.storage import titles
from bot.storage.titles import Title
from bot.words import listed, shortened

TitleChoice = str | int | None  # A typed name or a button's id. None and 0 stand for no title.
_NO_TITLE = ("", "none", "-", "?", "n/a", '"')
_MOST_NAMED = 10


def clean(typed: str | None) -> str | None:
    """Returns a typed title in its clean form, or None if the text names none."""
    name = names.tidy(typed or "")
    if name.casefold() in _NO_TITLE:
        return None
    if "<@" in name:
        raise Refusal(tr("A mention is not the name of a game. Write what was played, like Azul."))
    limits.check_title_length(name)
    return name


def from_a_cell(cell: str | None) -> str | None:
    """Returns a file's title in its clean form. It never refuses, so that a bad title cannot lose a game."""
    return None if not cell or "<@" in cell else clean(shortened(cell, limits.LONGEST_TITLE))


def ensure_all(ctx: Context, named: Iterable[str | None]) -> dict[str | None, int]:
    """Returns the stored title's id for each of these clean names, and makes those that are new.

    A stored title that is not in use takes the new spelling, so that a slip in a cancelled report does not stay.
    """
    by_key: dict[str, Title] = {}
    found: dict[str | None, int] = {}
    new = 0
    for name in filter(None, dict.fromkeys(named)):
        if (key := names.title_key(name)) not in by_key:
            old = titles.by_name(ctx.db, ctx.server.id, name)
            if old and titles.is_in_use(ctx.db, old.id):
                by_key[key] = titles.save(ctx.db, old, ctx.now)
            elif old:
                by_key[key], new = titles.save(ctx.db, old._replace(name=name), ctx.now), new + 1
            else:
                by_key[key], new = titles.add(ctx.db, ctx.server.id, name, ctx.now), new + 1
        found[name] = by_key[key].id
    limits.check_titles(ctx, new)
    return found


def ensure(ctx: Context, typed: str | None) -> int | None:
    """Returns the id of the title that typed text means, and makes it on first use. Returns None for no title."""
    name = clean(typed)
    return ensure_all(ctx, [name])[name] if name else None


def name_of(ctx: Context, title_id: int | None) -> str | None:
    title = titles.get(ctx.db, ctx.server.id, title_id) if title_id else None
    return title.name if title else None


def recent(ctx: Context, most: int) -> list[str]:
    return titles.in_use(ctx.db, ctx.server.id, most=most)


def find(ctx: Context, choice: TitleChoice) -> Title | None:
    """Returns the stored title that is asked for, and refuses if there is none."""
    if not choice:
        return None
    db, server_id = ctx.db, ctx.server.id
    if title := titles.by_name(db, server_id, choice) if isinstance(choice, str) else titles.get(db, server_id, choice):
        return title
    if isinstance(choice, int):
        raise Refusal(tr("That button is out of date. Run the command again."))
    known = titles.in_use(db, server_id)
    if not known:
        raise Refusal(tr("No match here names its game yet. Give /report the game option, like game:Azul."))
    offered = listed(names.nearest(choice, known) or known, _MOST_NAMED)
    raise Refusal(tr("No match here names the game {name}. Choose from: {games}.", name=quoted(choice), games=offered))
