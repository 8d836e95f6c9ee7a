"""Turning a file's rows into the facts that an import will save. `cast.py` finds the players."""

from datetime import datetime
from functools import cached_property, lru_cache, partial

from bot.errors import Full, Refusal, quoted
from bot.formats import times
from bot.formats.files.reading import FileRow, GameRow, MemberRow, RatingRow, Reading, SeasonRow
from bot.formats.files.reasons import Why
from bot.formats.scores import points_of
from bot.ladder.facts import BEGINNING, END, FOUNDING, Lineup, Moment, RatingSet, RuleChange, Ruling, SeasonEnd
from bot.language import tr, tr_count
from bot.ratings.shape import Shape
from bot.ratings.system import System
from bot.services.core import people, titles
from bot.services.core.context import Context
from bot.services.core.promises import Term
from bot.services.imports import exported_rules
from bot.services.imports.cast import Cast
from bot.services.matches import lifecycle
from bot.services.matches.same_game import Game
from bot.services.organising import merging, starting
from bot.services.organising.settings import check_can_rate
from bot.storage import rulings, trails
from bot.storage.ladders import Ladder
from bot.storage.players import Player


class Plan:
    """The games and rulings that an import will save. Its rulings have no entry number until they are saved.

    Making a plan already writes new players and links, in the caller's transaction.
    """

    def __init__(self, ctx: Context, ladder: Ladder, reading: Reading, undated: Moment) -> None:
        self._ctx, self.ladder, self.reading, self._undated = ctx, ladder, reading, undated
        self.cast = Cast(ctx, reading)
        self._starts: dict[int, float] = {}  # By player: the starting rating that a row has given.
        self._shapes: dict[tuple[tuple[int, ...], ...], Shape] = {}  # By the sides' sizes and places.
        self._title = lru_cache(maxsize=1024)(titles.from_a_cell)
        # A night's games share one Moment, which saves both time and memory.
        self._moment_of = lru_cache(maxsize=1024)(partial(times.moment_of, zone=ctx.server.zone, now=ctx.now))
        self.games: list[Game] = []
        self.rulings: list[tuple[int, Ruling]] = []  # Each with its row's number.
        self.skipped: dict[Why, list[int]] = {}  # The numbers of the rows that are left out.
        self.added_titles: dict[int, str] = {}  # By match id: the title that a row names for a match that has none.
        self.dated = any(row.when for row in reading.rows)
        self._system = self._adopt_rules([row for row in reading.rows if isinstance(row.fact, System)])
        for done, row in enumerate(reading.hand_over()):
            if done % 10_000 == 0:
                ctx.caller.progress(
                    tr_count(
                        "Checking: {done} of {count} row",
                        "Checking: {done} of {count} rows",
                        len(reading.handed_over),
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
        if self.cast.members or self.cast.links:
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
        return self._moment_of(row.when, closing=closing)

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

    def playing(self) -> set[int]:
        """Returns the records that have a game in the plan."""
        return {player for game in self.games for player in game.lineup.players}

    def _noted_players(self) -> list[Player]:
        """Returns the players who have a game in the plan and a rating beside their name."""
        noted = self.cast.noted_ratings
        playing = self.playing() if noted else set()
        return [record for record in self.cast.records.values() if record.id in noted and record.id in playing]

    @cached_property
    def newcomers(self) -> dict[int, float]:
        """By record, the rating beside the name of each player who is new to this ladder, and so starts at it."""
        return {
            record.id: self.cast.noted_ratings[record.id]
            for record in self._noted_players()
            if trails.before(self._ctx.db, self.ladder.id, record.counts_as) is None
        }

    @cached_property
    def spare_starts(self) -> dict[int, float]:
        """By record, the rating beside the name of each player who got a starting rating from an earlier batch.

        It is stored as a spare, which may take over if that batch is undone.
        """
        return {
            record.id: self.cast.noted_ratings[record.id]
            for record in self._noted_players()
            if starting.needs_a_spare(self._ctx, self.ladder, record.counts_as)
        }

    def terms(self) -> list[Term]:
        """Returns what Apply must arrive at again, besides the log entry.

        That is whom each name counts for, in the file's order, what each newcomer starts at, and what the links do.
        """
        cast = self.cast
        named: list[Term] = [(cast.counts_for[record.id], self.newcomers.get(record.id)) for record in cast.named]
        return named + merging.terms(self._ctx, cast.links)

    def leave_out(self, reason: Why, rows: list[int]) -> None:
        if rows:
            self.skipped[reason], gone = rows, set(rows)
            self.games = [game for game in self.games if game.key not in gone]

    def _lineup(self, row: int, game: GameRow) -> Lineup:
        """Leaves refusals to `lineup_of`, but spares it a game of different players in a shape that it has passed."""
        sides, ids, persons = self.cast.sides(row, game), [], set()
        for side in sides:
            for record in side:
                ids.append(record.id)
                persons.add(record.counts_as)
        form = tuple(map(len, sides)), game.places
        shape = self._shapes.get(form)
        if shape is None or len(persons) < len(ids):
            shape = self._shapes[form] = people.lineup_of(sides, game.places, self._system).shape
        return Lineup(tuple(ids), shape, game.home, game.points or points_of(game.score))

    def _add(self, row: FileRow) -> None:
        fact = row.fact
        if isinstance(fact, MemberRow):
            self.cast.add_member(fact)
            if fact.rating is None:
                return
            fact = RatingRow(fact.name, fact.rating)
        if isinstance(fact, GameRow):
            lineup = self._lineup(row.number, fact)
            moment, title = self._moment(row, self._undated), self._title(fact.title)
            self.games.append(Game(row.number, row.when, moment, lineup, fact.score, fact.online_id, title))
        elif isinstance(fact, RatingRow):
            record, (at, written) = self.cast.record(fact.name), self._moment(row, Moment(BEGINNING))
            if at == BEGINNING and self._starts.setdefault(record.counts_as, fact.rating) != fact.rating:
                raise Refusal(
                    tr("{name} has another rating in an earlier row. Keep one of them.", name=quoted(fact.name))
                )
            self.rulings.append((row.number, RatingSet(at, 0, record.id, fact.rating, written=written)))
        elif isinstance(fact, SeasonRow):
            at, written = self._moment(row, Moment(END), closing=True)
            self.rulings.append((row.number, SeasonEnd(at, 0, *fact, written=written)))
