"""Scenes in which members look things up, report games and find them."""

import re
import time

from benchmarks.sweep.clubs import TAGS
from benchmarks.sweep.driver import BOSS, Club
from bot.demo.lichess import made_up_game
from tests.standin import Member

PICTURE = b"GIF89a" + bytes(200_000)


def number_shown(club: Club) -> int:
    return int(re.findall(r"#([0-9]+)", str([club.last.body, *club.last.later]))[0])


def numbered(club: Club) -> str:
    """Returns the names on the open form of a table, each with a place."""
    return "\n".join(f"{line} {place}" for place, line in enumerate(club.field("numbers")["value"].splitlines(), 1))


async def report(club: Club, member: Member, opponent: Member, **options: object) -> int:
    await club.type(member, "report", opponent=opponent, result="win", **options)
    await club.answer_questions(member)
    return number_shown(club)


async def calculators(club: Club) -> None:
    (ann,), rating = club.regulars(1), float(club.dice.randrange(1400, 2200))
    games = ", ".join(f"{club.dice.randrange(1400, 2200)} {club.dice.choice('wdl')}" for _ in range(11))
    await club.type(ann, "elo", rating=rating, opponent=1600.0, result="win")
    for name in ("event", "fide", "table-tennis"):
        await club.type(ann, f"calc {name}", rating=rating, games=games.replace(" d", " w"))
    for name in ("k", "level"):
        await club.type(ann, f"calc {name}", rating=rating)
    for name in ("performance", "first-rating"):
        await club.type(ann, f"calc {name}", games=games)
    for name in ("glicko", "glicko2"):
        await club.type(ann, f"calc {name}", rating=rating, rd=80.0, games=re.sub(r"([0-9]+)", r"\1/60", games))
    await club.type(ann, "calc odds", rating=rating, opponent=1600.0)
    await club.type(ann, "calc uschess", rating=rating, games=games, games_played=40)
    await club.type(ann, "calc football", rating=rating, opponent=1600.0, score="3-1")
    await club.type(ann, "help")
    await club.press(ann, "help", choose=[1])


async def tables(club: Club) -> None:
    (ann,), size = club.regulars(1), club.size
    for case, options in {
        "": {},
        "last page": {"page": size.players},
        "a season": {"season": "Season 9"},
        "a tag": {"tag": TAGS[0]},
        "the most played game": {"game": size.game_names[0]},
        "any game": {"game": club.dice.choice(size.game_names)},
    }.items():
        await club.type(ann, "leaderboard", case, **options)
        if club.offers("leaderboard"):
            await club.press(ann, "leaderboard", case)
        if case != "any game":  # The member may never have played that one.
            await club.press(ann, "find-me", case)
    await club.type(ann, "leaderboard", "refused: an unknown game", game=club.new_name())
    await club.type(ann, "ladder list")
    await club.type(ann, "season list")
    await club.press(ann, "seasons")
    await club.type(ann, "event list")
    await club.press(ann, "events")
    await club.type(ann, "event show", "an old event", event=f"Night {club.dice.randrange(1, size.past_events)}")
    await club.type(ann, "series show", series="Tour 1")
    await club.press(ann, "series")
    await club.press(ann, "explain-series")


async def histories(club: Club) -> None:
    ann, bob = club.regulars(2)
    await club.type(ann, "profile")
    await club.type(ann, "profile", "one game", game=club.size.game_names[0])
    await club.type(ann, "profile", "refused: a mistyped name", player=club.name(bob)[:-1] + "qq")
    await club.member_menu(ann, "Profile", bob)
    await club.type(ann, "versus", opponent=club.name(bob))
    await club.type(ann, "history", player=club.name(bob))
    await club.press(ann, "history")
    await club.type(ann, "match", id=club.dice.randrange(1, club.size.matches))
    await club.type(ann, "privacy export")


