"""A Keizer: a real event's published tables, a made-up season against plain arithmetic, and its limits."""

import math
import random
from fractions import Fraction

import pytest

from tests.club import DAY

# volewijckers/volewijckers.github.io publishes this event, which was run on Sevilla. Its players are lettered by seed.
REAL_ROUNDS = ["B>C E>D I=J A>K", "B=A F>E D>C G=H", "E=B F>A G>D H>C K=L", "C=G H>I"]
AFTER_ONE = "B197 E193 A190 I137.5 J137 C98 D97 F95 G94 H93 K90 L89"
AFTER_FOUR = "B351.5 F328.3 H325 G282 E274.2 A269.8 D214.3 L195.5 K166.3 I139 J138.5 C137"


async def add_guests(club, names):
    await club("Add guests")
    await club("New guests or members")
    if "Apply" in (await club(f'Form: guests:"{", ".join(names)}"')).buttons:  # Their names are alike.
        await club("Apply")


async def scores(club):
    return [(row["player"], float(row["points"])) for row in await club.rows("/export event-table")]


async def play_real_round(club, games):
    for game in games.split():
        await club(f"/event pair {game[0]} {game[2]}")
    await club.apply("/event next")
    for game in games.split():
        await club.again(f"/event result {game[0]} {game[2]} {'win' if game[1] == '>' else 'draw'}")
    return " ".join(f"{name}{round(score, 1):g}" for name, score in await scores(club))


async def test_a_real_events_published_tables(club):
    await club("/event create Season keizer top_value:100")
    await add_guests(club, "ABCDEFGHIJKL")
    assert await play_real_round(club, REAL_ROUNDS[0]) == AFTER_ONE
    for games in REAL_ROUNDS[1:3]:
        await play_real_round(club, games)
    await club("/event here B")
    await club("/event away L duty:true")
    await club('/event away "A, D, E, F, K"')
    assert await play_real_round(club, REAL_ROUNDS[3]) == AFTER_FOUR
    assert "Club duty: L" in club.public_text()
    assert "Announced absence: A, D, E, F and K" in club.public_text()

    (await club("/event show")).shows("351.5 B", "score · own value")
    lines = (
        (await club("B")).shows("B: rank 1, on 351.5", "before round 4) · ", "4 bye · ⅔ of", "drew with A · ½ of").text
    )
    figures = [float(line.split()[-1]) for line in lines.splitlines() if " · " in line]
    assert (len(figures), sum(figures)) == (5, pytest.approx(351.5, abs=0.1))

    table, trf = await club.rows("/export event-table"), await club.download("/export event-table trf")
    elsewhere = await type(club).found(club.env)
    await elsewhere.load(trf, name="season.trf")
    assert await elsewhere.rows("/export event-table") == table


def by_hand(weeks):
    """Returns the table after these weeks. Each has who had entered by then, and what each of them did."""
    order = []
    for number, (entered, _) in enumerate(weeks, 1):
        order += [name for name in entered if name not in order]
        top = math.ceil(Fraction(3, 2) * (len(order) - 1))
        value, score = {name: top - place for place, name in enumerate(order)}, {}
        for name in order:
            did = [week[name] for _, week in weeks[:number] if name in week]
            own = 1 + Fraction(2, 3) * (did.count("bye") + did.count("duty")) + Fraction(min(5, did.count("away")), 3)
            score[name] = own * value[name] + sum(game[0] * value[game[1]] for game in did if isinstance(game, tuple))
        order.sort(key=lambda name: -score[name])
    return [(name, pytest.approx(float(score[name]), abs=1e-3)) for name in order]


