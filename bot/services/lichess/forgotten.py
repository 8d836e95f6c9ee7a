"""Recognises a forgotten player's account in a tournament, although nothing of that account is stored.

Forgetting erased the ids of the player's games, but each match keeps its result and the very second of its game.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.formats.lichess import Game
from bot.ladder import names
from bot.ladder.facts import Lineup
from bot.ratings.shape import places_for
from bot.services.core import costs
from bot.services.core.context import Context
from bot.storage import accounts, matches, players
from bot.storage.players import Player


class _Seat(NamedTuple):
    """An account in a game, and the record that has its seat if the game is a certain match."""

    username: str
    record: Player


def _stored_forms(ctx: Context, records: Mapping[int, Player]) -> Iterator[tuple[int, Lineup]]:
    """Yields the second and the lineup of each duel of a forgotten player, as it is and as it was first entered.

    A match of any ladder and any status will do, since an import that was undone shows the account as well.
    """
    for player in records.values():
        if player.forgotten and not player.merged_into:
            ctx.expect(matches.count_of_player(ctx.db, player.id) * costs.LISTED_MATCH)
            for match in matches.of_player(ctx.db, player.id):
                for moment, lineup in ((match.moment, match.lineup), match.as_first_entered()):
                    if lineup.shape.is_duel and not moment.is_date_only:
                        yield moment.at // 1000, lineup


def _seatings(game: Game, lineup: Lineup, records: Mapping[int, Player]) -> Iterator[list[_Seat]]:
    """Yields each way to seat the game's accounts that agrees with the lineup's result and colours."""
    for white in (0, 1) if lineup.home is None else (lineup.home,):
        sides = white, 1 - white
        if game.score is not None and tuple(lineup.shape.places[side] for side in sides) == places_for(game.score):
            yield [_Seat(name, records[lineup.players[side]]) for name, side in zip(game.accounts, sides, strict=True)]


def usernames(ctx: Context, games: Sequence[Game]) -> set[str]:
    """Returns, in lower case, the accounts that have a forgotten player's seat in a stored one of these games.

    An account that a member has linked since is not among them, because its owner has chosen to come back.
    """
    records = {record.id: record for record in players.of_server(ctx.db, ctx.server.id)}
    linked = accounts.proven(ctx.db, ctx.server.id)
    by_second = defaultdict(list)
    for game in games:
        for second in {game.began_at // 1000, game.ended_at // 1000}:  # A PGN file gives a game's start.
            by_second[second].append(game)

    def is_sure(seat: _Seat) -> bool:
        if account := linked.get(seat.username.lower()):
            return records[account.player_id].counts_as == seat.record.counts_as
        return names.key(seat.username) == names.key(seat.record.name)

    def is_possible(seat: _Seat) -> bool:
        return bool(seat.record.forgotten) or is_sure(seat) or seat.username.lower() not in linked

    found = set[str]()
    for second, lineup in _stored_forms(ctx, records):
        seatings = (seats for game in by_second.get(second, ()) for seats in _seatings(game, lineup, records))
        possible = [seats for seats in seatings if all(map(is_possible, seats))]
        # Several games of an arena can end in one second. If the opponent does not tell them apart, all are taken.
        for seats in [seats for seats in possible if any(map(is_sure, seats))] or possible:
            found.update(seat.username.lower() for seat in seats if seat.record.forgotten and seat.username)
    return found - linked.keys()