async def the_board(club: Club) -> None:
    ann, bob, cy = club.regulars(3)
    await club.type(ann, "help")
    await club.press(ann, "me")
    await club.press(ann, "open-report")
    await club.submit(ann, opponents=bob, result="win", score="3-1", game=club.size.game_names[0])
    await club.answer_questions(ann)
    await club.press(bob, "open-pending")
    await club.press(bob, "confirm", "from /pending")
    await club.member_menu(ann, "Report a game", cy)
    await club.submit(ann, result="loss")
    await club.answer_questions(ann)
    await club.press(ann, "cancel")
    await club.press(ann, "open-report")
    await club.submit(ann, "a new guest", guests=club.new_name(), result="win")
    await club.press(BOSS, "confirm", "a new guest")
    await club.press(ann, "open-report")
    await club.submit(ann, "a table", opponents=[bob, cy], result="win")
    await club.press(ann, "ask-table")
    await club.submit(ann, numbers=numbered(club), meaning="places")
    await club.answer_questions(ann)
    await club.press(ann, "cancel")
    await club.type(ann, "report-guest", "a mistyped name", guest=club.size.guests[0][:-1] + "q", result="win")
    await club.press(ann, "say-name")
    await club.answer_questions(ann)
    await club.press(ann, "cancel")


async def results(club: Club) -> None:
    ann, bob, cy, di = club.regulars(4)
    await report(club, ann, bob, game=club.size.game_names[0])
    await club.press(bob, "confirm")
    await club.press(bob, "my-working")
    await club.press(bob, "game-table")
    await club.press(bob, "rematch")
    await club.press(bob, "report-rematch")
    await club.type(ann, "report", "a repeat", opponent=bob, result="loss")
    await club.press(ann, "same-game")
    await report(club, cy, di, when="6 days ago")
    await club.press(di, "confirm", "six days late")
    await club.type(cy, "report-guest", guest=club.dice.choice(club.size.guests), result="win", score="11-7 9-11 11-5")
    await club.answer_questions(cy)
    await club.press(cy, "cancel")
    await club.type(di, "report-group", places=f"<@{ann}> 1, {club.name(bob)} 2, <@{cy}> 3, <@{di}> 4")
    await club.press(di, "read-numbers")
    await club.answer_questions(di)
    for member in (ann, bob, cy):
        await club.press(member, "confirm", "one of four")


async def questions(club: Club) -> None:
    ann, bob = club.newcomer(), club.newcomer()
    for _ in range(4):
        await report(club, ann, bob)
        await club.press(bob, "confirm")
    await club.type(ann, "report", "a repeat", opponent=bob, result="win")
    await club.press(ann, "earlier-games")
    await club.change("ladder settings", ladder="rapid", advantage=20.0 + next(club.numbers) / 100)
    await report(club, ann, club.newcomer(), ladder="rapid")
    await club.press(ann, "cancel")
    await club.type(ann, "challenge", opponent=(cy := club.newcomer()), ladder="rapid")
    await club.press(cy, "accept")
    await club.press(cy, "played")
    await club.press(cy, "say-side")


async def disputes(club: Club) -> None:
    async def disputed(**options: object) -> tuple[Member, Member]:
        ann, bob = club.regulars(2)
        await report(club, ann, bob, **options)
        await club.press(bob, "dispute")
        return ann, bob

    ann, bob = await disputed(proof=PICTURE)
    await club.press(bob, "ask-for-proof")
    await club.submit(bob, proof=PICTURE)
    await club.press(bob, "withdraw-dispute")
    ann, bob = await disputed()
    await club.press(bob, "say-result")
    await club.type(ann, "pending")
    await club.press(ann, "accept-correction")
    ann, bob = await disputed()
    await club.press(bob, "ask-score")
    await club.submit(bob, score="3-2")
    await club.type(ann, "pending")
    await club.press(ann, "reject-correction")
    await club.type(BOSS, "pending")
    await club.press(BOSS, "take-correction")
    await club.apply()
    for answer, ruling in (("say-unplayed", "uphold"), ("ask-organisers", "change-to")):
        ann, bob = await disputed()
        await club.press(bob, answer)
        await club.type(BOSS, "pending")
        await club.press(BOSS, "change")
        await club.press(BOSS, "pending")
        await club.press(BOSS, "change")
        await club.press(BOSS, ruling)
        await club.apply()


