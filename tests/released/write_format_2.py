"""Writes the made-up club in format_2.sqlite, and in format_2.json what the release showed for it.

It runs only against that release: from a checkout of 5b06153, `PYTHONPATH=. python PATH/TO/THIS/FILE`.
"""

import asyncio
import csv
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.demo.club import simulated
from bot.demo.transcript import text_of
from tests.club import Club

HERE = Path(__file__).parent
HISTORY = """date,white,black,result
2025-03-01,Xia,Yuri,B+R
2025-03-08,Yuri,Old Timer,1/2-1/2
2025-06-30,Old Timer,Di Lee,1-0
"""
# Later rules would rank Boxes and Sets differently, and start Zed and Kim at other ratings.
LINES = """/season end Spring reset:half when:2025-06-30
Apply
/server settings timezone:Europe/Berlin
/ladder create blitz system:glicko2
/record @Ann @Bob win ladder:blitz side:first
/player add Zed rating:1700
/player add Zedd rating:1400
/record Zed Xia win
/record Zedd Yuri loss score:1-3
/player merge Zedd Zed
Apply
/player add Kim rating:1350
/player add @Cy rating:1650
/player suspend Kim reason:a made-up reason
/player link Kim @Cy
Apply
/player suspend @Cy undo:true
/player rename Xia "Xia Wu"
/player forget "Old Timer"
Apply
/player add Eve
/player add Fay
/player add Gus
/player add Hal
/event create Boxes boxes box_size:4
/event add "Zed, @Cy, Yuri, Eve, Fay, Gus, Hal, Xia Wu"
/event next
Apply
/event result Yuri Eve win
/event result Cy Eve win
/event end
End without them
Apply
/event create Sets round-robin tiebreaks:score_difference
/event add "Fay, Gus, Hal"
/event next
Apply
/event result Fay Gus win score:11-3
/event result Gus Hal win score:11-3 11-3 11-3
/event result Hal Fay win score:11-9 9-11 11-9
/event end
Apply
/event create Cup knockout
/event add "@Ann, @Bob, Fay, Gus"
/event next
Apply
/event create League round-robin
/event add "@Ann, @Bob, @Cy, @Di" event:League
/event next event:League
Apply
/event result Ann Di win event:League
/event result Bob Cy forfeit-win event:League
/ladder board
/ladder tier Gold top:3
Di: /challenge @Bob ladder:blitz
Bob: Accept"""
LEFT_WAITING = (
    "Ann: /report @Olga win score:3-2",
    "Cy: /report @Olga win",
    "Olga: Dispute",
    "Olga: I won",
    'Bob: /teams "@Ann, @Bob, @Cy, @Di"',
    "Di: My game",
    "/fix void 1",
)


def buttons(message):
    controls = (control for row in message.components for control in row.children)
    return {control.label: control.custom_id for control in controls if hasattr(control, "label")}


async def event_table(club, event):
    data = await club.download(f"/export event-table event:{event}")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


async def main(folder):
    async with simulated(folder / "ladder.db") as env:
        club = await Club.found(env)
        await club.load(HISTORY, words="B+R=second")
        for line in [*LINES.splitlines(), *LEFT_WAITING]:
            said = await club(line)
            is_refused = said.message.embeds[0].colour.value == 0xDA373C
            assert not is_refused or line in ("Olga: Dispute", "/event end"), (line, said)
            assert "same game?" not in said, line
            if line == "Bob: Accept":
                shown = {"buttons": {"accepted challenge": buttons(said.message)}}
            elif line in LEFT_WAITING:
                shown["buttons"][line] = buttons(said.message)
            await env.advance_time(60)
        shown["ratings"] = {
            ladder: {
                name: [row["rank"], row["rating"], row["games"]] for name, row in (await club.table(ladder)).items()
            }
            for ladder in ("main", "blitz")
        }
        shown["tables"] = {event: await event_table(club, event) for event in ("Boxes", "Sets", "Cup", "League")}
        podiums = [message for message in club.channel.history() if message.embeds[0].title == "Podium"]
        shown["podiums"] = dict(zip(("Boxes", "Sets"), map(text_of, podiums), strict=True))
        shown["Spring"] = (await club("/leaderboard season:Spring")).message.embeds[0].description
        shown["export"] = (await club.download("/export matches")).decode()
        (HERE / "format_2.sqlite").unlink(missing_ok=True)
        with closing(sqlite3.connect(club.path)) as db:
            db.execute("VACUUM INTO ?", (str(HERE / "format_2.sqlite"),))
        (HERE / "format_2.json").write_text(json.dumps(shown, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
