"""Random events of every format, with joins, leaves, corrections and restarts."""

import random
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from typing import get_args

import pytest

from bot.errors import Refusal
from bot.services.core import changes
from bot.services.core.context import Caller, Person
from bot.services.core.runner import Runner
from bot.services.events import documents, ending, entering, exporting, joining, pairing_documents, rounds, views
from bot.services.events.attendance_commands import MarkAway, MarkHere
from bot.services.events.attendance_picker import everyone_else
from bot.services.events.checking_in import arrive
from bot.services.events.creating import CreateEvent
from bot.services.events.ending import EndEvent
from bot.services.events.loading import load
from bot.services.events.manual_pairing import GiveBye, Pair
from bot.services.events.round_pairing import Impasse
from bot.services.hosting import verifying
from bot.services.imports.importing import ImportFile
from bot.services.matches import confirming, event_results, table_results
from bot.services.matches.corrections import Restore, Void
from bot.services.matches.event_results import EventResult, SetResult
from bot.services.matches.table_results import SetPlaces, TableForm
from bot.services.organising.roster import Merge
from bot.storage import challenges, matches, round_pages
from bot.ui.events import messages, tables
from tests.pairing.made_up import EVERY_FORMAT

PEOPLE = [Person(number, f"P{number}") for number in range(1, 12)]
NOW = 1_780_000_000_000


class Evening:
    def __init__(self, database, seed, server=1):
        self.database, self.dice, self.server = database, random.Random(seed), server

    def runner(self, person=None, server=None):
        caller = Caller(server or self.server, NOW, person or Person(99, "Olga"), person is None, channel_id=7)
        return Runner(self.database, caller)

    async def do(self, change):
        return await changes.submit(self.runner(), change, approved=True)

    async def state(self):
        return await self.runner().read(load, "Cup")

    async def a_game(self, unplayed):
        state = await self.state()
        games = [p for p in (state.unplayed if unplayed else state.posted) if not p.is_bye]
        if not games:
            raise Refusal
        game = self.dice.choice(games)
        return game, [state.name(side[0]) for side in game.sides]

    async def enter(self, game, result, score=None):
        """Enters or corrects a result for the first side. Of several sides, that one comes first, level or last."""
        state = await self.state()
        names = [state.name(side[0]) for side in game.sides]
        if len(names) == 2:
            score = (
                {"win": "21-11", "draw": "16-16", "loss": "9-23"}.get(result) if state.format.needs_scores else score
            )
            return await self.do(
                SetResult(player=names[0], opponent=names[1], result=result, score=score, round=game.round)
            )
        first = {"win": 1, "draw": 2}.get(result, len(names) + 1)
        places = (first, *range(2, len(names) + 1))
        return await self.do(SetPlaces(sides=tuple(zip(names)), places=places, round=game.round))

    async def sit_elsewhere(self):
        """Any four play together, wherever they were put."""
        four = self.dice.sample(PEOPLE[:8], 4)
        sides = (four[:2], four[2:]) if (await self.state()).format.side_size > 1 else list(zip(four))
        await self.do(SetPlaces(sides=sides, places=range(1, len(sides) + 1), points=range(len(sides), 0, -1)))

    async def join(self):
        await self.do(entering.AddEntrants(teams=((self.dice.choice(PEOPLE),),)))

    async def leave(self):
        await self.runner(self.dice.choice(PEOPLE)).write(joining.leave, (await self.state()).event.id)

    async def remove(self):
        await self.do(entering.RemoveEntrant(player=self.dice.choice(PEOPLE)))

    async def next(self):
        """Posts the next round, with everyone here. On a challenge ladder, neighbours challenge each other."""
        before = await self.state()
        if before.format.has_challenges:
            await self.challenge_neighbours(before)
            return
        if before.event.check_in:
            with suppress(Refusal):
                await self.do(await self.runner().read(everyone_else, before.event.id, before.event.posted + 1))
        try:
            change = await self.runner().read(rounds.next_round, None)
        except Impasse:
            change = await self.runner().read(rounds.next_round, None, rematches=True)
        await self.do(change)
        after = await self.state()
        rules = after.format
        by_rounds, may_wait = (
            rules.waits_for_results and not rules.is_drawn_whole,
            rules.follows_results and rules.layout != "bracket",
        )
        if (by_rounds or not before.event.posted) and not may_wait:
            seated = {e for p in after.posted if p.round > before.event.posted for e in p.entrants}
            assert seated >= set(after.present)

    async def challenge_neighbours(self, state):
        if not state.event.posted:
            await self.do(await self.runner().read(rounds.next_round, None))
            state = await self.state()
        from_the_top = [state.name(line.entrant) for line in state.tables()[0] if line.is_placed]
        for higher, lower in pairwise(from_the_top):
            with suppress(Refusal):  # One of them has a challenge open.
                await self.do(Pair(player=lower, opponent=higher))

    async def postpone(self):
        game, names = await self.a_game(unplayed=self.dice.random() < 0.8)
        await self.do(SetResult(player=names[0], opponent=names[1], result="postponed", round=game.round))

    async def come(self):
        await self.runner(self.dice.choice(PEOPLE)).write(arrive, (await self.state()).event.id)

    async def come_late(self):
        await self.do(MarkHere(teams=((self.dice.choice(PEOPLE),),)))

    async def stay_away(self):
        await self.do(MarkAway(players=(self.dice.choice(PEOPLE),), is_duty=self.dice.random() < 0.3))

    async def play(self, unplayed=True):
        game, _ = await self.a_game(unplayed)
        result = self.dice.choices(get_args(EventResult)[:-1], [6, 3, 6, 1, 1, 0.5])[0]
        await self.enter(game, result, "3-1" if result == "win" else None)

    async def correct(self):
        await self.play(unplayed=False)

    async def report(self):
        game, (white, *others) = await self.a_game(unplayed=True)
        runner = self.runner(PEOPLE[int(white[1:]) - 1])
        if len(game.sides) > 2:
            typed = " ".join(f"{name}: {points}" for points, name in enumerate([white, *others]))
            await runner.write(table_results.report, game.id, TableForm(typed, "points", ""))
        else:
            await runner.write(event_results.report, game.id, "loss", "1-3")

    async def confirm(self):
        for match in await self.runner().read(lambda ctx: matches.open_reports(ctx.db, 1)):
            await self.runner().write(confirming.confirm, match.number, match.version)

    async def void(self):
        await self.do(self.dice.choice([Void, Restore])(number=self.dice.randint(1, 8)))

    async def undo(self):
        await self.do(rounds.UndoRound())

    async def pair(self):
        await self.do(Pair(**dict(zip(("player", "opponent"), self.dice.sample(PEOPLE, 2), strict=True))))

    async def bye(self):
        number = self.dice.choice([None, None, 1, 2])
        await self.do(GiveBye(player=self.dice.choice(PEOPLE), points=self.dice.choice([0, 0.5, 1]), round=number))

    async def merge(self):
        if self.dice.random() < 0.3:
            await self.do(Merge(duplicate=PEOPLE[0], into=PEOPLE[1]))

    async def restart(self):
        await self.database.close()
        await self.database.open()


