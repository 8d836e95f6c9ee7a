"""The `game` option: one report feeds the ladder and that game's table."""

import json

import pytest

from bot import workers
from bot.demo.lines import fields_of
from bot.services.core import costs, limits
from tests.arithmetic import elo_ratings
from tests.club import DAY, Club


async def play(club, game, *results):
    for result in results:
        winner, loser = (f"@{name}" if name in club.members else name for name in result.split(">"))
        await club.again(f'/record {winner} {loser} win game:"{game}"')


async def ratings(club, options):
    return {row["player"]: round(float(row["rating"]), 2) for row in await club.rows(f"/export standings {options}")}


async def statuses(club, options):
    return {row["player"]: row["status"] for row in await club.rows(f"/export standings {options}")}


async def games(club):
    return [row["game"] for row in await club.rows("/export matches") if row["match"]]


async def suggested(club, typed=""):
    return [choice["name"] for choice in await club.members["Ann"].autocomplete(club.channel, "report", "game", typed)]


@pytest.fixture
async def played(club):
    await play(club, "Azul", "Ann>Bob")
    await play(club, "Go", "Bob>Ann", "Bob>Cy")
    await play(club, "Azul", "Cy>Ann")
    await club.play("Di>Ann")
    return club


async def test_one_report_feeds_the_ladder_and_its_games_table(played):
    assert await played.ratings() == elo_ratings("Ann>Bob", "Bob>Ann", "Bob>Cy", "Cy>Ann", "Di>Ann")
    assert await ratings(played, "game:azul") == elo_ratings("Ann>Bob", "Cy>Ann")
    assert await ratings(played, "game:Go") == elo_ratings("Bob>Ann", "Bob>Cy")
    said = (await played("/leaderboard game:go")).shows(
        "main · Go", "1531", "Bob · 2W 0L", "3 players", "matches alone"
    )
    (await played.click("Di", said, "Find me")).refuses("Play Go")
    (await played("/leaderboard game:Azl")).refuses("“Azl”", "Azul")
    (await played("/history Ann")).shows("#1 beat Bob at Azul", "#5 lost to Di ·")
    (await played("/versus Bob Ann")).shows("#2 Bob beat Ann at Go")
    (await played("/match 1")).shows("Ann beat Bob at Azul")
    (await played("/fix log")).shows("Record #2: Bob beat Ann at Go")
    assert [m.get("game") for m in json.loads(await played.download("Cy: /privacy export"))["matches"]] == [
        "Go",
        "Azul",
    ]


async def test_every_way_to_report_takes_the_game_and_a_rematch_keeps_it(club):
    await club("/player add Ivo")
    (await club("Cy: /report-guest Ivo win game:Go")).shows("Cy beat Ivo at Go")
    (await club('/report-group "Ivo, @Cy, @Di, @Ann, @Bob" game:Hearts')).shows("Hearts", "[Hearts table]")
    (await club("Ann: /report @Bob win game:Azul")).shows("Ann beat Bob at Azul")
    result = await club("Bob: Confirm")
    assert (await club.click("Cy", result, "Azul table")).shows("main · Azul", "1516").private
    (await club.click("Bob", result, "Rematch")).shows("next game of Azul")
    (await club("Bob: I won")).shows("Bob beat Ann at Azul")
    await club("Ann: Confirm")
    assert await ratings(club, "game:Azul") == elo_ratings("Ann>Bob", "Bob>Ann")


async def test_a_club_without_games_sees_none(club):
    await club("/ladder board")
    assert (await club("/record @Ann @Bob win")).buttons == ["Working", "Rematch"]
    assert "Best games" not in await club("/profile Ann")
    assert "game" not in fields_of((await club("Ann: Report")).result)
    assert ">Game<" not in (await club.download("/export standings html")).decode()
    (await club("/leaderboard game:Azul")).refuses("No match here names its game")