async def test_a_made_up_season_of_thirty_weeks_equals_plain_arithmetic(club):
    dice, weeks = random.Random(30), []
    entered, left = ["Abe", "Bea", "Cal", "Dot", "Eli", "Flo", "Gil", "Hal", "Ida", "Jo", "Kai"], set()
    await club("/event create Season keizer")
    await add_guests(club, entered)
    for number in range(1, 31):
        if late := {4: "Lou", 11: "Max", 19: "Ned"}.get(number):
            await club(f"/player add {late}")
            await club(f"/event add {late}")
            entered.append(late)
        if number == 15:
            await club("/event remove Cal")
            left.add("Cal")
        here = dice.sample([name for name in entered if name not in left], len(entered) - len(left))
        week = {here.pop(): kind for kind in ["away"] * dice.randint(1, 3) + ["duty"] * dice.randint(0, 1)}
        del here[: dice.randint(0, 2)]  # These stay away without a word.
        for name, kind in week.items():
            await club(f"/event away {name} duty:{kind == 'duty'}")
        await club(f'/event here "{", ".join(here)}"')
        await club.apply("/event next")
        boards = await club.rows(f"/export event-pairings round:{number}")
        for white, black in ((board["player1"], board["player2"]) for board in boards if board["player2"]):
            result, share = dice.choice([("win", 1), ("draw", Fraction(1, 2)), ("loss", 0)])
            await club.again(f"/event result {white} {black} {result} round:{number}")
            week |= {white: (share, black), black: (1 - share, white)}
        (odd,) = [board["player1"] for board in boards if board["result"] == "bye"] or [None]
        week |= {odd: "bye"} if odd else {}
        assert {name for name, did in week.items() if did not in ("away", "duty")} == set(here)
        weeks.append((entered.copy(), week))
        if number == 22:  # A game of week 2 turns out to have gone the other way.
            second = weeks[1][1]
            winner, (_, loser) = next((n, did) for n, did in second.items() if isinstance(did, tuple) and did[0] == 1)
            await club.apply(f"/event result {loser} {winner} win round:2")
            second |= {loser: (1, winner), winner: (0, loser)}
        if number in (1, 4, 15, 22, 30):
            assert await scores(club) == by_hand(weeks), number
    assert max(sum(week.get(name) == "away" for _, week in weeks) for name in entered) > 5
    (await club("/event show")).shows("Cal (left)")
    (await club.apply("/event end")).shows(f"🥇 {by_hand(weeks)[0][0]}")
    assert await scores(club) == by_hand(weeks)


async def test_a_week_takes_no_typed_command_with_sixty_names(club):
    members = [f"Member {n:02}" for n in range(30)]
    for line in ("/help", "Organise", "New event", "Form: format:Keizer name:Season"):
        await club(line)
    await add_guests(club, [f"Guest {n:02}" for n in range(30)])
    for name in members:
        club.join(name)
        await club(f"{name}: Join")
    for number in (1, 2):
        picker = await club("Who is here")
        assert [len(menu.options) for menu in picker.menus] == [25, 25, 10]
        assert not any(option.default for menu in picker.menus for option in menu.options)
        await club("Guest 00; Guest 01; Guest 02")
        await club("Guest 29; Member 00")
        await club("Member 28: I'm here")  # The picker that is open does not show this yet.
        (await club("Member 29")).shows("7 here")
        (await club(f"Pair round {number}")).shows("3 games", "Bye", "Not here")
        await club("Apply")
        page = await club("Enter results")
        for label in [label for label in page.buttons if label.endswith(" won")][::2]:
            page = await club(label)
        page.shows("Every game has its result")
        await club.env.advance_time(7 * DAY)
    assert len(await scores(club)) == 60


async def test_someone_who_joins_or_leaves_between_rounds_changes_no_score(club):
    await club("/event create Season keizer")
    await club('/event add "@Ann, @Bob, @Cy"')
    await club('/event here "Bob, Cy"')
    await club.apply("/event next")
    await club("/event result Bob Cy win")
    assert await scores(club) == [("Ann", 3), ("Bob", 2 + 1), ("Cy", 1)]
    await club("Ann: Leave")
    await club("Di: Join")
    assert await scores(club) == [("Ann", 3), ("Bob", 3), ("Cy", 1), ("Di", 1)]
    (await club.apply("/event end")).shows("🥇 Bob · 3\n🥈 Cy · 1\n")


async def test_the_top_value_is_changed_from_the_card_after_a_preview(club):
    await club("/event create Season keizer")
    await club('/event here "@Ann, @Bob, @Cy, @Di"')
    await club.apply("/event next")
    await club("/event result Ann Bob win")
    await club("Options")
    (await club("Form: top_value:lots")).refuses("“lots” is not a whole number")
    await club("Options")
    (await club("Form: top_value:3")).shows("The last 2 places are all worth 1")
    await club("Options")
    (await club("Form: top_value:50")).shows("Every round is priced again", "1. Ann, 99")
    await club("Apply")
    assert (await scores(club))[0] == ("Ann", 99)
    await club("/event end")
    await club("End without them")
    await club("Apply")
    await club('/event create Next keizer like:"Season"')
    assert club.sql("SELECT top_value, check_in FROM events") == [(50, 1), (50, 1)]


