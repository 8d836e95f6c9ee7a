"""Notices that a file's joined names, such as Hans Müller, were imported before by one part alone, such as Müller.

The whole names would be new guests, so none of their rows would be recognised, and each would count twice.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from bot.errors import quoted
from bot.formats.files import name_columns
from bot.formats.files.questions import Asking, Choice, Question
from bot.formats.files.reading import NameParts
from bot.ladder.facts import RatingSet
from bot.language import tr
from bot.services.core.context import Context
from bot.services.imports import stored_rulings
from bot.services.imports.plan import Plan
from bot.services.matches import repeats
from bot.services.matches.gate import ClearedRows
from bot.services.matches.repeats.pairs import RowFacts
from bot.services.matches.same_game import Game
from bot.storage import batches, players
from bot.storage.players import Player

_MOST_IN_AN_ANSWER = 200  # Names. The command line prints each answer as an option.


def ask_if_stored_by_one_part(ctx: Context, plan: Plan, cleared: ClearedRows) -> None:
    """Asks if rows that are left in the plan would be repeats under one part of their players' names."""
    for part in reversed(NameParts._fields):
        known = _known_by(ctx, plan, part)
        if known and (repeated := _with_repeated_rows(ctx, plan, cleared, known)):
            with plan.reading.offering():
                raise Asking([_question(plan, {name: known[name] for name in repeated}, part)])


def _known_by(ctx: Context, plan: Plan, part: str) -> dict[str, Player]:
    """Returns, by joined name, the other player whom the server already had under that part of it."""
    new, found = {guest.id for guest in plan.cast.guests}, {}
    for name, parts in plan.reading.name_parts.items():
        if record := plan.cast.records.get(name):
            known = players.by_name(ctx.db, ctx.server.id, getattr(parts, part))
            if known and known.counts_as != record.counts_as and known.id not in new:
                found[name] = known
    return found


def _with_repeated_rows(ctx: Context, plan: Plan, cleared: ClearedRows, known: Mapping[str, Player]) -> list[str]:
    """Returns those of the `known` names that have an imported game or a set rating under their one part."""
    records, who = plan.cast.records, plan.cast.identities(dated=plan.dated)
    instead = {records[name].id: player.counts_as for name, player in known.items()}
    # A new guest has no stored game, unless they may be a forgotten player.
    strangers = {guest.id for guest in plan.cast.guests} - instead.keys() - who.sure.keys()
    games = [
        game
        for game in plan.games
        if not instead.keys().isdisjoint(game.lineup.players) and strangers.isdisjoint(game.lineup.players)
    ]
    renamed = [_renamed(game, instead) for game in games]
    found, _ = repeats.find(ctx, plan.ladder, renamed, who, RowFacts(others=cleared.others), dated=plan.dated)
    numbers = {repeat.match_number for repeat in found.values()}
    numbers -= {repeat.match_number for repeat in cleared.repeats.values()}
    imported = batches.imported_among(ctx.db, ctx.server.id, numbers)
    rows = {row for row, repeat in found.items() if repeat.match_number in imported}
    repeated = {player for game in games if game.key in rows for player in game.lineup.players}
    ratings = {row: own for row, own in plan.rulings if isinstance(own, RatingSet) and own.player in instead}
    if ratings:
        as_known = [(row, replace(own, player=instead[own.player])) for row, own in ratings.items()]
        repeated |= {ratings[row].player for row in stored_rulings.repeated_rows(ctx, plan.ladder, as_known, who.sure)}
    return [name for name in known if records[name].id in repeated]


def _renamed(game: Game, instead: Mapping[int, int]) -> Game:
    seated = tuple(instead.get(player, player) for player in game.lineup.players)
    return game._replace(lineup=game.lineup._replace(players=seated))


def _question(plan: Plan, known: Mapping[str, Player], part: str) -> Question:
    """Offers only the answers that can be true: two whole names, for one, cannot both be the same known player."""
    name = next(iter(known))
    text = tr(
        "The ladder has rows of this file under one part of a name, such as {part} for {name}. They would count "
        "twice. Are they the same players? If that made one player of two people, undo the earlier import with "
        "/fix import, and import this file again.",
        part=quoted(getattr(plan.reading.name_parts[name], part)),
        name=quoted(name),
    )
    unused = {guest.id for guest in (*plan.cast.guests, *plan.cast.seen_again)}
    can_be_same = len({player.counts_as for player in known.values()}) == len(known) <= _MOST_IN_AN_ANSWER and all(
        plan.cast.records[name].id in unused and not re.search("[;=]", name + player.name)
        for name, player in known.items()
    )
    same = "; ".join(f"{name}={player.name}" for name, player in known.items())
    choices = [
        *([Choice(tr("They are the same players"), same, "same")] if can_be_same else []),
        *([name_columns.keep_apart()] if part == "family" else []),
        name_columns.join_as_new_players(),
    ]
    return Question(tr("Parts of a name"), text, "columns", tuple(choices))
