"""A simulated server to test in. Olga is its organiser; it is 1 January 2026, 00:00 UTC."""

import asyncio
import csv
import io
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import discord

from bot.client import LadderBot
from bot.demo.lichess import made_up_game
from bot.demo.lines import Typist, buttons_of, labelled, menus_of
from bot.demo.transcript import text_of
from bot.formats.times import milliseconds
from bot.services.core.context import Caller
from bot.services.core.runner import Runner
from bot.services.hosting import verifying
from bot.storage import files, schema

DAY = 86_400
RED = 0xDA373C
PNG = b"\x89PNG\r\n\x1a\n made up"


def sql(file, statement, *values):
    """A server that has stored nothing has no file, and reads as if its tables were empty."""
    with closing(sqlite3.connect(file if Path(file).exists() else ":memory:", isolation_level=None)) as db:
        return (db if Path(file).exists() else schema.fill_with_tables(db)).execute(statement, values).fetchall()


def stored_bytes(folder):
    """Of every file that the database has made in the folder, in lower case.

    Another process reads them, since closing a file would drop this process's locks on it.
    """
    found = [file for made in folder.glob("ladder.db*") for file in (made, *made.rglob("*")) if file.is_file()]
    assert found
    read = "import sys; [sys.stdout.buffer.write(open(file, 'rb').read()) for file in sys.argv[1:]]"
    return subprocess.run([sys.executable, "-S", "-c", read, *found], capture_output=True, check=True).stdout.lower()


class Said:
    """What came back from one command or click."""

    def __init__(self, result):
        self.result = result
        self.messages = [reply.message for reply in (result.response, *result.followups) if reply]
        self.text = "\n".join(map(text_of, self.messages))
        self.message = self.messages[0] if self.messages else None

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        return self.text

    @property
    def private(self):
        return all(message.flags.ephemeral for message in self.messages)

    @property
    def buttons(self):
        return buttons_of(self.message)

    @property
    def menus(self):
        return menus_of(self.message)

    def after(self, preview):
        """Adds what the preview said, which a receipt does not repeat, unless Apply was refused."""
        if self.message.embeds[0].colour.value != RED:
            self.text = preview.text.partition("Preview\n")[2].partition("— Nothing has been saved")[0] + self.text
        return self

    def shows(self, *parts):
        for part in parts:
            assert part in self.text, f"{part!r} is not in: {self.text}"
        return self

    def refuses(self, *parts):
        assert self.private
        assert self.message.embeds[0].colour.value == RED, self.text
        assert "reference" not in self.text
        return self.shows(*parts)


