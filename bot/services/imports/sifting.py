"""Takes the games and rulings that are stored already out of an import's plan."""

from collections.abc import Callable, Collection, Container, Mapping
from contextlib import suppress
from typing import NamedTuple

from bot.errors import Refusal
from bot.formats import times
from bot.formats.files.reasons import Why
from bot.ladder.facts import RatingSet
from bot.services.core.context import Context
from bot.services.imports import stored_rulings
from bot.services.imports.plan import Plan
from bot.services.matches import gate
from bot.services.matches.gate import ClearedRows
from bot.services.matches.repeats.pairs import Repeat, RowFacts
from bot.services.matches.same_game import Game, Identities, TargetBoard
from bot.storage import matches


class Sifted(NamedTuple):
    cleared: ClearedRows
    repeats: list[tuple[Game, int]]  # Games that seem to be stored already, each with its match's number.
    doubts: list[tuple[Game, int]]  # Those that the organiser is asked about: unsure ones, and any for a board.
    has_repeats: bool  # Among the games or the rulings.


def drop_repeats(
    ctx: Context,
    plan: Plan,
    boards: Mapping[int, TargetBoard],
    others: Collection[tuple[int, int]],
    is_another: Callable[[Repeat], bool],
) -> Sifted:
    """Screens the games at the gate, and leaves in the plan only what is new. See `RowFacts` for the arguments.

    Repeats that the organiser is not asked about are listed as skipped.
    """
    plan.cast.offer_links(plan.games)
    who, facts = plan.cast.identities(dated=plan.dated), RowFacts(boards, others, _as_dated(ctx, plan))
    cleared = gate.screen_rows(ctx, plan.ladder, plan.games, who, facts, is_another, dated=plan.dated)
    found = cleared.repeats
    repeats = [(game, found[game.key].match_number) for game in plan.games if game.key in found]
    doubts = [(game, number) for game, number in repeats if game.key in boards or not found[game.key].is_sure]
    doubts.sort(key=lambda doubt: not found[doubt[0].key].is_corrected)  # The preview has room for only the first few.
    add_titles(ctx, plan, repeats, {row for row, repeat in found.items() if repeat.is_sure})
    aliases = _aliases_for_ratings(plan, who, repeats)
    repeated = found.keys() | stored_rulings.repeated_rows(ctx, plan.ladder, plan.rulings, aliases)
    if sure := sorted(repeated - {game.key for game, _ in doubts}):
        plan.skipped[Why.ON_THE_LADDER] = sure
    plan.games = list(cleared.games)
    plan.rulings = [(row, ruling) for row, ruling in plan.rulings if row not in repeated]
    plan.cast.settle(plan.playing() | {ruling.player for _, ruling in plan.rulings if isinstance(ruling, RatingSet)})
    return Sifted(cleared, repeats, doubts, has_repeats=bool(repeated))


def add_titles(ctx: Context, plan: Plan, repeats: list[tuple[Game, int]], rows: Container[int]) -> None:
    """Notes in the plan the titles of these repeated rows, for those of their matches that name none."""
    named = {number: game.title for game, number in repeats if game.title and game.key in rows}
    untitled = matches.untitled(ctx.db, ctx.server.id, named)
    plan.added_titles |= {match_id: named[number] for number, match_id in untitled.items()}


def _as_dated(ctx: Context, plan: Plan) -> list[Game]:
    """If the file's dates are ignored, returns copies of its games with those dates."""
    found, dates = [], plan.reading.ignored_dates or {}
    for game in (game for game in plan.games if game.key in dates):
        with suppress(Refusal):  # A date in the future.
            moment = times.moment_of(dates[game.key], ctx.server.zone, ctx.now)
            found.append(game._replace(when=dates[game.key], moment=moment))
    return found


def _aliases_for_ratings(plan: Plan, who: Identities, repeats: list[tuple[Game, int]]) -> dict[int, int]:
    """Returns whom each record is compared as when set ratings are checked for repeats.

    A new guest is taken for a forgotten player only if one of the guest's games is a repeat. An equal rating alone is
    no evidence, since many people start at the same one.
    """
    recognised = {player for game, _ in repeats for player in game.lineup.players}
    return who.sure | {guest.id: guest.id for guest in plan.cast.guests if guest.id not in recognised}