async def test_an_absence_is_put_right_afterwards_with_a_bye(club):
    await club("/event create Season keizer top_value:30")
    await club('/event add "@Ann, @Bob, @Cy"')
    await club('/event here "Bob, Cy"')
    await club.apply("/event next")
    (await club("/event bye Ann 2 round:1")).refuses("0 for absent, 0.5 for announced absence and 1 for club duty")
    for points, score in ((0.5, 40), (1, 50), (0, 30)):
        await club.apply(f"/event bye Ann {points} round:1")
        assert ("Ann", score) in await scores(club)


async def test_linking_and_erasing_keep_a_players_season(club):
    await club("/event create Season keizer top_value:30")
    await add_guests(club, ["Di Novak", "Ivo"])
    await club('/event here "Di Novak, Ivo"')
    await club.apply("/event next")
    await club('/event result "Di Novak" Ivo win')
    await club("Di: I'm here")
    await club.apply('/player link "Di Novak" @Di')
    assert await scores(club) == [("Di", 59), ("Ivo", 29)]
    (await club("Who is here")).shows("1 here")
    await club.apply('/player link "Di Novak" undo:true')
    assert await scores(club) == [("Di Novak", 59), ("Ivo", 29), ("Di", 28)]
    await club("/player forget Ivo")
    await club("Apply")
    assert await scores(club) == [("Di Novak", 59), ("Former player", 29), ("Di", 28)]
    await club.apply("/fix void 1")
    assert await scores(club) == [("Di Novak", 30), ("Former player", 29), ("Di", 28)]


@pytest.mark.parametrize("is_removed", [False, True])
async def test_a_link_keeps_the_guests_seed_and_games_in_place_of_the_members_absence(club, is_removed):
    await club("/event create Season keizer top_value:30")
    await add_guests(club, ["Novak", "Ivo"])
    await club("Di: Join")
    await club("Di: Can't come")
    await club('/event here "Novak, Ivo"')
    await club.apply("/event next")
    await club("/event result Novak Ivo win")
    if is_removed:
        await club("/event remove Novak")
    before = [("Novak", 30 + 29), ("Di", pytest.approx(28 * 4 / 3, abs=1e-3)), ("Ivo", 29)]
    assert await scores(club) == before
    await club.apply("/player link Novak @Di")
    assert await scores(club) == [("Di", 30 + 29), ("Ivo", 29)]
    await club.apply("/player link Novak undo:true")
    assert await scores(club) == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("keizer rounds:65", "from 1 to 64"),
        ("keizer top_value:0", "top value must be"),
        ("keizer check_in:false", "always on"),
        ("keizer points:3/1/0", "takes no points"),
        ("keizer reach:2", "Only the format challenge has a reach"),
        ("swiss top_value:50", "Only the format keizer has a top_value"),
        ("challenge reach:0", "reach must be"),
        ("challenge rounds:3", "no rounds"),
    ],
)
@pytest.mark.untranslated("challenge", "keizer", "reach")
async def test_an_option_that_does_not_fit_is_refused_and_saves_nothing(club, options, cause):
    (await club(f"/event create Season {options} series:Tour")).refuses(cause)
    assert club.sql("SELECT 1 FROM events UNION ALL SELECT 1 FROM series") == []


async def test_it_holds_two_hundred_entrants_and_sixty_four_rounds(club):
    names = [f"G{number}" for number in range(201)]
    await club.load("name,rating\n" + "\n".join(f"{name},1500" for name in names))
    await club("/event create Season keizer")
    (await club(f'/event add "{", ".join(names)}"')).refuses("at most 200 entrants")
    assert club.sql("SELECT count(*) FROM entrants") == [(0,)]
    await club(f'/event add "{", ".join(names[:200])}"')
    (await club("Ann: I'm here")).refuses("at most 200 entrants")
    (await club("Who is here")).shows("page 1 of 3")
    club.sql("UPDATE events SET posted = 64")
    (await club("/event next")).refuses("64 rounds, which is the most")
    (await club("/event here G1")).refuses("has had its last round")
