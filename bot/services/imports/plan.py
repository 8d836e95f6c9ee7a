"""Turning a file's rows into the facts that the ladder lacks. A name that is new to the server becomes a guest."""

from collections.abc import Callable, Container
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from bot.errors import Full, Refusal, quoted
from bot.formats import times
from bot.formats.files.questions import pairs
from bot.formats.files.reading import FileRow, GameRow, MemberRow, RatingRow, Reading, SeasonRow
from bot.formats.files.reasons import Why
from bot.formats.scores import points_of
from bot.ladder import names
from bot.ladder.facts import BEGINNING, END, FOUNDING, Moment, RatingSet, RuleChange, Ruling, SeasonEnd
from bot.language import tr, tr_count
from bot.ratings.games import check_ratings
from bot.ratings.system import System
from bot.services.core import guests, limits, people, titles
from bot.services.core.changes import Section
from bot.services.core.context import Context
from bot.services.core.promises import Term
from bot.services.imports import exported_rules, stored_rulings
from bot.services.matches import gate, lifecycle
from bot.services.matches.gate import ClearedRows
from bot.services.matches.repeats import Repeat, RowFacts
from bot.services.matches.same_game import Game, Identities
from bot.services.organising import merging, starting
from bot.services.organising.settings import check_can_rate
from bot.storage import accounts, batches, matches, players, rulings, trails
from bot.storage.accounts import Account
from bot.storage.ladders import Ladder
from bot.storage.players import Player