STEPS = {"play": 30, "next": 14, "join": 5, "report": 4, "confirm": 5, "correct": 4, "void": 3, "pair": 3, "bye": 3}
STEPS |= {"leave": 2, "remove": 1, "undo": 2, "merge": 1, "restart": 1}
STEPS |= {"postpone": 2, "come": 2, "come_late": 2, "stay_away": 2, "sit_elsewhere": 3}


def draw_everything(ctx):
    state = load(ctx, "Cup")
    (
        messages.event_card(state),
        messages.podium(ending.podium(ctx, state.event.id)),
        tables.table(views.table(ctx, "Cup")),
    )
    if state.event.posted:
        documents.for_a_page(state), pairing_documents.pairings_document(state, None)
    for page in round_pages.of_event(ctx.db, state.event.id):
        messages.round_page(views.round_page(ctx, page.id))
    return state


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", EVERY_FORMAT)
@pytest.mark.usefixtures("made_up_formats")
async def test_nobody_is_seated_twice_or_dropped_and_every_event_ends(database, kind, seed):
    evening, rules = Evening(database, f"{kind}{seed}"), EVERY_FORMAT[kind]
    points = "3/1/0" if seed % 2 and rules.takes("points") else None
    check_in = True if seed == 2 and rules.takes("check_in") else None
    others = {"third_place": True, "courts": 1, "table_size": 3, "seeding": "entry"} if seed % 2 else {}
    others = {option: value for option, value in others.items() if rules.takes(option)}
    await evening.do(CreateEvent(name="Cup", format=kind, points=points, check_in=check_in, **others))
    await evening.do(entering.AddEntrants(teams=tuple(zip(PEOPLE[: 5 + seed]))))
    await evening.next()
    await evening.enter((await evening.a_game(True))[0], "win")
    for step in evening.dice.choices(list(STEPS), list(STEPS.values()), k=90):
        with suppress(Refusal):
            await getattr(evening, step)()
        state = await evening.runner().read(draw_everything)
        seats = Counter((pairing.round, entrant) for pairing in state.pairings for entrant in pairing.entrants)
        assert max(seats.values(), default=1) == 1, step
        assert {entrant for _, entrant in seats} <= state.entrants.keys()
        if rules.has_challenges:
            undecided = await evening.runner().read(
                lambda ctx: challenges.of_event(ctx.db, 1, load(ctx, "Cup").event.id)
            )
            assert {pairing.id for pairing in state.unplayed} <= {challenge.pairing_id for challenge in undecided}, step
            assert {challenge.pairing_id for challenge in undecided} <= {pairing.id for pairing in state.undecided}, (
                step
            )
    await evening.confirm()
    if not (await evening.state()).event.posted:
        for person in PEOPLE:
            with suppress(Refusal):
                await evening.do(MarkHere(teams=((person,),)))
        await evening.next()
    while unplayed := (await evening.state()).unplayed:
        try:
            await evening.enter(unplayed[0], evening.dice.choice(["win", "loss"]))
        except Refusal:  # The two have a friendly, and this model does not answer "Is this the same game?".
            await evening.enter(unplayed[0], "forfeit-win")
    await evening.do(EndEvent())
    state = await evening.runner().read(draw_everything)
    played = {entrant for pairing in state.posted if pairing.game for entrant in pairing.entrants}
    assert all(state.entrants[e].final_rank for e in played if e in state.present or not rules.has_challenges)
    for stored, derived in zip(state.final_tables().values(), state.tables().values(), strict=True):
        assert [(line.entrant, line.rank) for line in stored] == [(line.entrant, line.rank) for line in derived]
    assert await evening.runner().read(verifying.unsound_ladders) == []

    are_all_different = len({state.name(entrant) for entrant in state.entrants}) == len(state.entrants)
    if are_all_different and rules.is_one_against_one and not rules.has_challenges:
        elsewhere = evening.runner(server=2)
        await changes.submit(
            elsewhere, ImportFile(data=await evening.runner().read(exporting.as_trf, state)), approved=True
        )
        assert documents.ranks_table(await elsewhere.read(load, "Cup")) == documents.ranks_table(state)
