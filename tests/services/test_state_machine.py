"""Any mix of operations must equal a rebuild, and on Elo an oracle that shares no code with the product."""

import random
from datetime import UTC, datetime

import pytest

from bot.errors import Refusal
from bot.ratings.registry import SYSTEMS
from bot.services.core import changes, people
from bot.services.core.changes import Change
from bot.services.core.context import Caller, Person
from bot.services.core.runner import Runner
from bot.services.hosting import verifying
from bot.services.imports.importing import ImportFile, UndoImport
from bot.services.matches import confirming, reporting
from bot.services.matches.corrections import Edit, Restore, SetRating, Void
from bot.services.matches.entries import Entry
from bot.services.matches.pending import pending
from bot.services.organising.privacy import Forget
from bot.services.organising.roster import AddPlayer, Merge, Retire, Separate
from bot.services.organising.seasons import EndSeason, ReopenSeason
from bot.services.organising.settings import ChangeLadder
from bot.storage import standings

HOUR = 3_600_000
ANOTHER = {"after_entry": 10**9}
ORGANISER = Person(1, "Olga")
PLAYERS = [Person(100 + n, f"P{n}") for n in range(7)]


def oracle(facts, same):
    rating, played, k = {}, set(), 32
    for _, _, kind, what in sorted(facts, key=lambda fact: fact[:2]):
        if kind == "match":
            sides = [([same.get(p, p) for p in side], place) for side, place in what]
            mean = [sum(rating.get(p, 1500) for p in side) / len(side) for side, _ in sides]
            for (side, place), own in zip(sides, mean, strict=True):
                surplus = sum(
                    (place < at) + (place == at) / 2 - 1 / (1 + 10 ** ((r - own) / 400))
                    for (_, at), r in zip(sides, mean, strict=True)
                )
                rating |= {p: rating.get(p, 1500) + k * surplus / (len(sides) - 1) for p in side}
                played.update(side)
        elif kind == "rating":
            rating[same.get(what[0], what[0])] = what[1]
        elif kind == "season":
            rating |= {p: 1500 + (rating[p] - 1500) * {"none": 1, "half": 0.5, "full": 0}[what] for p in played}
        else:
            k = what
    return rating


