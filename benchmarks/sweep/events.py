"""Scenes that run an event of each format from its card to its podium."""

import re

from benchmarks.sweep.clubs import TAGS
from benchmarks.sweep.driver import BOSS, Club
from benchmarks.sweep.playing import numbered
from bot.pairing.registry import FORMATS
from tests.standin import Member, channel_of

NAMES_A_COMMAND = 200  # A list of players may have 6,000 characters.


async def _open(club: Club, key: str, **options: object) -> list[Member]:
    """Creates an event, and enters all but the first of the members that it returns."""
    count = min(club.size.entrants, FORMATS[key].most_entrants)
    members = list(map(Member, club.size.members))[:count]
    await club.change("event create", name=club.new_name(), format=key, **options)
    for start in range(1, count, NAMES_A_COMMAND):
        names = ", ".join(map(club.name, members[start : start + NAMES_A_COMMAND]))
        await club.change("event here" if key == "keizer" else "event add", players=names)
    await club.press(members[0], "here" if key == "keizer" else "join", key)
    return members


async def _start(club: Club, key: str, **options: object) -> list[Member]:
    members = await _open(club, key, **options)
    await club.change("event next", key)
    return members


async def _play_a_sheet(club: Club, key: str) -> None:
    """Gives a result to each of the open games that one sheet holds."""
    await club.type(BOSS, "sheet", "an event's")
    lines = club.field("games")["value"].splitlines()
    await club.submit(BOSS, key, games="\n".join(f"{line} {club.dice.choice(['2-1', '1-2'])}" for line in lines))
    if club.offers("keep-repeats"):
        await club.press(BOSS, "keep-repeats", "an event's sheet")
    await club.apply()


async def _look(club: Club, key: str, member: Member) -> None:
    await club.type(member, "event show", key)
    await club.press(member, "event-table", key)
    await club.press(member, "explain-rank", key)
    await club.type(member, "event show", f"{key}, a round", round=1)


async def _organise(club: Club, action: str) -> None:
    await club.type(BOSS, "help")
    await club.press(BOSS, "organise")
    await club.press(BOSS, action)


async def _report_own_game(club: Club, key: str, members: list[Member]) -> None:
    """The first of `members` who has no bye reports."""
    for member in members:
        await club.press(member, "my-game", key)
        if club.offers("ask-places") or club.offers("ask-pairing-score"):
            break
    if club.offers("choose-game"):
        await club.press(member, "choose-game", key)
    if club.offers("ask-places"):
        await club.press(member, "ask-places")
        await club.submit(member, numbers=numbered(club), meaning="places")
    elif club.offers("report-pairing") and club.dice.randrange(2):
        await club.press(member, "report-pairing", key)
    else:
        await club.press(member, "ask-pairing-score")
        await club.submit(member, key, score="21-11")
    await club.answer_questions(member)
    mentioned = re.findall(r"<@([0-9]+)>", " ".join(body.get("content") or "" for body in club.last.later))
    for opponent in mentioned if key == "tables" else mentioned[:1]:
        await club.press(int(opponent), "confirm", key)


async def _end(club: Club, key: str) -> None:
    await club.type(BOSS, "event end", key)
    if club.offers("end-event"):
        await club.press(BOSS, "end-event", key)
    await club.apply()


async def every_format(club: Club) -> None:
    for key in (key for key, rules in FORMATS.items() if not rules.has_challenges):
        club.clear_screen()
        members = await _start(club, key)
        await _report_own_game(club, key, members)
        if FORMATS[key].is_one_against_one:
            await _play_a_sheet(club, key)
        await _look(club, key, members[1])
        await _end(club, key)


async def a_club_night(club: Club) -> None:
    ann, bob, *rest = await _open(club, "night")
    await club.press(ann, "leave")
    await club.press(BOSS, "ask-for-options")
    await club.submit(BOSS, series="Weekly")
    await club.apply()
    for member in rest[-3:]:
        await club.change("event remove", player=club.name(member))
    await club.press(BOSS, "pick-guests")
    await club.press(BOSS, "add-guests")
    await club.press(BOSS, "ask-for-entrants")
    await club.submit(BOSS, guests=club.new_name())
    await club.apply()
    await club.change("player add", name=(known := club.new_name()))
    await club.press(BOSS, "pick-guests")
    await club.press(BOSS, "ask-for-entrants")
    await club.submit(BOSS, "like a known name", guests=known.split()[0])
    await club.press(BOSS, "mean-known-player")
    await club.change("event bye", player=club.name(rest[0]))
    await club.change("event pair", player=club.name(bob), opponent=club.name(rest[1]))
    await club.press(BOSS, "next-round", "night")
    await club.apply()
    await club.type(bob, "report", "an event's game", opponent=rest[1], result="win")
    await club.press(bob, "event-game")
    await club.answer_questions(bob)
    await club.press(rest[1], "confirm", "night")
    await club.change("event result", player=club.name(bob), opponent=club.name(rest[1]), result="loss")
    await club.type(bob, "event show", "night", tag=TAGS[0])
    await _organise(club, "run-event")
    await club.press(BOSS, "enter-results")
    await club.press(BOSS, "set-pairing", nth=-1)
    await club.apply()
    await club.press(BOSS, "event-sheet")
    await club.type(BOSS, "event next", "night")
    club.discord.deleted_channels.add(channel := channel_of(club.size.server))
    await club.apply()
    club.discord.deleted_channels.clear()
    await club.type(BOSS, "pending")
    await club.press(BOSS, "move-event", choose=[channel])
    await club.type(bob, "event show", "night, a round", round=2)
    await club.press(bob, "event-round")
    for what in ("event-pairings", "event-table"):
        await club.type(BOSS, "export", f"{what}, pdf", what=what, format="pdf")
    await club.change("event undo")
    await _end(club, "night")
    await _organise(club, "repeat-event")
    await _end(club, "called off")


