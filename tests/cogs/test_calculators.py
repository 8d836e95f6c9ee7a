import pytest


@pytest.mark.parametrize(
    ("line", "figures"),
    [
        (
            "/elo 1500 1600 win k:32",
            ["= 100", "0.3599", "36.0%", "+20.5 · 1500 → 1520", "1500 + 20.48", "1600 → 1580", "intermediate club"],
        ),
        (
            "/elo 1800 2005 win k:20",
            ["0.2350", "+15.3 · 1800 → 1815", "Draw: +5.3 · 1800 → 1805", "Loss: -4.7 · 1800 → 1795"],
        ),
        ("/elo 1400 1450 win k:40", ["0.4285", "+22.9 · 1400 → 1423"]),
        ("/elo 1500 2100 win k:32 cap:true", ["the gap counts as 400", "+29.1"]),
        ("/elo 1500 1500 draw", ["+0.0", "K 32 (assumed)"]),
        (
            '/calc event 1400 "1450 win, 1520 draw, 1380 loss" k:40',
            ["Expected 1.29 against 1.5", "+8.4 · 1400 → 1408", "1520 draw", "Performance: 1450"],
        ),
        ('/calc fide 1800 "2005 win" k:20', ["0.24", "+15.2 · 1800 → 1815", "FIDE's tables"]),
        ('/calc fide 1800 "2005 win" birth_year:2010', ["40 (18 or under", "Assumed: 30 games or more"]),
        ('/calc fide 2700 "2000 win" time_control:blitz', ["not rated", "+0.0"]),
        ("/calc k 1800 games_played:12", ["K = 40", "fewer than 30", "K 10: +5.0", "K 20: +10.0", "K 40: +20.0"]),
        ('/calc performance "+1500 =1500"', ["1693", "75%", "193"]),
        ('/calc first-rating "=1902 =1877 +1884 -2012 +1832"', ["1922"]),
        ("/calc odds 1500 1600", ["36.0% to 64.0%", "Win: +20.5", "Win: +11.5 · 1600 → 1612"]),
        ("/calc level 2250", ["2200+ Candidate Master ←", "not titles earned"]),
        ('/calc uschess 1300 "+1250 +1400 +1500 =1550" 45', ["1300 → 1469", "An estimate"]),
        ('/calc glicko 1500 200 "1400/30 win, 1550/100 loss, 1700/300 loss"', ["1464 · RD 151.4"]),
        (
            '/calc glicko2 1500 200 "1400/30 win, 1550/100 loss, 1700/300 loss"',
            ["1464.05", "151.52", "Assumed: volatility 0.06, tau 0.5"],
        ),
        ('/calc table-tennis 1500 "1600 win, 1600 loss"', ["+20 · upset", "-4 · favourite won", "1516", "An estimate"]),
        ("/calc football 1800 1800 2-1", ["+5.1", "84%", "Assumed: a neutral venue"]),
    ],
)
async def test_worked_figures(club, line, figures):
    assert not (await club(line)).shows(*figures).private


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/elo 15000 1600 win", "from 0 to 4000"),
        ("/elo 1500 1600 win k:0", "K must be"),
        ('/calc event 1500 "1450 wim"', "“1450 wim”"),
        ('/calc glicko 1500 200 "1400 win"', "1400/30 win"),
        ('/calc table-tennis 1500 "1400 draw"', "no draws"),
        ("/calc football 1800 1800 two-one", "like 2-1"),
        ("/calc k 1800 birth_year:2999", "birth year"),
    ],
)
async def test_bad_numbers_are_refused_privately(club, line, cause):
    (await club(line)).refuses(cause)


async def test_a_hundred_games_fit_whole(club):
    for name, extra in (("event", {}), ("fide", {}), ("uschess", {"games_played": 50}), ("glicko2", {"rd": 200})):
        games = f"3999.55{'/349.55' * ('rd' in extra)} draw, " * 100
        said = await club.slash("Ann", f"calc {name}", rating=1500, games=games, **extra)
        assert said.text.count(" draw · ") == 100


async def test_calculators_work_in_direct_messages_and_store_nothing(club):
    user = club.users["Ann"]
    assert {name.split()[0] for name in user.available_commands()} == {"elo", "calc", "help"}
    assert "+20.5" in (await user.slash("elo", rating=1500, opponent=1600, result="win")).response.embeds[0].description
    assert "Add me" in (await user.slash("help")).response.embeds[0].fields[0].value
    assert (await club("/calc level 1500 private:true")).private
    assert club.sql("SELECT * FROM servers") == []


async def test_help_is_by_role_and_has_topics(club):
    assert "/fix" in (await club("/help")).shows("/report")
    assert "/fix" not in (await club("Ann: /help")).shows("/report")
    for choice in club.env.bot.tree.get_command("help").parameters[0].choices:
        assert len((await club.slash("Ann", "help", topic=choice.value)).text) > 150