class Machine:
    """Each step does one thing to the product, and, unless it is refused, the same to a plain list of facts."""

    def __init__(self, database, seed):
        self.database, self.dice, self.now, self.order = database, random.Random(seed), 1_780_000_000_000, 0
        self.matches, self.counted, self.events, self.same, self.batches = {}, set(), [], {}, []

    def runner(self, person=ORGANISER):
        return Runner(self.database, Caller(1, self.now, person, manages_server=person == ORGANISER, channel_id=9))

    async def do(self, change):
        outcome = await changes.submit(self.runner(), change)
        if not outcome.applied:
            await changes.apply(self.runner(), outcome.proposal_id)

    def fact(self, at, kind, what):
        self.order += 1
        return [at, self.order, kind, what]

    def past(self, hours=2000):
        """On the hour, so that many facts share an instant."""
        at = self.now - self.dice.choice([0, 1, self.dice.randrange(hours)]) * HOUR
        return at, datetime.fromtimestamp(at / 1000, UTC).isoformat()

    def finish(self):
        sizes = self.dice.choice([(1, 1)] * 4 + [(2, 2), (1, 1, 1), (2, 1, 1)])
        chosen = iter(self.dice.sample(PLAYERS, sum(sizes)))
        return tuple(tuple(next(chosen) for _ in range(size)) for size in sizes), tuple(
            self.dice.randint(1, 3) for _ in sizes
        )

    def note_match(self, at, sides, places, counted):
        number = len(self.matches) + 1
        self.matches[number] = self.fact(at, "match", list(zip(sides, places, strict=True)))
        self.counted |= {number} if counted else set()

    def any_match(self):
        return self.dice.randint(1, len(self.matches) + 1)

    async def report(self):
        (sides, places), (at, when) = self.finish(), self.past(100)
        await self.runner(sides[0][0]).write(reporting.enter, Entry(sides=sides, places=places, when=when, **ANOTHER))
        self.note_match(at, sides, places, counted=False)

    async def record(self):
        (sides, places), (at, when) = self.finish(), self.past()
        entry = Entry(sides=sides, places=places, when=when, is_record=True, **ANOTHER)
        if isinstance(result := await self.runner().write(reporting.enter, entry), Change):
            await self.do(result)
        self.note_match(at, sides, places, counted=True)

    async def confirm(self):
        for report in (await self.runner().read(pending)).items[-1:]:
            if isinstance(report, tuple):  # A link offer.
                return
            await self.runner().write(confirming.confirm, number := report.view.match.number, 0)
            self.counted.add(number)

    async def void(self):
        await self.do(Void(number=(number := self.any_match())))
        self.counted.discard(number)

    async def restore(self):
        number = self.dice.choice([0, *(self.matches.keys() - self.counted)])
        await self.do(Restore(number=number))
        self.counted.add(number)

    async def edit(self):
        number, finish, (at, when) = self.dice.choice([0, *self.counted]), self.finish(), self.past()
        await self.do(Edit(number=number, finish=finish, when=when))
        self.matches[number][0], self.matches[number][3] = at, list(zip(*finish, strict=True))

    async def set_rating(self):
        player, rating, (at, when) = self.dice.choice(PLAYERS), self.dice.randint(1000, 2000), self.past()
        is_start = self.dice.random() < 0.3
        await self.do(
            AddPlayer(who=player, rating=rating) if is_start else SetRating(player=player, rating=rating, when=when)
        )
        self.events.append(self.fact(-1 if is_start else at, "rating", (player, rating)))

    async def merge(self):
        """A second account turns up, and is merged in; later it may be separated again."""
        if self.same and self.dice.random() < 0.4:
            await self.do(Separate(who=(double := next(iter(self.same)))))
            del self.same[double]
            return
        double, (player, rival), (at, when) = (
            Person(1000 + self.order, f"Double{self.order}"),
            self.dice.sample(PLAYERS, 2),
            self.past(),
        )
        await self.do(reporting.RecordWithPreview(entry=Entry(sides=((double,), (rival,)), places=(1, 2), when=when)))
        self.note_match(at, ((double,), (rival,)), (1, 2), counted=True)
        await self.do(Merge(duplicate=double, into=player))
        self.same[double] = player

    async def change_rules(self):
        k, rerate = self.dice.randint(8, 60), self.dice.random() < 0.3
        await self.do(ChangeLadder(k=k + self.order / 10_000, rerate=rerate))
        whole = rerate or not self.counted
        self.events = [event for event in self.events if not (whole and event[2] == "k")]
        self.events.append(self.fact(-2 if whole else self.now, "k", k + self.order / 10_000))

    async def end_season(self):
        reset, (at, when) = self.dice.choice(["none", "half", "full"]), self.past(200)
        await self.do(EndSeason(name=f"S{self.order}", reset=reset, when=when))
        self.events.append(self.fact(at, "season", reset))

    async def reopen_season(self):
        await self.do(ReopenSeason())
        self.events.remove(max(event for event in self.events if event[2] == "season"))

    async def bring_in(self):
        first_day = self.now - (5000 + 100 * self.order) * HOUR  # Days of its own, so that nothing is a repeat.
        rows = sorted((first_day + self.dice.randrange(40) * HOUR, *self.dice.sample(PLAYERS, 2)) for _ in range(30))
        text = "date,winner,loser\n" + "\n".join(f"{at},{a.name},{b.name}" for at, a, b in rows)
        await self.do(ImportFile(data=text.encode()))
        self.batches.append(range(len(self.matches) + 1, len(self.matches) + 31))
        for at, winner, loser in rows:
            self.note_match(at, ((winner,), (loser,)), (1, 2), counted=True)

    async def undo_import(self):
        await self.do(UndoImport(number=(number := self.dice.randint(1, 2 * len(self.batches) + 1))))
        self.counted -= set(self.batches[number - 1])

    async def retire(self):
        await self.do(Retire(who=self.dice.choice(PLAYERS), undo=self.dice.random() < 0.5))

    def ratings(self, ctx):
        known = {*PLAYERS, *(p for match in self.matches.values() for side, _ in match[3] for p in side)}
        found = {p: standings.rating(ctx.db, ctx.ladder().id, people.record_of(ctx, p).id) for p in known}
        return {player: rating for player, rating in found.items() if rating is not None}


STEPS = (
    "report " * 3
    + "record " * 4
    + "confirm confirm void restore edit set_rating merge change_rules end_season reopen_season bring_in undo_import retire"
)


@pytest.mark.parametrize(("system", "seed"), [("elo", 1), ("elo", 2), ("elo", 3), *((key, 4) for key in SYSTEMS)])
async def test_any_mix_of_operations_equals_a_rebuild(database, system, seed):
    machine, worked = Machine(database, seed), set()
    await machine.do(ChangeLadder(system=system, rerate=True))
    for player in PLAYERS:
        await machine.do(AddPlayer(who=player))
    for _ in range(200):
        machine.now += machine.dice.choice([0, 1, 30]) * HOUR
        step = machine.dice.choice(STEPS.split())
        try:
            await getattr(machine, step)()
            worked.add(step)
        except Refusal:
            pass
        assert await machine.runner().read(verifying.unsound_ladders) == [], step
        if system == "elo":
            facts = [*machine.events, *(machine.matches[number] for number in machine.counted)]
            assert await machine.runner().read(machine.ratings) == pytest.approx(
                oracle(facts, machine.same), abs=1e-6
            ), step
    assert len(worked) >= 12

    def all_ratings(ctx):
        return standings.stored(ctx.db, ctx.ladder().id)

    before = await machine.runner().read(all_ratings)
    await machine.do(Forget(who=PLAYERS[0]))
    assert await machine.runner().read(all_ratings) == before