async def test_spellings_are_one_game_and_an_organiser_chooses_how_it_is_spelt(club):
    await play(club, "cafe  del sol", "Ann>Bob")
    await play(club, "CAFÉ DelSol!", "Cy>Di")
    await play(club, "1.5", "Ann>Cy")
    await play(club, "15", "Ann>Di")
    assert await games(club) == ["cafe del sol", "cafe del sol", "1.5", "15"]
    (await club.apply('/fix edit 2 game:"Café del Sol"')).shows("Spell the game cafe del sol as Café del Sol")
    assert await suggested(club, "FEDEL") == ["Café del Sol"]
    (await club('/fix edit 1 game:"Café del Sol"')).refuses("changes nothing")


async def test_only_games_that_stand_are_suggested_and_only_on_their_server(club):
    await club("Ann: /report @Bob win game:AZUL")
    assert await suggested(club) == ["AZUL"]
    await club("Ann: Cancel")
    assert await suggested(club) == []
    await play(club, "Azul", "Ann>Bob")
    await club.env.advance_time(60)
    await play(club, "Go", "Ann>Bob")
    assert await suggested(club) == ["Go", "Azul"]
    other = await Club.found(club.env, club.users)
    await other.play("Ann>Bob")
    assert await suggested(other) == []
    (await other.click_id("Ann", f"game-table:0:{club.newest_id('titles')}")).refuses("out of date")


async def test_a_bad_name_or_one_game_too_many_saves_nothing(club, monkeypatch):
    monkeypatch.setattr(limits, "MOST_TITLES", 1)
    (await club("Ann: /report @Bob win game:<@1>")).refuses("A mention is not the name of a game")
    await play(club, "**Azul** @everyone", "Ann>Bob")
    assert r"\*\*Azul" in (await club("/history Ann")).message.embeds[0].description
    (await club("Ann: /report @Cy win game:Go")).refuses("at most 1 different games")
    assert club.sql("SELECT (SELECT count(*) FROM titles), count(*) FROM matches") == [(1, 1)]
    await club.apply("/fix void 1")
    (await club("Ann: /report @Cy win game:Go")).shows("at Go")


async def test_a_games_table_follows_every_correction(played):
    (await played.apply("/fix edit 2 game:Azul")).shows("at Go → Bob beat Ann at Azul", "leaves the table of Go")
    await played.apply("/fix edit 4 result:loss")
    assert await ratings(played, "game:Azul") == elo_ratings("Ann>Bob", "Bob>Ann", "Ann>Cy")
    await played.apply("/fix void 1")
    await played.apply("/fix edit 4 game:none")
    assert await ratings(played, "game:Azul") == elo_ratings("Bob>Ann")
    await played.apply("/fix restore 1")
    await played.apply("/fix edit 2 when:2025-12-01")
    assert await ratings(played, "game:Azul") == elo_ratings("Bob>Ann", "Ann>Bob")
    await played.apply("/fix void 3")
    (await played("/leaderboard game:Go")).shows("No confirmed match of that game")


async def test_a_games_table_follows_links_and_who_may_be_ranked(club):
    await club("/player add Ivo")
    await play(club, "Azul", "Ivo>Bob", "Ann>Cy", "Di>Cy")
    await club.apply("/player link Ivo @Ann")
    assert await ratings(club, "game:Azul") == elo_ratings("Ann>Bob", "Ann>Cy", "Di>Cy")
    await club.apply("/player link Ivo undo:true")
    assert await ratings(club, "game:Azul") == elo_ratings("Ivo>Bob", "Ann>Cy", "Di>Cy")
    await club('/player tag "Cy, Di" Juniors')
    (await club("/leaderboard tag:Juniors game:Azul")).shows("Azul · Juniors", "2 players")
    for line in ("/player retire Bob", "/player add Ivo visitor:true"):
        if "Apply" in (await club(line)).buttons:
            await club("Apply")
    await club(f"Ann: {(await club('Ann: /privacy forget')).buttons[0]}")
    found = await statuses(club, "game:Azul")
    assert found == await statuses(club, "")
    assert (found["Bob"], found["Ivo"], found["Cy"], "Ann" in found) == ("retired", "visitor", "ranked", False)


