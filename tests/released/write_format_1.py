"""Writes the made-up club in format_1.sqlite, and in format_1.json what the release showed for it.

It runs only against that release: from a checkout of 7a96a6f, `PYTHONPATH=. python PATH/TO/THIS/FILE`.
"""

import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.demo.club import simulated
from tests.club import Club

HERE = Path(__file__).parent
HISTORY = """date,white,black,result,score
2025-03-01,Ann Lee,Xia,1-0,3-1
2025-03-01,Xia,Yuri,1-0,11-7 9-11 11-5
2025-03-08,Yuri,Ann Lee,1/2-1/2,
2025-03-08 23:30,Zed,Xia,0-1,
2025-06-30,Old Timer,Yuri,1-0,
"""
LINES = """/fix rating Xia 1612.5 when:2025-03-05 reason:her national rating
Apply
/season end Spring reset:half when:2025-06-30
Apply
/server settings timezone:Europe/Berlin
/record Xia Yuri loss score:0.5-1.5 when:2025-07-05
Apply
/ladder create blitz system:glicko2
/record @Ann @Bob win ladder:blitz
/record @Bob @Cy draw ladder:blitz when:yesterday
/ladder settings k:24
/record @Ann @Cy win score:2-0 partner:@Bob opponent_partner:@Di
/report-group "@Ann > @Bob > @Cy = @Di"
/player add Twin rating:1400
/record Twin @Di win
/player merge Twin Yuri
Apply
/player rename Xia "Xia Wu"
/player retire "Old Timer"
/player forget Zed
Apply
/fix edit 3 result:win reason:misread
Apply
/record @Cy @Di win
/fix void 12
Apply
/ladder board
/ladder tier Gold top:3
Cy: /report @Di loss
Di: Dispute
Di: /challenge @Bob
Bob: Accept"""
LEFT_WAITING = ("Ann: /report @Bob win score:3-2", "Ann: /challenge @Cy", "/fix void 1")


def buttons(message):
    return {button.label: button.custom_id for row in message.components for button in row.children}


async def main(folder):
    async with simulated(folder / "ladder.db") as env:
        club = await Club.found(env)
        await club.load(HISTORY)
        await club.load("winner,loser\nYuri,Xia")
        for line in LINES.splitlines():
            said = await club(line)
            assert said.message.embeds[0].colour.value != 0xDA373C or "Dispute" in line, (line, said)
            await env.advance_time(60)
        shown = {"buttons": {"accepted challenge": buttons(said.message)}}
        for line in LEFT_WAITING:
            shown["buttons"][line] = buttons((await club(line)).message)
        shown["ratings"] = {
            ladder: {
                name: [row["rank"], row["rating"], row["games"]] for name, row in (await club.table(ladder)).items()
            }
            for ladder in ("main", "blitz")
        }
        shown["Spring"] = (await club("/leaderboard season:Spring")).message.embeds[0].description
        pages = [await club("/fix log"), await club("Next"), await club("Next")]
        shown["log"] = [line for page in pages for line in page.text.splitlines()[2:-2]]
        shown["export"] = (await club.download("/export matches")).decode()
        shown["history"] = HISTORY
        (HERE / "format_1.sqlite").unlink(missing_ok=True)
        with closing(sqlite3.connect(club.path)) as db:
            db.execute("VACUUM INTO ?", (str(HERE / "format_1.sqlite"),))
        (HERE / "format_1.json").write_text(json.dumps(shown, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
