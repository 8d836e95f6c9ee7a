"""Autocomplete. Each function returns (label, value) pairs, drawn from the caller's own server only."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from bot.formats.times import day_label, zone_names
from bot.ladder import names
from bot.ladder.facts import Moment
from bot.services.core.context import Context
from bot.services.core.people import with_guest_label
from bot.services.events.loading import load
from bot.services.events.views import known_events
from bot.storage import batches, players, rulings, series, tags, titles
from bot.words import with_label

MOST = 25


class Typing(NamedTuple):
    """What has been typed so far in the option being completed, and in the `ladder`, `undo` and `event` options."""

    text: str
    ladder: str | None
    undo: bool
    event: str | None

    def among(self, known: Iterable[str]) -> list[tuple[str, str]]:
        """Returns suggestions for the first of the `known` names that contain the typed text."""
        wanted = names.key(self.text)
        return [(name, name) for name in islice((name for name in known if wanted in names.key(name)), MOST)]


def for_player(ctx: Context, typing: Typing) -> list[tuple[str, str]]:
    found = players.matching(ctx.db, ctx.server.id, typing.text.removeprefix("@"), MOST)
    return [(player.name if player.discord_id else with_guest_label(player.name), player.name) for player in found]


def for_guest(ctx: Context, typing: Typing) -> list[tuple[str, str]]:
    return typing.among(guest.name for guest in players.guests(ctx.db, ctx.server.id, linked=typing.undo))


def for_ladder(ctx: Context, typing: Typing) -> list[tuple[str, str]]:
    return typing.among(ladder.name for ladder in sorted(ctx.ladders, key=lambda ladder: ladder.archived))


def for_event(ctx: Context, typing: Typing) -> list[tuple[str, str]]:
    return typing.among(event.name for event in known_events(ctx))


def for_series(ctx: Context, typing: Typing) -> list[tuple[str, str]]:
    return typing.among(each.name for each in series.of_server(ctx.db, ctx.server.id))


def for_tag(ctx: Context, typing: Typing) -> list[tuple[str, str]]:
    return typing.among(tags.names(ctx.db, ctx.server.id).values())


def for_title(ctx: Context, typing: Typing) -> list[tuple[str, str]]:
    return [(name, name) for name in titles.in_use(ctx.db, ctx.server.id, typing.text, MOST)]


def for_entrant(ctx: Context, typing: Typing) -> list[tuple[str, str]]:
    state = load(ctx, typing.event, or_newest=True)
    return typing.among(sorted(player.name for team in state.teams.values() for player in team))


def for_season(ctx: Context, typing: Typing) -> list[tuple[str, str]]:
    return typing.among(season.name for season in reversed(rulings.seasons(ctx.db, ctx.ladder(typing.ladder).id)))


def for_zone(ctx: Context, typing: Typing) -> list[tuple[str, str]]:
    return typing._replace(text=typing.text.replace(" ", "_")).among(zone_names())


def for_batch(ctx: Context, typing: Typing) -> list[tuple[str, int]]:
    return [
        (
            with_label(
                b.number, f"{ctx.ladder(b.ladder_id).name}, {day_label(Moment(b.imported_at), ctx.server.zone)}"
            ),
            b.number,
        )
        for b in reversed(batches.of_server(ctx.db, ctx.server.id))
        if ctx.is_organiser and not b.undone and typing.text in str(b.number)
    ]