class Plan:
    """The games and rulings that an import will save. Its rulings have no entry number until they are saved.

    Making a plan already writes new players and links, in the caller's transaction.
    """

    def __init__(self, ctx: Context, ladder: Ladder, reading: Reading, undated: Moment) -> None:
        self._ctx, self.ladder, self.reading, self._undated = ctx, ladder, reading, undated
        self._names_meant = {
            names.key(new): known for new, known in pairs(reading.hints, "same", "Darra=Dara; Meg=Margaret")
        }
        self.links: dict[int, str] = {}  # By the id of each guest who is linked: the link in words, for the preview.
        self.link_notes: list[Section] = []
        self.other_names: list[tuple[int, str]] = []  # Known players, each with a name that the file has for them.
        self._left_behind = batches.left_behind(ctx.db, ctx.server.id)
        self.seen_again: list[Player] = []  # Guests left by an undone batch, who are asked about like new ones.
        self._noted_ratings: dict[int, float] = {}  # By record: the first rating that stands beside its name.
        self.members: dict[int, Player] = {}  # By Discord id: members whom the file adds, or links a guest to.
        self._players_left = limits.players_left(ctx)
        self._records: dict[str, Player] = {}  # By the name in the file.
        self._by_account: dict[Account, Player] = {}  # The members whom it names by their Lichess accounts.
        self._counts_for: dict[int, Player] = {}  # By record: the player that it counts as, after any merge.
        self._starts: dict[int, float] = {}  # By player: the starting rating that a row has given.
        self._entered: set[int] = set()  # An event's entrants, who are kept even if they have no game.
        self.guests: list[Player] = []
        self.repeats: list[tuple[Game, int]] = []  # Games that seem to be stored already, with the match's number.
        self.names: dict[int, str] = {}  # By record: the name of the player that it counts as.
        self.games: list[Game] = []
        self.rulings: list[tuple[int, Ruling]] = []  # Each with its row's number.
        self.skipped: dict[Why, list[int]] = {}  # The numbers of the rows that are left out.
        self.has_repeats = False
        self.added_titles: dict[int, str] = {}  # By match id: the title that a row names for a match that has none.
        self.doubts: list[tuple[Game, int]] = []  # The `repeats` that the organiser is asked about.
        self.dated = any(row.when for row in reading.rows)
        self._system = self._adopt_rules([row for row in reading.rows if isinstance(row.fact, System)])
        for done, row in enumerate(reading.rows):
            if done % 10_000 == 0:
                ctx.caller.progress(
                    tr_count(
                        "Checking: {done} of {count} row",
                        "Checking: {done} of {count} rows",
                        len(reading.rows),
                        done=done,
                    )
                )
            try:
                self._add(row)
            except Full:
                raise
            except Refusal as refusal:
                with reading.offering():
                    reading.cannot_read(row.number, refusal)
        with reading.offering():
            reading.settle_unreadable()
        if self.members or self.links:
            lifecycle.players_changed(ctx)

    def _moment(self, row: FileRow, undated: Moment, *, closing: bool = False) -> Moment:
        """Returns when a row's fact happened. For a bare date, our own export also gives the instant that orders it."""
        if row.when is None:
            return undated
        if row.counts_from and not isinstance(row.when, datetime):
            at = times.milliseconds(row.counts_from)
            # The instant is ignored if it is in the future, or if someone has corrected the date since the export.
            if abs((row.counts_from.date() - row.when).days) <= 1 and at <= self._ctx.now:
                return Moment(at, row.when)
        return times.moment_of(row.when, self._ctx.server.zone, self._ctx.now, closing=closing)

    def _adopt_rules(self, rows: list[FileRow]) -> System:
        """Takes over an exported ladder's rules if it may, and returns the system to check the games against."""
        db, own = self._ctx.db, self._ctx.system(self.ladder)
        stated = [
            RuleChange(self._moment(row, Moment(FOUNDING)).at, 0, row.fact)
            for row in rows
            if isinstance(row.fact, System)
        ]
        wanted = exported_rules.in_effect(stated)
        if not wanted or exported_rules.are_stored(self._ctx, self.ladder, wanted):
            return own
        if not exported_rules.may_adopt(self._ctx, self.ladder, own, wanted):
            self.skipped[Why.OTHER_RULES] = [row.number for row in rows]
            return own
        check_can_rate(self._ctx, self.ladder, wanted[-1].system)
        # A ladder with no match may still have later rule changes, which would apply to the imported games.
        rulings.remove(
            db, self.ladder.id, [old for old in rulings.rule_changes(db, self.ladder.id) if old.at > FOUNDING]
        )
        self.rulings += [
            (row.number, change)
            for row, change in zip(rows, stated, strict=True)
            if change.at != FOUNDING or change is wanted[0]
        ]
        return wanted[-1].system

    def _record(self, name: str) -> Player:
        """Returns the player record that a name in the file stands for, adding a guest if there is none."""
        if name not in self._records:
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
            self._records[name] = record
        return self._records[name]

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
        noted = self.reading.noted_ratings.get((row, name))
        if noted is None:
            return self._record(name)
        if players.by_name(self._ctx.db, self._ctx.server.id, noted.written):
            return self._record(noted.written)
        check_ratings(noted.rating)
        record = self._record(name)
        self._noted_ratings.setdefault(record.id, noted.rating)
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
    def _named(self) -> list[Player]:
        """Every record that the file names."""
        return [*self._records.values(), *self._by_account.values()]

    def _noted_players(self) -> list[Player]:
        """Returns the players who have a game in the plan and a rating beside their name."""
        playing = {player for game in self.games for player in game.lineup.players} if self._noted_ratings else set()
        return [
            record for record in self._records.values() if record.id in self._noted_ratings and record.id in playing
        ]

    @cached_property
    def newcomers(self) -> dict[int, float]:
        """By record, the rating beside the name of each player who is new to this ladder, and so starts at it."""
        return {
            record.id: self._noted_ratings[record.id]
            for record in self._noted_players()
            if trails.before(self._ctx.db, self.ladder.id, record.counts_as) is None
        }

    @cached_property
    def spare_starts(self) -> dict[int, float]:
        """By record, the rating beside the name of each player who got a starting rating from an earlier batch.

        It is stored as a spare, which may take over if that batch is undone.
        """
        return {
            record.id: self._noted_ratings[record.id]
            for record in self._noted_players()
            if starting.needs_a_spare(self._ctx, self.ladder, record.counts_as)
        }

    def former_names(self) -> list[tuple[int, str]]:
        """Returns the players whom the file calls by another name than their own, each with that name."""
        return [(record.id, name) for name, record in self._records.items() if name != record.name]

    def terms(self) -> list[Term]:
        """Returns what Apply must arrive at again, besides the log entry.

        That is whom each name counts for, in the file's order, what each newcomer starts at, and what the links do.
        """
        named: list[Term] = [(self._counts_for[record.id], self.newcomers.get(record.id)) for record in self._named]
        return named + merging.terms(self._ctx, self.links)

    def player(self, name: str) -> Player:
        """Returns the record for a name, and keeps it even if no game or rating needs it, as for an event's entrant."""
        record = self._record(name)
        self._entered.add(record.id)
        return record

    def leave_out(self, reason: Why, rows: list[int]) -> None:
        if rows:
            self.skipped[reason], gone = rows, set(rows)
            self.games = [game for game in self.games if game.key not in gone]

    def _member(self, row: MemberRow) -> Player:
        """Returns the member with the row's Discord id, adding them if need be.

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
        return people.by_id(ctx, member.id)

    def _add(self, row: FileRow) -> None:
        fact = row.fact
        if isinstance(fact, MemberRow):
            self._records[fact.name] = self._member(fact)
            if fact.rating is None:
                return
            fact = RatingRow(fact.name, fact.rating)
        if isinstance(fact, GameRow):
            record_of = self._record_of_account if fact.has_usernames else self._record_in_game
            sides = [[record_of(row.number, name) for name in side] for side in fact.sides]
            lineup = people.lineup_of(sides, fact.places, self._system)
            lineup = lineup._replace(home=fact.home, points=fact.points or points_of(fact.score))
            moment = self._moment(row, self._undated)
            title = titles.from_a_cell(fact.title)
            self.games.append(Game(row.number, row.when, moment, lineup, fact.score, fact.online_id, title))
        elif isinstance(fact, RatingRow):
            record, (at, written) = self._record(fact.name), self._moment(row, Moment(BEGINNING))
            if at == BEGINNING and self._starts.setdefault(record.counts_as, fact.rating) != fact.rating:
                raise Refusal(
                    tr("{name} has another rating in an earlier row. Keep one of them.", name=quoted(fact.name))
                )
            self.rulings.append((row.number, RatingSet(at, 0, record.id, fact.rating, written=written)))
        elif isinstance(fact, SeasonRow):
            at, written = self._moment(row, Moment(END), closing=True)
            self.rulings.append((row.number, SeasonEnd(at, 0, *fact, written=written)))

    def _offer_links(self) -> None:
        """Stores an offer to link each new guest to a member with a similar name, unless they share a game here."""
        new = {guest.id for guest in self.guests}
        met = {
            (guest, other)
            for game in self.games
            for guest in new.intersection(game.lineup.players)
            for other in game.lineup.players
            if other not in new
        }
        guests.offer_new_guests(self._ctx, self.guests, met)

    def as_dated(self) -> list[Game]:
        """If the file's dates are ignored, returns copies of its games with those dates, for finding repeats."""
        found, dates = [], self.reading.ignored_dates or {}
        for game in (game for game in self.games if game.key in dates):
            with suppress(Refusal):  # A date in the future.
                moment = times.moment_of(dates[game.key], self._ctx.server.zone, self._ctx.now)
                found.append(game._replace(when=dates[game.key], moment=moment))
        return found

    def drop_repeats(self, facts: RowFacts, is_another: Callable[[Repeat], bool]) -> ClearedRows:
        """Screens the games at the gate, and takes the games and rulings that are stored already out of the plan."""
        ctx = self._ctx
        self._offer_links()
        who = self._identities()
        cleared = gate.screen_rows(ctx, self.ladder, self.games, who, facts, is_another, dated=self.dated)
        self._note_repeated_games(cleared, facts)
        repeated_rulings = stored_rulings.repeated_rows(ctx, self.ladder, self.rulings, self._aliases_for_ratings(who))
        self._skip_repeated_rows(cleared, repeated_rulings)
        self._note_current_players()
        self._discard_unused_guests()
        return cleared

    def _identities(self) -> Identities:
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
            if first_entered is None and not self.dated:
                unknown.append(account.player_id)
        return Identities(ctx, unknown, known_since)

    def _note_repeated_games(self, cleared: ClearedRows, facts: RowFacts) -> None:
        """Lists the repeated games. The organiser is asked about any that is unsure, or is for an event's board."""
        found = cleared.repeats
        self.repeats = [(game, found[game.key].match_number) for game in self.games if game.key in found]
        self.doubts = [
            (game, number) for game, number in self.repeats if game.key in facts.boards or not found[game.key].is_sure
        ]
        self.add_titles({row for row, repeat in found.items() if repeat.is_sure})

    def add_titles(self, rows: Container[int]) -> None:
        """Notes the titles of these repeated rows, for those of their matches that name none."""
        named = {number: game.title for game, number in self.repeats if game.title and game.key in rows}
        untitled = matches.untitled(self._ctx.db, self._ctx.server.id, named)
        self.added_titles |= {match_id: named[number] for number, match_id in untitled.items()}

    def _aliases_for_ratings(self, who: Identities) -> dict[int, int]:
        """Returns whom each record is compared as when set ratings are checked for repeats.

        A new guest is taken for a forgotten player only if one of the guest's games is a repeat. An equal rating alone
        is no evidence, since many people start at the same one.
        """
        recognised = {player for game, _ in self.repeats for player in game.lineup.players}
        return who.sure | {guest.id: guest.id for guest in self.guests if guest.id not in recognised}

    def _skip_repeated_rows(self, cleared: ClearedRows, repeated_rulings: set[int]) -> None:
        """Keeps only the new games and rulings. Repeats that the organiser is not asked about are listed as skipped."""
        repeated = cleared.repeats.keys() | repeated_rulings
        if sure := sorted(repeated - {game.key for game, _ in self.doubts}):
            self.skipped[Why.ON_THE_LADDER] = sure
        self.has_repeats = bool(repeated)
        self.games = list(cleared.games)
        self.rulings = [(row, ruling) for row, ruling in self.rulings if row not in repeated]

    def _note_current_players(self) -> None:
        """Notes whom each record counts for, and their name. The preview needs both, even for a discarded guest."""
        self._counts_for = {record.id: people.current(self._ctx, record) for record in self._named}
        self.names = {record: player.name for record, player in self._counts_for.items()}

    def _discard_unused_guests(self) -> None:
        """Deletes the new guests who have no game or rating left in the plan, and are not entered in an event."""
        needed = self._entered | {player for game in self.games for player in game.lineup.players}
        needed |= {ruling.player for _, ruling in self.rulings if isinstance(ruling, RatingSet)}
        players.discard(self._ctx.db, [g.id for g in self.guests if g.id not in needed and not g.is_proposed])
        self.guests = [guest for guest in self.guests if guest.id in needed]
