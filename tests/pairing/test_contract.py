"""What every event format must do, through the real use cases. A format that is registered is tested here."""

import re
from collections import Counter
from itertools import chain
from pathlib import Path

import pytest

import bot
from bot.errors import Refusal
from bot.pairing.boards import TIEBREAK_NAMES
from bot.pairing.registry import FORMATS
from bot.services.core.context import Person
from bot.services.events import joining, rounds, views
from bot.services.events.attendance_commands import MarkAway, MarkHere
from bot.services.events.creating import CreateEvent
from bot.services.events.ending import EndEvent
from bot.services.events.entering import AddEntrants, RemoveEntrant
from bot.services.events.manual_pairing import GiveBye, Pair
from bot.services.matches.corrections import Restore, Void
from bot.services.matches.table_results import SetPlaces
from bot.ui.events import explanations
from tests.pairing.made_up import EVERY_FORMAT
from tests.services.test_events import Evening, draw_everything

PEOPLE = [Person(number, f"P{number}") for number in range(1, 42)]
LATECOMER = PEOPLE[-1]
FIELD = 13  # Odd, and no power of two, so that there are byes. It makes several boxes.
MOST_ROUNDS = 3

pytestmark = pytest.mark.usefixtures("made_up_formats")


class Event(Evening):
    async def begin(self, rules, entrants=FIELD, **options):
        self.rules = rules
        await self.do(CreateEvent(name="Cup", format=rules.key, **options))
        await self.do(AddEntrants(teams=tuple(zip(PEOPLE[:entrants]))))
        await self.next()
        return await self.state()

    async def play_what_is_posted(self):
        """The first side wins each game."""
        while unplayed := (await self.state()).unplayed:
            await self.enter(unplayed[0], "win")

    async def play_to_the_end(self):
        if self.rules.has_challenges:  # The last has had no neighbour free so far.
            await self.play_what_is_posted()
            *_, higher, last = map((await self.state()).name, (await self.state()).present)
            await self.do(Pair(player=last, opponent=higher))
        for _ in range(0 if self.rules.is_drawn_whole else MOST_ROUNDS - (await self.state()).event.posted):
            await self.play_what_is_posted()
            await self.next()
        await self.play_what_is_posted()
        await self.do(EndEvent())
        return await self.runner().read(draw_everything)


@pytest.fixture
def event(database):
    return Event(database, 0)


@pytest.fixture(params=EVERY_FORMAT.values(), ids=EVERY_FORMAT)
def rules(request):
    return request.param


def boards_of(state):
    return [(pairing.round, pairing.sides) for pairing in state.posted]


def games_of(state, name):
    return [p for p in state.posted if not p.is_bye and name in map(state.name, p.entrants)]


def ranks(state):
    return [(line.entrant, line.rank, line.points) for line in chain(*state.tables().values())]


def assert_nobody_is_seated_twice(state):
    assert max(Counter((p.round, entrant) for p in state.pairings for entrant in p.entrants).values(), default=1) == 1


def test_it_declares_what_it_needs(rules):
    assert all((rules.key, str(rules.title)))
    assert set(rules.default_tiebreaks) <= set(rules.tiebreaks)
    assert rules.is_one_against_one or not rules.tiebreaks, "the tie-breaks need boards of one against one"
    assert rules.has_boxes == rules.takes("box_size")
    assert rules.is_drawn_whole or not (rules.follows_results or rules.is_all_play_all)


def test_no_service_or_message_asks_for_it_by_name(rules):
    asking = re.compile(rf'(format|key) (==|!=|in) \(?"{rules.key}"|{type(rules).__module__} import')
    for layer in ("cogs", "upkeep", "ui", "services", "storage", "render"):
        for file in (Path(bot.__file__).parent / layer).rglob("*.py"):
            assert not asking.search(file.read_text("utf-8")), file


@pytest.mark.parametrize("entrants", [4, 7, FIELD])
async def test_everyone_is_seated_once_and_it_ends_with_a_winner(event, rules, entrants):
    await event.begin(rules, entrants)
    state = await event.play_to_the_end()
    assert_nobody_is_seated_twice(state)
    assert max(len(pairing.entrants) for pairing in state.pairings) <= rules.board_size
    for number in () if rules.is_drawn_whole else range(1, state.event.posted + 1):
        assert sorted(chain(*(pairing.entrants for pairing in state.of_round(number)))) == sorted(state.entrants)
    assert sorted(entrant for entrant, _, _ in ranks(state)) == sorted(state.entrants)
    assert all(games_of(state, person.name) for person in PEOPLE[:entrants])
    assert state.event.status == "ended"
    if rules.leads_to:
        assert all(own.through for own in rules.honours(state.snapshot).values())
    else:
        assert state.winners() or [rank for _, rank, _ in ranks(state)].count(1) > 3  # A crowd takes no medal.
    assert (rules.layout == "bracket") == (rules.bracket(state.snapshot) is not None)


