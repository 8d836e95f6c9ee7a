"""Scenes in which an organiser sets up, corrects, imports and exports."""

from datetime import date, timedelta

from benchmarks.sweep.clubs import TAGS
from benchmarks.sweep.driver import BOSS, Club
from benchmarks.sweep.playing import number_shown, report
from tests.standin import channel_of, role_of

TUNED_MATCHES = 3000


async def setting_up(club: Club) -> None:
    server = club.size.server
    await club.type(BOSS, "setup")
    await club.press(BOSS, "set-up-language")
    await club.press(BOSS, "set-up-kind", choose=[-1])
    await club.press(BOSS, "set-up-zone", choose=[-1])
    await club.submit(BOSS, city="Lisbon")
    await club.press(BOSS, "set-up-channel", choose=[channel_of(server)])
    await club.press(BOSS, "set-up-apply")
    await club.apply()
    await club.change("server settings", "the time zone", timezone="UTC")
    await club.type(BOSS, "server settings")
    await club.press(BOSS, "choose-style")
    await club.press(BOSS, "choose-organisers", choose=[role_of(server, 1)])
    await club.apply()
    await club.press(BOSS, "set-up")
    await club.change("server settings", no_organiser_role=True)


async def ladders(club: Club) -> None:
    name, role = club.new_name(), role_of(club.size.server, 2)
    await club.change("ladder create", name=name, system="glicko2")
    await club.change("ladder board", ladder=name)
    await club.change("ladder archive", ladder=name)
    await club.change("ladder tier", role=role, top=10)
    await club.change("ladder tier", role=role, remove=True)
    await club.change("ladder settings", "a new K for all history", k=float(club.dice.randrange(20, 30)), rerate=True)
    await club.type(BOSS, "help")
    await club.press(BOSS, "organise")
    await club.press(BOSS, "settings")
    await club.press(BOSS, "ladder-settings")
    await club.press(BOSS, "choose-setting")
    await club.submit(BOSS, value=str(club.dice.randrange(31, 60)))
    await club.apply()
    await club.change("season end", name=name, reset="half")
    await club.change("season reopen")


async def tuning(club: Club) -> None:
    """On a ladder of its own, whose K is far too high. The part `slow_work` tunes a long history."""
    name, playing = club.new_name(), club.size.names[:30]
    games = (sorted(club.dice.sample(range(30), 2), key=lambda n: club.dice.gauss(n, 12)) for _ in range(TUNED_MATCHES))
    await club.change("ladder create", name=name, k=100.0)
    rows = (f"{playing[winner]},{playing[loser]}" for winner, loser in games)
    await club.change("import", "3,000 rows", file="\n".join(["winner,loser", *rows]).encode(), ladder=name)
    await club.type(BOSS, "ladder tune", ladder=name)
    await club.press(BOSS, "tune")
    await club.press(BOSS, "adopt-rules", nth=-1)
    await club.apply()
    await club.change("ladder archive", ladder=name)


