"""Upkeep across servers. Each has its own, and a round wakes those that nothing else would."""

import asyncio
from functools import partial

import discord

from bot.services.core.dispatch import Dispatcher
from bot.services.hosting import pages, presence
from bot.services.hosting.survey import Survey
from bot.storage import catalogue
from bot.upkeep import clock
from bot.upkeep.failures import logged
from bot.upkeep.posting import Poster
from bot.upkeep.server import ServerUpkeep

GATHER_SECONDS = 3.0  # Changes within this long of each other make one edit.
LOOKS_AT_ONCE = 2  # At the start every server's file is read. Commands must not be crowded out meanwhile.
PRESENCE_WAIT_SECONDS = 5  # A server may be busy with a long change, and the round must go on.


class Upkeep:
    def __init__(self, client: discord.AutoShardedClient, dispatcher: Dispatcher, gather_seconds: float) -> None:
        self._client, self._dispatcher, self._gather = client, dispatcher, gather_seconds
        self._database, self._settings = dispatcher.database, dispatcher.settings
        self.poster = Poster(client)
        self._servers: dict[int, ServerUpkeep] = {}
        self._change_marks: dict[int, int] = {}  # The catalogue's, as of the last round.
        self._in_a_round = asyncio.Lock()
        self._is_stopped = False

    def of(self, server_id: int) -> ServerUpkeep:
        if server_id not in self._servers:
            self._servers[server_id] = ServerUpkeep(self.poster, self._dispatcher, server_id, self._gather)
            if self._is_stopped:
                self._servers[server_id].stop()
        return self._servers[server_id]

    def retry(self, server_id: int) -> None:
        """For an event that may have lifted a block. A server that nothing has looked at yet needs none."""
        if server_id in self._servers:
            self._servers[server_id].retry()

    async def stop(self) -> None:
        self._is_stopped = True
        await asyncio.gather(*(task for its in self._servers.values() for task in its.stop()), return_exceptions=True)

    async def make_round(self, *, afresh: bool = False) -> None:
        """Finds what no command announces: a write from the command line, a clock that has stepped, a lost page.

        `afresh` looks at every server, as after the bot has been away.
        """
        async with self._in_a_round:
            with logged():
                await self._look_at_those_due(afresh)
                await self._sweep_pages()
            with logged():
                await self._note_presence()
            self.poster.forget_expired()
            await self._database.pool.close_unused()

    def _due_times(self) -> dict[int, int | None]:
        return {server_id: its.due_at for server_id, its in self._servers.items()}

    async def _look_at_those_due(self, afresh: bool) -> None:
        """The catalogue remembers when each server is due, so that after a restart the overdue ones come first."""

        async def look() -> None:
            for server_id in queue:
                await self.of(server_id).look(afresh=server_id in changed)

        path, old, new = self._database.path, self._change_marks, await self._database.change_marks()
        changed = {server_id for server_id in new | old if afresh or new.get(server_id) != old.get(server_id)}
        times, now = await asyncio.to_thread(catalogue.due_times, path) | self._due_times(), clock.now()
        due = {
            server_id: at for server_id, at in times.items() if at is not None and (at <= now or server_id in changed)
        }
        queue = iter([*sorted(due, key=due.__getitem__), *(changed - due.keys())])
        await asyncio.gather(*(look() for _ in range(LOOKS_AT_ONCE)))
        self._change_marks = new
        with logged():
            await asyncio.to_thread(catalogue.save_due_times, path, self._due_times())

    def _surveys(self) -> list[tuple[ServerUpkeep, Survey]]:
        return [(its, its.survey) for its in self._servers.values() if its.survey and not its.is_damaged]

    async def _sweep_pages(self) -> None:
        if folder := self._settings.publish_folder:
            known = {page.name for _, survey in self._surveys() for page in survey.pages}
            present = await asyncio.to_thread(pages.sweep, folder, known)
            for its, survey in self._surveys():
                if any(page.is_public and page.name not in present for page in survey.pages):
                    its.soon()

    async def _note_presence(self) -> None:
        """Compares the stored servers with Discord's list, while that is whole."""
        if not self._client.is_ready() or any(shard.is_closed() for shard in self._client.shards.values()):
            return
        listed, saving = {guild.id for guild in self._client.guilds}, []
        for its, survey in self._surveys():
            server_id, is_listed = survey.server.id, survey.server.id in listed
            if presence.is_out_of_date(survey.server, is_listed) and (is_listed or self._settings.serves(server_id)):
                saving.append(
                    its.note(partial(presence.reconcile, server_id=server_id, has_bot=is_listed, now=clock.now()))
                )
        if saving:
            await asyncio.wait(saving, timeout=PRESENCE_WAIT_SECONDS)
        # `purge` trusts this note, so it is left out while a server that is in use still counts as gone.
        if not any(survey.server.left_at is not None and survey.server.id in listed for _, survey in self._surveys()):
            await asyncio.to_thread(presence.note_connected, self._database.path)