async def test_rules_and_seasons_apply_to_a_game_but_set_ratings_do_not(club):
    await club("/player add @Ann 1900")
    await play(club, "Azul", "Ann>Bob")
    await play(club, "Go", "Cy>Bob")
    await club.env.advance_time(60)
    await club.apply("/fix rating Bob 1200")
    await club.apply("/season end Spring half")
    await club("/ladder settings k:10")
    await club.env.advance_time(60)
    await play(club, "Azul", "Bob>Ann")
    assert await ratings(club, "season:Spring game:Azul") == elo_ratings("Ann>Bob")
    assert await ratings(club, "game:Azul") == elo_ratings("Bob>Ann", k=10, start={"Ann": 1508, "Bob": 1492})
    (await club("/leaderboard game:Azul")).shows("Ann · 0W 1L", "this season's")
    (await club("/leaderboard season:Spring game:Go")).shows("final table of Spring · Go", "Cy · 1W 0L", "2 players")
    assert [row["match"] for row in await club.rows("/export matches season:Spring game:Azul")] == ["1"]


async def test_a_rank_at_a_game_is_earned_and_kept_by_its_own_matches(club):
    await play(club, "Azul", "Ann>Bob", "Ann>Bob", "Ann>Cy")
    await play(club, "Go", "Bob>Cy", "Bob>Di")
    await club("/ladder settings qualify_games:2 qualify_opponents:2")
    assert await statuses(club, "game:Azul") == {"Ann": "ranked", "Bob": "qualifying", "Cy": "qualifying"}
    assert (await statuses(club, ""))["Bob"] == "ranked"
    (await club("/profile Bob game:Azul")).shows("not yet ranked", "1 opponent not yet met")
    await club.env.advance_time(100 * DAY)
    await play(club, "Go", "Cy>Di")
    assert (await statuses(club, "game:Azul"))["Ann"] == "ranked"
    assert (await statuses(club, "game:Go"))["Bob"] == "inactive"


@pytest.mark.parametrize("system", ["elo", "openskill"])
async def test_a_games_matches_rebuild_its_table_on_another_ladder(club, system):
    await club(f"/ladder create cards {system}")
    await club(f"/ladder create copy {system}")
    rows = ["Ann > Bob = Cy > Di,Skat", "Cy > Ann,Go", "Ann + Di > Bob + Cy,Skat", "Di > Ann,Skat"]
    await club.load("\n".join(["places,game", *rows]), ladder="cards")
    await club.load(await club.download("/export matches ladder:cards game:Skat"), ladder="copy")
    table = await club.rows("/export standings ladder:cards game:Skat")
    assert (
        table == await club.rows("/export standings ladder:copy") != await club.rows("/export standings ladder:cards")
    )
    (await club("/leaderboard game:Skat")).shows("No confirmed match of that game")


async def test_paging_and_documents_keep_the_game(club):
    rows = [f"W{n},L{n},{'Go' if n % 2 else 'Azul'}" for n in range(20)]
    await club.load("\n".join(["winner,loser,game", *rows]))
    await club("/leaderboard game:Go")
    assert "L18" not in (await club("Next")).shows("main · Go", "L19", "page 2 of 2")
    for what in ("standings", "matches"):
        page = (await club.download(f"/export {what} html game:Go")).decode()
        assert "L19" in page
        assert "L18" not in page
    assert (await club.download("/export matches pgn game:Go")).count(b"[White ") == 10
    assert (await club("/export standings png game:Go")).message.attachments[0].filename == "main-Go-standings.png"
    (await club("/export event-table game:Go")).refuses("not with an event")


async def test_a_profile_has_best_games_or_the_figures_of_one(played):
    await play(played, "Hex", "Ann>Di")
    await play(played, "Uno", "Di>Ann", "Di>Ann")
    azul = round(elo_ratings("Ann>Bob", "Cy>Ann")["Ann"])
    (await played("/profile Ann")).shows(f"Best games: Hex 1516 · Azul {azul} · Go 1484\n")
    own = (await played("/profile Ann game:azul")).shows("at Azul", f"{azul} · rank 2", "1W 1L in 2 games", "#1")
    assert "Best games" not in own
    (await played("/profile Di game:Go")).refuses("Di has no confirmed match of Go")


