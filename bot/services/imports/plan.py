"""From a file's rows to the facts that the ladder lacks. New names become guests on the way."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from bot.errors import Full, Refusal, quoted
from bot.formats import times
from bot.formats.files.questions import pairs
from bot.formats.files.reading import FileRow, GameRow, MemberRow, RatingRow, Reading, SeasonRow
from bot.formats.scores import points_of
from bot.ladder import names
from bot.ladder.facts import BEGINNING, END, FOUNDING, Moment, RatingSet, RuleChange, Ruling, SeasonEnd
from bot.ratings.games import check_ratings
from bot.ratings.registry import DEFAULT_SYSTEM
from bot.ratings.system import System
from bot.services.core import limits, people
from bot.services.core.changes import Section
from bot.services.core.context import Context
from bot.services.core.promises import Term
from bot.services.imports import stored_rulings
from bot.services.matches import gate, lifecycle
from bot.services.matches.gate import ClearedRows
from bot.services.matches.repeats import Repeat, RowFacts
from bot.services.matches.same_game import Game, Identities
from bot.services.organising import merging, starting
from bot.services.organising.settings import check_can_rate
from bot.storage import batches, matches, players, rulings, trails
from bot.storage.ladders import Ladder
from bot.storage.players import Player


def _in_effect(changes: list[RuleChange]) -> list[RuleChange]:
    """Of several first rules, only the last ever took effect."""
    first = [change for change in changes if change.at == FOUNDING]
    return [*first[-1:], *(change for change in changes if change.at != FOUNDING)]


def _as_rules(changes: list[RuleChange]) -> list[tuple[int, System]]:
    return [(change.at, change.system) for change in changes]


class Plan:
    """Rulings have no entry number until they are saved."""

    def __init__(self, ctx: Context, ladder: Ladder, reading: Reading, undated: Moment) -> None:
        self._ctx, self.ladder, self.reading, self._undated = ctx, ladder, reading, undated
        self._same = {names.key(new): known for new, known in pairs(reading.hints, "same", "Darra=Dara; Meg=Margaret")}
        self.links: dict[int, str] = {}  # By guest, in words.
        self.link_notes: list[Section] = []
        self.other_names: list[tuple[int, str]] = []  # Known players, each with a name that the file has for them.
        self._left_behind = batches.left_behind(ctx.db, ctx.server.id)
        self.seen_again: list[Player] = []  # Guests of an undone batch, whose names are as open to doubt as new ones.
        self._noted: dict[int, float] = {}  # By player: the first rating that stands beside their name.
        self.members: dict[int, Player] = {}  # By Discord id: those whom the file makes members.
        self._room = limits.players_left(ctx)
        self._records: dict[str, Player] = {}
        self._counts_for: dict[int, Player] = {}  # By record.
        self._starts: dict[int, float] = {}
        self._entered: set[int] = set()  # Players who are needed although they may have no game.
        self.guests: list[Player] = []
        self.repeats: list[tuple[Game, int]] = []  # Games that are left out as stored, each with its match's number.
        self.names: dict[int, str] = {}
        self.games: list[Game] = []
        self.rulings: list[tuple[int, Ruling]] = []  # Each with its row's number.
        self.skipped: dict[str, list[int]] = {}
        self.has_repeats = False
        self.doubts: list[tuple[Game, int]] = []  # Those of them that the organiser is asked about.
        self.dated = any(row.when for row in reading.rows)
        self._system = self._rules([row for row in reading.rows if isinstance(row.fact, System)])
        for done, row in enumerate(reading.rows):
            if done % 10_000 == 0:
                ctx.caller.progress(f"Checking: {done} of {len(reading.rows)} rows")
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
        if row.when is None:
            return undated
        if row.counts_from and not isinstance(row.when, datetime):
            at = times.milliseconds(row.counts_from)
            # Unless the date has been corrected in the file since it was exported.
            if abs((row.counts_from.date() - row.when).days) <= 1 and at <= self._ctx.now:
                return Moment(at, row.when)
        return times.moment_of(row.when, self._ctx.server.zone, self._ctx.now, closing=closing)

    def _rules(self, rows: list[FileRow]) -> System:
        """An exported ladder's rules are taken over only by an empty ladder that has no others in mind."""
        db, own = self._ctx.db, self._ctx.system(self.ladder)
        stated = [
            RuleChange(self._moment(row, Moment(FOUNDING)).at, 0, row.fact)
            for row in rows
            if isinstance(row.fact, System)
        ]
        wanted = _in_effect(stated)
        if not wanted or _as_rules(wanted) == _as_rules(_in_effect(rulings.rule_changes(db, self.ladder.id))):
            return own
        keys = {change.system.key for change in wanted}
        may_switch = own == DEFAULT_SYSTEM and len(keys) == 1
        is_empty = matches.newest(db, self.ladder.id, END) is None and wanted[0].at == FOUNDING
        if not (is_empty and (keys == {own.key} or may_switch)):
            self.skipped["Rules (the ladder keeps its own)"] = [row.number for row in rows]
            return own
        check_can_rate(self._ctx, self.ladder, wanted[-1].system)
        # An emptied ladder's later rules would otherwise cut into the imported history.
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
        if name not in self._records:
            db, server_id = self._ctx.db, self._ctx.server.id
            record = players.by_name(db, server_id, name)
            is_left_behind = record is not None and record.id in self._left_behind
            if (record is None or is_left_behind) and names.key(name) in self._same:
                record = self._known_as(name, record)
            elif record and is_left_behind:
                self.seen_again.append(record)
            if record is None and name.endswith(people.GUEST_LABEL):
                record = people.by_typed_name(self._ctx, name)
            if record is None:
                if len(self.guests) >= self._room:
                    limits.check_players(self._ctx)
                record = players.add(db, server_id, name)
                self.guests.append(record)
            self._records[name] = record
        return self._records[name]

    def _known_as(self, name: str, guest: Player | None) -> Player:
        """The known player whom the organiser says that a name means. An undone batch may have left a `guest` of it."""
        known = people.find(self._ctx, self._same[names.key(name)])
        if guest is None:
            self.other_names.append((known.id, name))
        elif guest.id != known.id:
            self._link(guest, known, known.name)
        return known

    def _link(self, guest: Player, player: Player, called: str) -> None:
        self.link_notes += merging.merge(self._ctx, guest, player)
        self.links[guest.id] = f"{guest.name} is {called}"

    def _seated(self, row: int, name: str) -> Player:
        noted = self.reading.noted_ratings.get((row, name))
        if noted is None:
            return self._record(name)
        if players.by_name(self._ctx.db, self._ctx.server.id, noted.written):
            return self._record(noted.written)
        check_ratings(noted.rating)
        record = self._record(name)
        self._noted.setdefault(record.id, noted.rating)
        return record

    def _noted_players(self) -> list[Player]:
        """Those with a game, and a rating beside their name."""
        playing = {player for game in self.games for player in game.lineup.players} if self._noted else set()
        return [record for record in self._records.values() if record.id in self._noted and record.id in playing]

    @cached_property
    def newcomers(self) -> dict[int, float]:
        """The players who have no rating on this ladder yet, and start at the one beside their name."""
        return {
            record.id: self._noted[record.id]
            for record in self._noted_players()
            if trails.before(self._ctx.db, self.ladder.id, record.counts_as) is None
        }

    @cached_property
    def spare_starts(self) -> dict[int, float]:
        """The ratings beside the names of those whose start an earlier batch gave, in case that one is undone."""
        return {
            record.id: self._noted[record.id]
            for record in self._noted_players()
            if starting.needs_a_spare(self._ctx, self.ladder, record.counts_as)
        }

    def former_names(self) -> list[tuple[int, str]]:
        """The players whom the file calls by another name than their own, each with that name."""
        return [(record.id, name) for name, record in self._records.items() if name != record.name]

    def terms(self) -> list[Term]:
        """Whom each name counts for, in the file's order, what each newcomer starts at, and what its links do."""
        named: list[Term] = [
            (self._counts_for[record.id], self.newcomers.get(record.id)) for record in self._records.values()
        ]
        return named + merging.terms(self._ctx, self.links)

    def player(self, name: str) -> Player:
        record = self._record(name)
        self._entered.add(record.id)
        return record

    def leave_out(self, reason: str, rows: list[int]) -> None:
        if rows:
            self.skipped[reason], gone = rows, set(rows)
            self.games = [game for game in self.games if game.key not in gone]

    def _member(self, row: MemberRow) -> Player:
        """An id says who someone is, as a name cannot. A guest of that name is linked to them."""
        ctx = self._ctx
        named, member = (
            players.by_name(ctx.db, ctx.server.id, row.name),
            players.by_discord_id(ctx.db, ctx.server.id, row.discord_id),
        )
        if row.discord_id in self.members:
            raise Refusal(f"{quoted(row.name)} has the same Discord id as an earlier row. Mend one of them.")
        was_known = member is not None
        if member is None:
            limits.check_players(ctx)
            member = players.add(ctx.db, ctx.server.id, people.free_name(ctx, row.name), row.discord_id)
            self.members[row.discord_id] = member
        guest = people.current(ctx, named) if named else None
        if guest and not (guest.discord_id or guest.forgotten):
            self._link(guest, people.current(ctx, member), member.name if was_known else "the member with that id")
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
            sides = [[self._seated(row.number, name) for name in side] for side in fact.sides]
            lineup = people.lineup_of(sides, fact.places, self._system)
            lineup = lineup._replace(home=fact.home, points=fact.points or points_of(fact.score))
            moment = self._moment(row, self._undated)
            self.games.append(Game(row.number, row.when, moment, lineup, fact.score, fact.online_id))
        elif isinstance(fact, RatingRow):
            record, (at, written) = self._record(fact.name), self._moment(row, Moment(BEGINNING))
            if at == BEGINNING and self._starts.setdefault(record.counts_as, fact.rating) != fact.rating:
                raise Refusal(f"{quoted(fact.name)} has another rating in an earlier row. Keep one of them.")
            self.rulings.append((row.number, RatingSet(at, 0, record.id, fact.rating, written=written)))
        elif isinstance(fact, SeasonRow):
            at, written = self._moment(row, Moment(END), closing=True)
            self.rulings.append((row.number, SeasonEnd(at, 0, *fact, written=written)))

    def _offer_links(self) -> None:
        guests = {guest.id for guest in self.guests}
        met = {
            (guest, other)
            for game in self.games
            for guest in guests.intersection(game.lineup.players)
            for other in game.lineup.players
            if other not in guests
        }
        people.offer_new_guests(self._ctx, self.guests, met)

    def as_dated(self) -> list[Game]:
        """The games whose dates are ignored, as they would be with them."""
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
        """Returns who counts as whom. Any new guest may be a forgotten player, so all of both kinds compare as one."""
        ctx = self._ctx
        forgotten = [player.id for player in players.of_server(ctx.db, ctx.server.id) if player.forgotten]
        return Identities(ctx, [*forgotten, *(guest.id for guest in self.guests)] if forgotten else ())

    def _note_repeated_games(self, cleared: ClearedRows, facts: RowFacts) -> None:
        """Lists the repeated games. The organiser is asked about any that is unsure, or is for an event's board."""
        found = cleared.repeats
        self.repeats = [(game, found[game.key].match_number) for game in self.games if game.key in found]
        self.doubts = [
            (game, number) for game, number in self.repeats if game.key in facts.boards or not found[game.key].is_sure
        ]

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
            self.skipped["Already on the ladder"] = sure
        self.has_repeats = bool(repeated)
        self.games = list(cleared.games)
        self.rulings = [(row, ruling) for row, ruling in self.rulings if row not in repeated]

    def _note_current_players(self) -> None:
        """Notes whom each record counts for, and their name. The preview needs both, even for a discarded guest."""
        self._counts_for = {record.id: people.current(self._ctx, record) for record in self._records.values()}
        self.names = {record: player.name for record, player in self._counts_for.items()}

    def _discard_unused_guests(self) -> None:
        """Deletes the new guests who have no game or rating left in the plan, and are not entered in an event."""
        needed = self._entered | {player for game in self.games for player in game.lineup.players}
        needed |= {ruling.player for _, ruling in self.rulings if isinstance(ruling, RatingSet)}
        players.discard(self._ctx.db, [guest.id for guest in self.guests if guest.id not in needed])
        self.guests = [guest for guest in self.guests if guest.id in needed]
