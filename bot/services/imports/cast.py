"""Whom the names in a file stand for. A name that is new to the server becomes a guest."""

from collections.abc import Sequence
from functools import cached_property

from bot.errors import Refusal, quoted
from bot.formats.files.questions import pairs
from bot.formats.files.reading import GameRow, MemberRow, Reading
from bot.ladder import names
from bot.ladder.facts import END
from bot.language import tr
from bot.ratings.games import check_ratings
from bot.services.core import guests, limits, people
from bot.services.core.changes import Section
from bot.services.core.context import Context
from bot.services.matches.same_game import Game, Identities
from bot.services.organising import merging
from bot.storage import accounts, batches, matches, players
from bot.storage.accounts import Account
from bot.storage.players import Player


class Cast:
    """The players whom a file names. Looking a name up writes any new player or link, in the caller's transaction."""

    def __init__(self, ctx: Context, reading: Reading) -> None:
        self._ctx, self._beside_names = ctx, reading.noted_ratings
        self._names_meant = {
            names.key(new): known for new, known in pairs(reading.hints, "same", "Darra=Dara; Meg=Margaret")
        }
        self._left_behind = batches.left_behind(ctx.db, ctx.server.id)
        self._players_left = limits.players_left(ctx)
        self._by_account: dict[Account, Player] = {}  # The members whom the file names by their Lichess accounts.
        self._entered: set[int] = set()  # An event's entrants, who are kept even if they have no game.
        self.records: dict[str, Player] = {}  # By the name in the file.
        self.guests: list[Player] = []
        self.seen_again: list[Player] = []  # Guests left by an undone batch, who are asked about like new ones.
        self.members: dict[int, Player] = {}  # By Discord id: members whom the file adds, or links a guest to.
        self.links: dict[int, str] = {}  # By the id of each guest who is linked: the link in words, for the preview.
        self.link_notes: list[Section] = []
        self.other_names: list[tuple[int, str]] = []  # Known players, each with a name that the file has for them.
        self.noted_ratings: dict[int, float] = {}  # By record: the first rating that stands beside its name.
        self.counts_for: dict[int, Player] = {}  # By record: the player that it counts as, once `settle` has run.

    def sides(self, row: int, game: GameRow) -> list[list[Player]]:
        if not (game.has_usernames or self._beside_names):  # A name then means the same in every row.
            return [[*map(self.record, side)] for side in game.sides]
        record_of = self._record_of_account if game.has_usernames else self._record_in_game
        return [[record_of(row, name) for name in side] for side in game.sides]

    def record(self, name: str) -> Player:
        """Returns the player record that a name in the file stands for, adding a guest if there is none."""
        if name not in self.records:
            db, server_id = self._ctx.db, self._ctx.server.id
            record = players.by_name(db, server_id, name)
            if record and people.is_dropped(self._ctx, record):
                record = guests.take_up_again(self._ctx, record, name)
            is_left_behind = record is not None and record.id in self._left_behind
            if (record is None or record.is_proposed or is_left_behind) and names.key(name) in self._names_meant:
                record = self._known_as(name, record)
            elif record and record.is_proposed:
                self._admit(record)
            elif record and is_left_behind:
                self.seen_again.append(record)
            if record is None and people.without_guest_label(name) != name:
                record = people.by_typed_name(self._ctx, name)
            if record is None:
                if len(self.guests) >= self._players_left:
                    limits.check_players(self._ctx)
                record = players.add(db, server_id, name)
                self.guests.append(record)
            self.records[name] = record
        return self.records[name]

    def _admit(self, proposed: Player) -> None:
        guests.admit(self._ctx, [proposed])
        self.guests.append(proposed)

    def _known_as(self, name: str, guest: Player | None) -> Player:
        """Returns the known player whom the organiser says that a name means.

        `guest` is a record of that name which is only proposed, or which an undone batch has left behind.
        It is linked to the player.
        """
        known = people.find(self._ctx, self._names_meant[names.key(name)])
        if known.is_proposed:
            self._admit(known)
        if guest is None:
            self.other_names.append((known.id, name))
        elif guest.id != known.id:
            self._link(guest, known, known.name)
        return known

    def _link(self, guest: Player, player: Player, called: str | None) -> None:
        """`called` is None for a member who is known only by the id in the file."""
        self.link_notes += merging.merge(self._ctx, guest, player)
        self.links[guest.id] = (
            tr("{guest} is {player}", guest=guest.name, player=called)
            if called
            else tr("{guest} is the member with that id", guest=guest.name)
        )

    def _record_in_game(self, row: int, name: str) -> Player:
        """Returns the record for a name in a game, and notes any rating that stands in brackets beside the name.

        If a player is called by the whole text, brackets and all, then it is their name and no rating.
        """
        noted = self._beside_names.get((row, name))
        if noted is None:
            return self.record(name)
        if players.by_name(self._ctx.db, self._ctx.server.id, noted.written):
            return self.record(noted.written)
        check_ratings(noted.rating)
        record = self.record(name)
        self.noted_ratings.setdefault(record.id, noted.rating)
        return record

    @cached_property
    def _accounts(self) -> dict[str, Account]:
        return accounts.proven(self._ctx.db, self._ctx.server.id)

    def _record_of_account(self, row: int, username: str) -> Player:
        """Returns the member who has proven this Lichess account, or else whoever the name stands for."""
        account = self._accounts.get(username.lower())
        if account is None:
            return self._record_in_game(row, username)
        if account not in self._by_account:
            self._by_account[account] = people.by_ids(self._ctx, [account.player_id])[account.player_id]
        return self._by_account[account]

    @property
    def named(self) -> list[Player]:
        """Every record that the file names."""
        return [*self.records.values(), *self._by_account.values()]

    def former_names(self) -> list[tuple[int, str]]:
        """Returns the players whom the file calls by another name than their own, each with that name."""
        return [(record.id, name) for name, record in self.records.items() if name != record.name]

    def entrant(self, name: str) -> Player:
        """Returns the record for a name, and keeps it even if no game or rating needs it, as for an event's entrant."""
        record = self.record(name)
        self._entered.add(record.id)
        return record

    def add_member(self, row: MemberRow) -> None:
        """Makes the row's name stand for the member with its Discord id, who is added if need be.

        An id identifies a person, which a name cannot. So a guest with the row's name is linked to that member.
        """
        ctx = self._ctx
        named, member = (
            players.by_name(ctx.db, ctx.server.id, row.name),
            players.by_discord_id(ctx.db, ctx.server.id, row.discord_id),
        )
        if row.discord_id in self.members:
            raise Refusal(
                tr("{name} has the same Discord id as an earlier row. Mend one of them.", name=quoted(row.name))
            )
        was_known = member is not None
        if member is None:
            limits.check_players(ctx)
            member = players.add(ctx.db, ctx.server.id, people.free_name(ctx, row.name), row.discord_id)
            self.members[row.discord_id] = member
        guest = people.current(ctx, named) if named else None
        if guest and not (guest.discord_id or guest.forgotten):
            self._link(guest, people.current(ctx, member), member.name if was_known else None)
            self.members[row.discord_id] = member
        elif named is None and was_known:
            self.other_names.append((member.id, row.name))
        self.records[row.name] = people.by_id(ctx, member.id)

    def offer_links(self, games: Sequence[Game]) -> None:
        """Stores an offer to link each new guest to a member with a similar name, unless they share a game here."""
        new = {guest.id for guest in self.guests}
        mixed = (game.lineup.players for game in games if not new.issuperset(game.lineup.players)) if new else ()
        met = {(guest, other) for ids in mixed for guest in new.intersection(ids) for other in ids if other not in new}
        guests.offer_new_guests(self._ctx, self.guests, met)

    def identities(self, *, dated: bool) -> Identities:
        """Returns who counts as whom. Any new guest may be a forgotten player, so all of both kinds compare as one.

        A member whom the file names by their Lichess account may also have been forgotten, and have linked again. That
        is tried for their games from before their link and their first match, or in an undated file if they have none.
        """
        ctx = self._ctx
        forgotten = [player.id for player in players.of_server(ctx.db, ctx.server.id) if player.forgotten]
        if not forgotten:
            return Identities(ctx)
        unknown, known_since = [*forgotten, *(guest.id for guest in self.guests)], {}
        for account in self._by_account:
            first_entered = matches.first_entered_at(ctx.db, account.player_id)
            known_since[account.player_id] = min(account.linked_at or 0, first_entered or END)
            if first_entered is None and not dated:
                unknown.append(account.player_id)
        return Identities(ctx, unknown, known_since)

    def settle(self, needed: set[int]) -> None:
        """Notes whom each record counts for, and deletes the new guests who are neither `needed` nor in an event.

        The preview names even a guest who is deleted.
        """
        self.counts_for = {record.id: people.current(self._ctx, record) for record in self.named}
        kept = needed | self._entered
        players.discard(self._ctx.db, [g.id for g in self.guests if g.id not in kept and not g.is_proposed])
        self.guests = [guest for guest in self.guests if guest.id in kept]

    def name(self, record: int) -> str:
        """Returns the name of the player that a record counts as, once `settle` has run."""
        return self.counts_for[record].name