async def test_a_large_field_is_paired_the_same_way_each_time(event, rules):
    await event.begin(rules, min(rules.most_entrants, len(PEOPLE)))
    if rules.is_drawn_whole:
        await event.do(rounds.UndoRound())
    else:
        await event.play_what_is_posted()
    if rules.checks_in_each_round:
        await event.do(MarkHere(teams=tuple(zip(PEOPLE))))
    first, second = [await event.runner().read(rounds.next_round, None) for _ in range(2)]
    assert first == second
    await event.do(first)
    assert rules.has_challenges or (await event.state()).unplayed
    assert_nobody_is_seated_twice(await event.state())


async def test_it_follows_the_number_of_rounds_or_refuses_it(event, rules):
    if rules.takes("rounds"):
        await event.begin(rules, 4, rounds=MOST_ROUNDS)
        assert (await event.play_to_the_end()).event.posted == MOST_ROUNDS
    else:
        with pytest.raises(Refusal, match="rounds"):
            await event.do(CreateEvent(name="Cup", format=rules.key, rounds=MOST_ROUNDS))


async def test_a_latecomer_gets_games_or_is_told_how_to(event, rules):
    before = await event.begin(rules)
    if not rules.allows_late_join:
        with pytest.raises(Refusal, match="/event add"):
            await event.runner(LATECOMER).write(joining.join, before.event.id)
    try:
        await event.do(AddEntrants(teams=((LATECOMER,),)))
    except Refusal as refusal:
        assert "/event undo" in str(refusal)
        assert await event.state() == before
        await event.do(rounds.UndoRound())
        await event.do(AddEntrants(teams=((LATECOMER,),)))
        await event.next()
    state = await event.play_to_the_end()
    assert_nobody_is_seated_twice(state)
    assert games_of(state, LATECOMER.name)


@pytest.mark.parametrize("is_removed", [False, True])
async def test_a_leaver_plays_no_more_and_holds_nobody_up(event, rules, is_removed):
    state = await event.begin(rules)
    name = state.name(state.unplayed[0].entrants[-1])
    leaver = next(person for person in PEOPLE if person.name == name)
    if is_removed:
        await event.do(RemoveEntrant(player=leaver))
    else:
        await event.runner(leaver).write(joining.leave, state.event.id)
    while True:
        state = await event.state()
        if others := [pairing for pairing in state.unplayed if pairing not in games_of(state, name)]:
            await event.enter(others[0], "win")
        elif state.unplayed and len(state.unplayed[0].sides) > 2:  # The others at that table play without them.
            staying = [other for other in map(state.name, state.unplayed[0].entrants) if other != name]
            await event.do(SetPlaces(sides=tuple(zip(staying)), places=range(1, len(staying) + 1)))
        elif state.unplayed or not (rules.is_drawn_whole or state.event.posted == 2):
            await event.next()  # This confirms the forfeits.
        else:
            break
    await event.do(EndEvent())
    state = await event.runner().read(draw_everything)
    assert all(pairing.is_forfeit for pairing in games_of(state, name))
    assert name in [state.name(entrant) for entrant, _, _ in ranks(state)]
    assert name not in map(state.name, state.winners())


async def test_a_round_that_is_taken_back_comes_back_the_same(event, rules):
    before = await event.begin(rules)
    await event.do(rounds.UndoRound())
    assert not (await event.state()).pairings
    await event.next()
    assert boards_of(await event.state()) == boards_of(before)


async def test_taking_a_round_back_loses_no_result(event, rules):
    played = (await event.begin(rules)).unplayed[0]
    await event.enter(played, "win")
    if rules.has_challenges:  # It has no rounds, so it points to the game.
        with pytest.raises(Refusal, match="/fix void"):
            await event.do(rounds.UndoRound())
        return
    await event.do(rounds.UndoRound())
    if not rules.follows_results:
        await event.next()
    state = await event.runner().read(draw_everything)
    assert_nobody_is_seated_twice(state)
    (again,) = [pairing for pairing in state.posted if pairing.sides == played.sides]
    # A format that builds on results reopens the game instead, and its match stays rated.
    assert again.ending == (None if rules.follows_results else "win")
    assert await event.runner().read(lambda ctx: ctx.db.execute("SELECT status FROM matches").fetchall()) == [
        ("counted",)
    ]


async def test_a_corrected_result_gives_the_table_of_the_right_one(database, rules):
    found = []
    for server, results in enumerate((["loss"], ["win", "loss"], ["win"]), 1):
        event = Event(database, 0, server)
        played = (await event.begin(rules)).unplayed[0]
        for result in results:
            await event.enter(played, result)
        state = await event.runner().read(draw_everything)
        found.append((boards_of(state), ranks(state)))
    right, corrected, wrong = found
    assert corrected == right != wrong


