"""Real games whose players report, dispute, correct and cancel in any order, and answer every question truthfully."""

import random
from collections import Counter
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import pytest

from bot.errors import Refusal
from bot.ratings.games import RESULTS
from bot.ratings.shape import places_for
from bot.services import scheduled
from bot.services.core import changes
from bot.services.core.changes import Change
from bot.services.core.context import Caller, Person
from bot.services.core.runner import Runner
from bot.services.hosting import verifying
from bot.services.matches import confirming, corrections, disputes, reporting, second_reports, views
from bot.services.matches.entries import Entry, MaybeRepeat
from bot.services.matches.views import MatchRef, MatchView
from bot.services.organising.settings import ChangeLadder
from bot.storage import matches

MINUTE = 60_000
ORGANISER = Person(1, "Olga")
PLAYERS = [ORGANISER, Person(2, "Ann"), Person(3, "Bob")]


class RealGame(NamedTuple):
    number: int
    scores: dict  # Each player's true one.


class Evening:
    def __init__(self, database, seed):
        self.database, self.dice, self.now = database, random.Random(seed), 1_780_000_000_000
        self.games, self.game_of, self.questions = [], {}, []

    def runner(self, person):
        return Runner(self.database, Caller(1, self.now, person, manages_server=person == ORGANISER, channel_id=9))

    async def conclude(self, person, game, result):
        if isinstance(result, MaybeRepeat):
            self.questions.append((person, game, result))  # It may be answered much later.
        elif isinstance(result, MatchView):
            assert self.game_of.setdefault(result.match.number, game) == game
        elif isinstance(result, Change):
            preview = await changes.submit(self.runner(person), result)
            await changes.apply(self.runner(person), preview.proposal_id)

    async def a_match(self):
        number = self.dice.choice([0, *list(self.game_of)[-5:]])
        match = await self.runner(ORGANISER).read(views.find_match, number)
        game = self.game_of[number]
        return match, MatchRef(number, match.tag), game, self.dice.choice(list(game.scores))

    async def play(self):
        (one, other), score = self.dice.sample(PLAYERS, 2), self.dice.choice([0, 0.5, 1])
        self.games.append(RealGame(len(self.games), {one: score, other: 1 - score}))

    async def report(self):
        game = self.dice.choice(self.games[-3:])
        me, rival = self.dice.sample(list(game.scores), 2)
        score = game.scores[me] if self.dice.random() < 0.7 else self.dice.choice([0, 0.5, 1])
        is_record = self.dice.random() < 0.15
        entry = Entry(sides=((me,), (rival,)), places=places_for(score), is_record=is_record)
        person = ORGANISER if is_record else me
        await self.conclude(person, game, await self.runner(person).write(reporting.enter, entry))

    async def answer(self):
        if not self.questions:
            return
        person, game, question = self.questions.pop(self.dice.randrange(len(self.questions)))
        same = next((view.match for view in question.earlier if self.game_of[view.match.number] == game), None)
        if same:
            ref = MatchRef(same.number, same.tag)
            result = await self.runner(person).write(second_reports.answer_same_game, question.proposal_id, ref)
        else:
            # A game that they have been asked about before is behind the button "An earlier one".
            use_case = reporting.earlier_games if question.has_more else reporting.enter_answered
            result = await self.runner(person).write(use_case, question.proposal_id)
        await self.conclude(person, game, result)

    async def press(self):
        match, ref, game, person = await self.a_match()
        confirm = partial(confirming.confirm, version=match.version)
        use_case = self.dice.choice([confirm, confirming.cancel, disputes.dispute, disputes.ask_organisers])
        await self.conclude(person, game, await self.runner(person).write(use_case, ref))

    async def correct(self):
        _, ref, game, person = await self.a_match()
        await self.runner(person).write(disputes.say_result, ref, RESULTS[game.scores[person]])

    async def answer_correction(self):
        match, ref, _, person = await self.a_match()
        use_case = self.dice.choice([disputes.accept, disputes.accept, disputes.reject])
        await self.runner(person).write(use_case, ref, match.correction.version if match.correction else 0)

    async def settle(self):
        _, ref, _, _ = await self.a_match()
        runner = self.runner(ORGANISER)
        await changes.submit(runner, await runner.read(corrections.settlement, ref, "draw"), approved=True)

    async def wait(self):
        self.now += self.dice.choice([1, 5, 25]) * MINUTE
        await scheduled.meet_deadlines(Runner(self.database, Caller(1, self.now)))


STEPS = ["play", *["report", "answer", "press", "correct", "answer_correction"] * 3, "settle", "wait"]


@pytest.mark.parametrize(("confirmation", "seed"), [("opponent", 1), ("opponent", 2), ("automatic", 3), ("none", 4)])
async def test_each_game_counts_at_most_once(database, confirmation, seed):
    evening, worked = Evening(database, seed), set()
    organiser = evening.runner(ORGANISER)
    await changes.submit(organiser, ChangeLadder(confirmation=confirmation, confirm_hours=1))
    await evening.play()
    for step in evening.dice.choices(STEPS, k=450):
        with suppress(Refusal):
            await getattr(evening, step)()
            worked.add(step)
        standing = await organiser.read(
            lambda ctx: [*matches.counted(ctx.db, ctx.ladder().id), *matches.open_reports(ctx.db, 1)]
        )
        times = Counter(evening.game_of[match.number].number for match in standing)
        assert max(times.values(), default=0) <= 1, step
    assert len(times) > len(evening.games) / 3
    assert len(worked) >= (5 if confirmation == "none" else 7)
    assert await organiser.read(verifying.unsound_ladders) == []