async def test_a_long_replay_of_a_game_is_given_to_a_worker(played, monkeypatch):
    given, run = [], workers.run
    monkeypatch.setattr(costs, "REPLAYED_MATCH", 0.06)
    monkeypatch.setattr(workers, "run", lambda *job: given.append(job) or run(*job))
    (await played("/leaderboard game:Go")).shows("1531")
    assert len(given) == 1


async def test_different_games_are_never_the_same_game_but_one_with_none_may_be(club):
    await club("Ann: /report @Bob win game:Azul")
    (await club("Bob: /report @Ann loss game:Go")).shows("Match #2 waits")
    asked = (await club("Bob: /report @Ann loss game:azul")).shows("Is this the same game?", "#1")
    assert "#2" not in asked
    (await club("Bob: /report @Ann loss")).shows("Is this the same game?", "#1", "#2")
    (await club("Bob: Same as #1")).shows("#1 counts: Ann beat Bob at Azul")


@pytest.mark.parametrize(
    ("first", "second", "last"),
    [
        ("Ann: /report @Bob win", "Bob: /report @Ann loss", None),
        ("Ann: /report @Bob win", "Ann: /report @Bob win", "Bob: Confirm"),
        ("Ann: /report @Bob loss", "Bob: /report @Ann loss", "Ann: Accept"),
        ("Ann: /report @Bob win", "Olga: /record @Ann @Bob win", None),
        ("Olga: /record @Ann @Bob win", "Bob: /report @Ann loss", None),
        ("Olga: /record @Ann @Bob loss", "Olga: /record @Ann @Bob win", "Olga: Apply"),
    ],
)
async def test_a_second_report_gives_the_match_its_game(club, first, second, last):
    await club(first)
    await club(f"{second} game:Azul")
    await club(f"{second.partition(':')[0]}: Same game")
    if last:
        await club(last)
    assert await ratings(club, "game:Azul") == await club.ratings() == elo_ratings("Ann>Bob")


async def test_an_events_game_keeps_its_game_when_its_result_is_corrected(club):
    await club("/event create Cup round-robin")
    await club('/event add "@Ann, @Bob"')
    await club.apply("/event next")
    await club("Ann: /report @Bob win game:Azul")
    await club("Ann: Event game")
    await club("Bob: Confirm")
    await club.apply("/event result Bob Ann win")
    assert await ratings(club, "game:Azul") == elo_ratings("Bob>Ann")


async def test_the_log_says_who_named_the_game_of_a_counted_match(club):
    await club.play("Ann>Bob")
    await club("Ann: /report @Bob win game:Azul")
    await club("Ann: Same game")
    (await club("/match 1")).shows("Name the game of #1: Azul\nAnn")


async def test_a_dispute_about_the_game_is_settled_by_reporting_the_right_one(club):
    await club("Ann: /report @Bob win game:Azul")
    (await club("Bob: Dispute")).shows("If you played another game")
    await club("Bob: /report @Ann loss game:Go")
    (await club("Bob: Same game")).shows("Bob lost to Ann at Go")
    (await club("Ann: /pending")).shows("it was not played")
    await club("Ann: Confirm #2")
    assert await games(club) == ["Go"]


@pytest.mark.parametrize(("kind", "has_field"), [("board games", True), ("chess", True), ("racket", False)])
async def test_the_report_form_asks_for_the_game_where_it_fits(club, kind, has_field):
    await play(club, "Azul", "Cy>Di")
    club.sql("UPDATE servers SET kind = ?", kind)
    await club("/ladder board")
    assert ("game" in fields_of((await club("Ann: Report")).result)) == has_field
    if has_field:
        (await club("Form: opponents:@Bob result:win game:azul")).shows("Ann beat Bob at Azul")


async def test_a_confirm_from_before_the_game_was_named_confirms_nothing(club):
    report = await club("Ann: /report @Bob win")
    confirm = report.message.components[0].children[0].custom_id
    await club("Ann: /report @Bob win game:Go")
    await club("Ann: Same game")
    (await club.click_id("Bob", confirm)).refuses("now says: Ann beat Bob at Go")