async def test_a_voided_result_reopens_its_board_until_it_is_restored(event, rules):
    before = await event.begin(rules)
    await event.enter(before.unplayed[0], "win")
    played = await event.state()
    await event.do(Void(number=1))
    voided = await event.state()
    assert (boards_of(voided), ranks(voided)) == (boards_of(before), ranks(before))
    await event.do(Restore(number=1))
    restored = await event.state()
    assert (boards_of(restored), ranks(restored)) == (boards_of(played), ranks(played))


@pytest.mark.parametrize("tiebreak", TIEBREAK_NAMES)
async def test_each_tie_break_is_worked_out_and_explained_or_is_refused(event, rules, tiebreak):
    if tiebreak not in rules.tiebreaks:
        with pytest.raises(Refusal, match=r"tie-?break"):
            await event.do(CreateEvent(name="Cup", format=rules.key, tiebreaks=tiebreak))
        return
    await event.begin(rules, 5, tiebreaks=tiebreak)
    state = await event.play_to_the_end()
    for lines in state.tables().values():
        sign = -1 if tiebreak == "direct" else 1  # Its figure is a place among those who are level.
        merits = [(line.points, sign * (line.figures[0].value or 0)) for line in lines if line.is_placed]
        assert merits == sorted(merits, reverse=True)
        reply = explanations.explanation(*await event.runner().read(views.line_of, state.event.id, lines[0].entrant))
        is_explained = any(field.name.startswith(str(TIEBREAK_NAMES[tiebreak])) for field in reply.embed.fields)
        assert is_explained == (tiebreak != "score_difference")  # No game here has a score.


async def test_draws_and_byes_are_taken_only_where_it_allows_them(event, rules):
    game = (await event.begin(rules)).unplayed[0]
    for is_allowed, attempt in (
        (rules.allows_draws, event.enter(game, "draw")),
        (rules.allows_byes, event.do(GiveBye(player=PEOPLE[0]))),
    ):
        before = await event.state()
        if is_allowed:
            await attempt
        else:
            with pytest.raises(Refusal, match=r"needs a winner|byes to give"):
                await attempt
        assert (await event.state() != before) == is_allowed


async def test_only_those_who_are_here_play_or_check_in_is_refused(event, rules):
    create = CreateEvent(name="Cup", format=rules.key, check_in=True)
    if not rules.takes("check_in"):
        with pytest.raises(Refusal, match="check_in"):
            await event.do(create)
        return
    await event.do(create)
    await event.do(AddEntrants(teams=tuple(zip(PEOPLE[:FIELD]))))
    await event.do(MarkHere(teams=tuple(zip(PEOPLE[3:FIELD]))))
    await event.do(MarkAway(players=(PEOPLE[0], PEOPLE[3])))
    await event.do(await event.runner().read(rounds.next_round, None))
    await event.play_what_is_posted()
    state = await event.runner().read(draw_everything)
    seated = {state.name(e) for p in state.posted if not p.is_bye or p.verdict == "bye" for e in p.entrants}
    assert seated == {person.name for person in PEOPLE[4:FIELD]}


@pytest.mark.parametrize(
    "given",
    [
        {"points": "3/1/0"}, {"box_size": 3}, {"top_value": 50}, {"reach": 2}, {"seeding": "entry"}, {"top": 3},
        {"third_place": True}, {"best_of": 5}, {"bye_points": 0}, {"courts": 2}, {"table_size": 5},
    ],
    ids=lambda given: next(iter(given)),
)  # fmt: skip
async def test_an_option_is_stored_or_refused_by_its_name(event, rules, given):
    (option,), create = given, CreateEvent(name="Cup", format=rules.key, series="Tour", **given)
    if rules.takes(option):
        await event.do(create)
        stored = (await event.state()).event
        as_given = {"points": "/".join(f"{figure:g}" for figure in stored.points[:3]), "bye_points": stored.points.bye}
        assert (stored._asdict() | as_given)[option] == given[option]
        return
    with pytest.raises(Refusal, match=option):
        await event.do(create)
    assert not await event.runner().read(
        lambda ctx: ctx.db.execute("SELECT 1 FROM events UNION SELECT 1 FROM series").fetchall()
    )


@pytest.mark.parametrize("fault", [lambda boards: boards[1:], lambda boards: boards + boards[:1]])
async def test_a_round_that_drops_or_repeats_someone_is_not_posted(event, monkeypatch, fault):
    rules, pair = EVERY_FORMAT["tables"], EVERY_FORMAT["tables"].pair
    monkeypatch.setattr(rules, "pair", lambda *given: fault(pair(*given)))
    with pytest.raises(RuntimeError, match=r"tables paired .*\[1, 5, 9, 13\]"):
        await event.begin(rules)
    assert not (await event.state()).pairings


async def test_an_event_whose_format_is_unknown_is_refused_and_not_paired_as_another(event, monkeypatch):
    await event.begin(EVERY_FORMAT["gauntlet"])
    monkeypatch.delitem(FORMATS, "gauntlet")
    with pytest.raises(Refusal, match="no format “gauntlet”"):
        await event.next()
