"""However a season's real games are entered, each counts exactly once. real_games.py has the model."""

import ast
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

import bot
from bot.errors import Refusal
from bot.services.core import people
from bot.services.events.loading import load
from bot.services.hosting import verifying
from tests.services.real_games import DAY, Season
from tests.services.real_social_games import SocialSeason

PLAYING = ["play_a_friendly", "play_a_challenge", "play_made_teams", *["play_for_an_event"] * 3]
WAYS_IN = [
    "report", "report", "report", "record", "rematch", "answer_a_challenge", "press_the_teams_card", "press_my_game",
    "event_result", "event_result", "sheet", "event_sheet", "import_file",
]  # fmt: skip
AROUND = ["confirm", "dispute", "void", "undo_import", "forfeit", "undo_round", "next_round", "next_round", "link"]
STEPS = [*PLAYING, *WAYS_IN, *AROUND, *["wait"] * 3]
SEASONS = [
    ("opponent", [("round-robin", 6)], 1),
    ("opponent", [("round-robin", 6), ("night", None)], 2),
    ("automatic", [("double-knockout", None), ("round-robin", None)], 3),
    ("none", [("swiss", 3), ("boxes", 6)], 4),
    ("opponent", [("knockout", None), ("night", None)], 5),
    ("opponent", [("keizer", None), ("challenge", None)], 6),
    ("none", [("challenge", None), ("keizer", None)], 7),
    ("opponent", [("groups", 6), ("knockout", None)], 8),
]
EVENINGS = [
    ("opponent", [("tables", None)], 1),
    ("none", [("americano", None), ("tables", None)], 2),
    ("automatic", [("mexicano", None), ("americano", None)], 3),
]
ONLY_FOR_TWO = {
    "play_a_challenge",
    "play_made_teams",
    "rematch",
    "answer_a_challenge",
    "press_the_teams_card",
    "forfeit",
}


async def play_out(season, steps, kinds=STEPS):
    worked = set()
    for step in season.dice.choices(kinds, k=steps):
        with suppress(Refusal):
            await getattr(season, step)()
            worked.add(step)
        standing = await season.standing()
        assert Counter(match.number for match in standing) == Counter(g.match for g in season.games if g.match), step
        for match in standing:
            is_overdue = match.is_open and season.now - season.touched_at[match.number] > 3 * DAY
            assert not is_overdue or match.number in season.escalated, f"#{match.number} waits for ever"
    return worked


async def assert_each_counts_once(season):
    await season.wait(4 * DAY)
    await season.tidy_up()
    for game in season.games:
        if game.event and (board := await season.board_of(game)) and not board.game:
            await season.event_result(game)
    counted = {match.number: match for match in await season.standing()}
    assert sorted(counted) == sorted(game.match for game in season.games)
    for game in season.games:
        lineup = counted[game.match].lineup
        known = await season.runner().read(people.by_ids, lineup.players)
        true, said = season.outcomes(game, lineup)
        stored = {known[player].name: outcome for player, outcome in zip(lineup.players, said, strict=True)}
        assert (counted[game.match].status, stored) == ("counted", {p.name: outcome for p, outcome in true.items()})
    for event in season.events:
        on_boards = [p.game.number for p in (await season.runner().read(load, event)).pairings if p.game]
        assert len(on_boards) == len(set(on_boards))
        assert all(season.game_of[number].event == event for number in on_boards)
    assert await season.runner().read(verifying.unsound_ladders) == []


@pytest.mark.parametrize(("confirmation", "formats", "seed"), SEASONS)
async def test_each_real_game_counts_exactly_once(database, confirmation, formats, seed):
    season = Season(database, seed)
    await season.begin(confirmation, formats)
    worked = await play_out(season, 400)
    await assert_each_counts_once(season)
    assert len(season.games) > 30
    assert len(set(WAYS_IN) - worked) <= 1
    assert "same game" in season.ways


@pytest.mark.parametrize(("confirmation", "formats", "seed"), SEASONS[1:4])
async def test_each_real_game_counts_exactly_once_in_a_club_on_lichess(database, confirmation, formats, seed):
    season = Season(database, seed)
    await season.begin(confirmation, formats)
    await season.link_accounts()
    assert "report_from_lichess" in await play_out(season, 400, [*STEPS, *["report_from_lichess"] * 5])
    await assert_each_counts_once(season)


@pytest.mark.parametrize(("confirmation", "formats", "seed"), EVENINGS)
async def test_each_real_game_of_four_counts_exactly_once(database, confirmation, formats, seed):
    season = SocialSeason(database, seed)
    await season.begin(confirmation, formats)
    worked = await play_out(season, 400, [step for step in STEPS if step not in ONLY_FOR_TWO])
    await assert_each_counts_once(season)
    assert len(season.games) > 15
    assert len(set(WAYS_IN) - ONLY_FOR_TWO - worked) <= 1
    assert "same game" in season.ways


def test_only_the_gate_stores_a_match_or_clears_a_game():
    callers = set()
    for path in Path(bot.__file__).parent.rglob("*.py"):
        source, name = path.read_text(encoding="utf-8"), path.relative_to(Path(bot.__file__).parent).as_posix()
        called = {ast.unparse(node.func) for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)}
        if {call.rpartition(".")[2] for call in called} & {
            "NewMatch",
            "Cleared",
            "ClearedRows",
        } or "match_entry.add" in called:
            callers.add(name)
        assert "INTO matches" not in source or name == "storage/match_entry.py"
    assert callers == {"services/matches/gate.py"}