async def corrections(club: Club) -> None:
    ann, bob = map(club.name, club.regulars(2))
    number = club.size.matches - club.dice.randrange(club.size.matches // 50)  # Within the last month or so.
    await club.change("fix void", match=number)
    await club.change("fix restore", match=number)
    await club.change("record", player=ann, opponent=bob, result="win", when="20 days ago")
    await club.change("record", "today", player=bob, opponent=ann, result="win")
    await club.change("fix edit", match=number_shown(club), result="loss")
    await club.change("fix rating", player=ann, rating=1700.0, when="30 days ago")
    await club.change("fix void-many", player=bob, since="60 days ago")
    await club.type(BOSS, "fix void-many", player=bob, since="60 days ago", undo=True)
    await club.press(BOSS, "discard")
    await club.change("fix void-many", player=bob, since="60 days ago", undo=True)
    await club.type(BOSS, "fix log")
    await club.press(BOSS, "log")


async def players(club: Club) -> None:
    guest, old, ann = club.new_name(), club.dice.choice(club.size.guests), club.name(*club.regulars(1))
    await club.change("player add", name=guest, rating=1400.0)
    await club.change("player tag", players=f"{guest}, {ann}", tag=TAGS[-1])
    await club.change("player rename", player=guest, name=(guest := club.new_name()))
    for undo in (False, True):
        await club.change("player retire", player=ann, undo=undo)
        await club.change("player suspend", player=ann, undo=undo)
    await club.change("player link", "a long history", guest=old, member=club.newcomer())
    await club.change("player link", "undo", guest=old, undo=True)
    await club.change("player merge", player=guest, into=ann)
    await club.change("player add", name=(guest := club.new_name()))
    await club.type(BOSS, "player forget", player=guest)
    await club.press(BOSS, "erase")


async def look_alikes(club: Club) -> None:
    for answer in ("link", "no-link", "match-players"):
        name, (ann,) = club.new_name(), club.regulars(1)
        await club.change("record", "today", player=club.name(ann), opponent=await _guest(club, name), result="win")
        await report(club, club.newcomer(name), club.newcomer())
        if answer == "match-players":
            await club.change("import", "a new guest", file=f"winner,loser\n{name},{club.new_name()}".encode())
            await club.press(BOSS, "open-matching")
            await club.type(BOSS, "player match")
            await club.press(BOSS, answer, nth=-1)
        else:
            await club.type(BOSS, "pending")
            await club.press(BOSS, answer)
            await club.apply()
        await club.type(BOSS, "pending")
        await club.press(BOSS, "cancel")


async def _guest(club: Club, name: str) -> str:
    await club.change("player add", name=name)
    return name


def _last_week(club: Club, count: int) -> list[str]:
    day = date.today() - timedelta(days=club.dice.randrange(2, 7))
    return [f"{day},{','.join(club.dice.sample(club.size.names, 2))},3-1" for _ in range(count)]


async def importing(club: Club) -> None:
    file = "\n".join(["date,home,away,score", *_last_week(club, 100)]).encode()
    await club.change("import", "100 rows", file=file)
    await club.type(BOSS, "setup")
    await club.press(BOSS, "set-up-apply", "no change")
    await club.press(BOSS, "ask-for-file")
    await club.submit(BOSS, file=file)
    await club.press(BOSS, "discard")
    await club.suggest(BOSS, "fix import", "batch", "")
    await club.change("fix import", batch=club.last.body["choices"][0]["value"])
    ann, bob = map(club.name, club.regulars(2))
    await club.type(BOSS, "import", "a question", file=f"date,winner,loser\n03/04/2026,{ann},{bob}".encode())
    await club.press(BOSS, "answer")
    await club.press(BOSS, "start-again")
    await club.press(BOSS, "discard")
    await club.press(BOSS, "ask-for-players")
    await club.submit(BOSS, players=f"{club.new_name()} 1650\n{club.new_name()}")
    await club.apply()


async def sheets(club: Club) -> None:
    names = club.size.names[:24]
    games = "\n".join("{} beat {} 3-2".format(*club.dice.sample(names, 2)) for _ in range(20))
    await club.type(BOSS, "help")
    await club.press(BOSS, "organise")
    await club.press(BOSS, "new-sheet")
    await club.type(BOSS, "sheet")
    await club.submit(BOSS, games=games)
    await club.press(BOSS, "mend-sheet")
    await club.submit(BOSS, games=f"{games}\n{names[0]} beat {club.new_name()}")
    await club.apply()
    await club.type(BOSS, "sheet")
    await club.submit(BOSS, "repeats", games=games)
    await club.press(BOSS, "count-rows")
    await club.press(BOSS, "keep-repeats")
    await club.press(BOSS, "discard")


async def exporting(club: Club) -> None:
    for kind in ("csv", "xlsx", "html", "pdf", "png"):
        await club.type(BOSS, "export", f"standings, {kind}", what="standings", format=kind)
    await club.type(BOSS, "export", "a season's matches", what="matches", season="Season 9")
    await club.type(BOSS, "export", "a series", what="series-table", series="Tour 1")
    await club.type(BOSS, "series settings", series="Tour 1")
    await club.change("series settings", "a change", series="Tour 1", best=club.dice.randrange(5, 200))
    await club.type(BOSS, "help")
    await club.press(BOSS, "organise")
    await club.press(BOSS, "open-printing")
    await club.press(BOSS, "print")
    await club.press(BOSS, "print-series")


SCENES = (setting_up, ladders, tuning, corrections, players, look_alikes, importing, sheets, exporting)