async def challenges(club: Club) -> None:
    ann, bob, cy = club.regulars(3)
    await club.type(ann, "challenge", opponent=bob)
    await club.press(bob, "accept")
    await club.press(bob, "played")
    await club.answer_questions(bob)
    await club.press(ann, "confirm", "a challenge")
    await club.type(ann, "challenge", "whom to play")
    await club.press(ann, "challenge")
    await club.press(ann, "decline")
    await club.type(ann, "help")
    await club.press(ann, "open-challenge")
    await club.press(ann, "challenge-member", choose=[cy])
    await club.press(cy, "decline")


async def teams(club: Club) -> None:
    for count, teams in ((12, 3), (20, 4), (20, 2), (10, 2)):
        playing = club.regulars(count)
        named = ", ".join(map(club.name, playing))
        await club.type(playing[0], "teams", f"{count} players in {teams} teams", players=named, teams=teams)
    await club.press(playing[0], "other-teams")
    await club.press(playing[0], "team-won")
    await club.answer_questions(playing[0])
    await club.press(playing[0], "cancel")
    await club.press(playing[0], "team-won")
    await club.answer_questions(playing[0])
    await club.press(BOSS, "confirm", "teams")
    await club.press(playing[0], "team-won", "a second time")
    await club.press(playing[0], "teams-rematch")


async def queues(club: Club) -> None:
    *playing, substitute, last = club.regulars(12)
    await club.change("queue open", size=10)
    await club.press(last, "queue-join")
    await club.press(last, "queue-leave")
    for member in playing:
        await club.press(member, "queue-join")
    await club.press(BOSS, "queue-manage")
    await club.press(BOSS, "queue-ask-replace")
    await club.submit(BOSS, substitute=last)
    await club.apply()
    for member in (*playing[1:], last):
        await club.press(member, "queue-ready", "the last" if member == last else "")
    await club.press(BOSS, "teams-ask-replace")
    await club.submit(BOSS, substitute=substitute)
    await club.apply()
    await club.press(BOSS, "team-won")
    await club.apply()
    await club.press(BOSS, "team-won", "a second time")
    await club.press(last, "queue-again")
    await club.press(BOSS, "queue-manage")
    await club.press(BOSS, "queue-clear")
    await club.apply()
    await club.change("queue close")


async def lichess(club: Club) -> None:
    site, members = club.discord.lichess, [club.newcomer() for _ in range(4)]
    for member in members:
        await club.type(member, "lichess link", username=f"user{member}")
        site.set_bio(f"user{member}", club.last.text)
        await club.press(member, "lichess-check")
    names, now = [f"user{member}" for member in members], int(time.time() * 1000) + 1
    linked, _ = (
        site.add(made_up_game(f"g{club.size.server}{next(club.numbers):06}", *two, now, "white", lastMoveAt=now))
        for two in (names[:2], names[2:])
    )
    await club.type(members[0], "lichess report", "a link", game=linked["id"])
    await club.type(members[0], "help")
    await club.press(members[0], "me", "after one game")
    await club.press(members[0], "lichess-games")
    await club.type(members[2], "lichess report", "recent games")
    await club.press(members[2], "lichess-pick")
    arena = f"a{club.size.server}{next(club.numbers):06}"
    site.tournaments["tournament", arena] = [
        made_up_game(
            f"g{club.size.server}{next(club.numbers):06}", *club.dice.sample(names, 2), now - n * 60_000, "black"
        )
        for n in range(10, 110)
    ]
    await club.change("lichess import", tournament=arena)


async def being_forgotten(club: Club) -> None:
    (ann,), bob = club.regulars(1), club.newcomer()
    await report(club, ann, bob)
    await club.press(bob, "confirm")
    await club.type(bob, "privacy forget")
    await club.press(bob, "erase")


SCENES = (
    calculators,
    tables,
    histories,
    the_board,
    results,
    questions,
    disputes,
    challenges,
    teams,
    queues,
    lichess,
    being_forgotten,
)