async def attendance(club: Club) -> None:
    ann, bob, cy, *_ = await _open(club, "keizer")
    await club.press(ann, "away")
    await club.change("event away", players=f"{club.name(bob)}, {club.name(cy)}")
    await club.press(BOSS, "attendance")
    await club.press(BOSS, "tick", choose=[0, 1, 2])
    await club.press(BOSS, "tick-the-rest")
    await club.change("event away", players=", ".join(map(club.name, (ann, bob, cy))))
    await club.change("event next", "keizer")
    await club.press(ann, "here", "late")
    await _organise(club, "run-event")
    await club.press(BOSS, "late-games")
    await club.apply()
    await club.type(BOSS, "event next", "with games open")
    await club.press(BOSS, "postpone")
    await club.apply()
    await _end(club, "called off")


async def a_cup(club: Club) -> None:
    await _organise(club, "ask-for-event")
    await club.submit(BOSS, format=["groups"], name=club.new_name())
    playing = list(map(club.name, club.regulars(16)))
    await club.change("event add", players=", ".join(playing))
    await club.change("event seed", players=playing[-1])
    await club.press(BOSS, "ask-for-seeding")
    await club.submit(BOSS, first=playing[0])
    await club.apply()
    await club.change("event next", "groups")
    await _play_a_sheet(club, "groups")
    await _end(club, "groups")
    await club.press(BOSS, "play-on")
    await club.apply()
    await _end(club, "called off")


async def return_games(club: Club) -> None:
    ann, bob = map(club.name, club.regulars(2))
    for name in (club.new_name(), other := club.new_name()):
        await club.change("event create", name=name, format="round-robin", rounds=2)
        await club.change("event add", players=f"{ann}, {bob}", event=name)
        await club.change("event next", "return games", event=name)
    await club.type(BOSS, "sheet", "two events")
    await club.press(BOSS, "open-sheet")
    await club.change("event end", "called off", event=other)
    await club.change("event result", player=ann, opponent=bob, result="win", round=1)
    await club.type(BOSS, "event result", player=ann, opponent=bob, result="loss")
    await club.press(BOSS, "choose-round", nth=-1)
    await club.apply()
    await _end(club, "return games")


async def doubles(club: Club) -> None:
    ann, bob, cy, di, ed, fay = club.regulars(6)
    await club.change("event create", name=club.new_name(), format="night", check_in=True)
    await club.press(BOSS, "ask-for-teams")
    await club.submit(BOSS, size=["2"])
    await club.change("event add", players=f"<@{ann}> + <@{bob}>")
    await club.press(cy, "here", "doubles")
    await club.submit(cy, members=di)
    await club.press(ed, "join", "doubles")
    await club.submit(ed, members=fay)
    await _end(club, "called off")


async def an_evening_at_tables(club: Club) -> None:
    names = list(map(club.name, club.regulars(4)))
    await club.change("event create", name=club.new_name(), format="tables")
    await club.change("event add", players=", ".join(names))
    await club.change("event next", "one table")
    await club.press(BOSS, "enter-results")
    await club.press(BOSS, "ask-pairing-result")
    await club.submit(BOSS, numbers=numbered(club), meaning="places")
    await club.apply()
    await club.change("event places", places=", ".join(f"{name} {10 * n}" for n, name in enumerate(names, 5)))
    await _end(club, "one table")


async def a_challenge_ladder(club: Club) -> None:
    members = await _start(club, "challenge")
    await _organise(club, "run-event")
    for member, is_played in zip(club.dice.sample(members, 2), (True, False), strict=True):
        await club.press(member, "reach")
        await club.press(member, "challenge-entrant")
        opponent = int(re.findall(r"<@([0-9]+)>", club.last.body["content"])[0])
        if is_played:
            await club.press(opponent, "accept", "challenge ladder")
            await _report_own_game(club, "challenge", [member])
        else:
            await club.press(opponent, "decline", "challenge ladder")
            await club.type(BOSS, "pending")
            await club.press(BOSS, "settle-challenge")
            await club.apply()
    await _look(club, "challenge", members[0])
    await _end(club, "challenge")


SCENES = (
    every_format,
    a_club_night,
    attendance,
    a_cup,
    return_games,
    doubles,
    an_evening_at_tables,
    a_challenge_ladder,
)