class Club(Typist):
    @classmethod
    async def found(cls, env, users=None):
        guild = env.create_guild()
        await env.settle()  # It has no channel yet, so gets no welcome.
        powers = discord.Permissions(manage_guild=True, manage_roles=True)
        guild.create_role("Gold")
        boss = guild.create_role("Boss", permissions=powers, position=2)
        users = users or {name: env.create_user(name) for name in ("Olga", "Ann", "Bob", "Cy", "Di")}
        members = {name: guild.add_member(user, roles=[boss] * (name == "Olga")) for name, user in users.items()}
        club = cls(env, guild.create_text_channel("ladder"), members)
        club.guild, club.users = guild, users
        await env.settle()
        return club

    async def __call__(self, line):
        return Said(await self.send(line))

    async def slash(self, member, name, /, **options):
        return Said(await self.members[member].slash(self.channel, name, **options))

    async def click(self, member, said, label):
        return Said(await self.members[member].click(said.message, label=labelled(said.message, label) or label))

    async def click_id(self, member, custom_id):
        """Presses a button by its id, as from a stale or another server's message."""
        view = discord.ui.View().add_item(discord.ui.Button(label="Stale", custom_id=custom_id))
        view.stop()
        message = await self.env.bot.get_channel(self.channel.id).send(view=view)
        return Said(await self.members[member].click(message, custom_id=custom_id))

    def tag(self, number):
        return self.sql("SELECT tag FROM matches WHERE server_id = ? AND number = ?", self.guild.id, number)[0][0]

    def newest_id(self, table):
        return self.sql(f"SELECT max(id) FROM {table}")[0][0]

    def player_id(self, name):
        return self.sql("SELECT id FROM players WHERE server_id = ? AND name = ?", self.guild.id, name)[0][0]

    def join(self, name, *, key=None, **traits):
        self.members[key or name] = self.guild.add_member(self.env.create_user(name, **traits))
        return self.members[key or name]

    async def play(self, *games):
        """Records games written as "Ann>Bob" or "Ann=Bob"."""
        for game in games:
            first, second = game.replace("=", ">").split(">")
            first, second = (f"@{name}" if name in self.members else f'"{name}"' for name in (first, second))
            (await self.again(f"/record {first} {second} {'draw' if '=' in game else 'win'}")).shows("The ladder now")

    async def again(self, line):
        """Enters a game that is known to be another one. Returns its public message."""
        said = await self(line)
        if "Is this the same game?" in said:
            said = await self(f"{self.speaker(line)[0].name}: Another game")
            said.message = said.messages[-1]
        return said

    def notices(self):
        """Each as its text, and the names that it mentions."""
        found = [message for message in self.channel.history() if "What waits for me" in buttons_of(message)]
        return [(text_of(message), {user.name for user in message.mentions}) for message in found]

    async def apply(self, line):
        preview = (await self(line)).shows("Preview", "Nothing has been saved")
        assert preview.private
        return (await self(f"{self.speaker(line)[0].name}: Apply")).after(preview)

    async def upload(self, content, name="games.csv", **options):
        data = content.encode() if isinstance(content, str) else content
        return await self.slash("Olga", "import", file=(name, data), **options)

    async def load(self, content, **options):
        preview = (await self.upload(content, **options)).shows("[Apply]")
        return (await self("Apply")).after(preview)

    async def download(self, line):
        said = await self(line)
        assert said.private
        return await self.attached(said)

    async def attached(self, said):
        return await said.message.attachments[0].read()

    async def rows(self, export):
        return list(csv.DictReader(io.StringIO((await self.download(export)).decode("utf-8-sig"))))

    async def table(self, ladder="main"):
        return {row["player"]: row for row in await self.rows(f"/export standings ladder:{ladder}")}

    async def ratings(self, ladder="main"):
        return {name: round(float(row["rating"]), 2) for name, row in (await self.table(ladder)).items()}

    @property
    def now(self):
        return milliseconds(self.env.now())

    async def link_accounts(self, *names):
        """Has each member prove an account like ann_plays, on the stand-in for Lichess."""
        for name in names:
            said = await self(f"{name}: /lichess link {name.lower()}_plays")
            self.lichess.set_bio(f"{name.lower()}_plays", re.search("ladder-[a-z0-9]+", said.text)[0])
            (await self(f"{name}: Check")).shows("is linked")

    async def play_online(self, white, black, winner="white", **other):
        """Lets five minutes pass, in which the two play on Lichess. Returns the game's id."""
        began, game_id = self.now, f"game{len(self.lichess.games):04}"
        await self.env.advance_time(300)
        self.lichess.add(
            made_up_game(game_id, f"{white.lower()}_plays", f"{black.lower()}_plays", began, winner, **other)
        )
        return game_id

    def public(self):
        return [message for message in self.channel.history() if not message.flags.ephemeral]

    def mentions(self):
        """Counts how often the bot has mentioned each member in a message of its own. An edit mentions nobody."""
        posts = (r.json or {} for r in self.env.http_requests if r.method == "POST" and r.path.endswith("/messages"))
        content = " ".join(post.get("content") or "" for post in posts)
        return {name: count for name, member in self.members.items() if (count := content.count(member.mention))}

    def now_showing(self, said):
        return text_of(next(message for message in self.channel.history() if message.id == said.message.id))

    def public_text(self):
        return "\n".join(map(text_of, self.public()))

    @property
    def path(self) -> Path:
        """The server's own file."""
        return files.server_path(self.env.bot.database.path, self.guild.id)

    def stored_bytes(self):
        return stored_bytes(self.env.bot.database.path.parent)

    def sql(self, statement, *values):
        return sql(self.path, statement, *values)

    async def restart(self, gather_seconds=0, meanwhile=lambda: None):
        old = self.env.bot
        await self.env.settle()
        await old.upkeep.stop()
        await old.database.close()
        await asyncio.to_thread(meanwhile)
        await self.env.restart_bot(LadderBot(old.settings, gather_seconds))

    async def assert_equals_a_rebuild(self):
        database = self.env.bot.database
        for server_id in await database.change_marks():
            assert await Runner(database, Caller(server_id, 0)).read(verifying.unsound_ladders) == []
