"""The only code that asks Lichess anything. It is async, so it cannot run inside a use case's transaction.

Lichess allows a client one request at a time, and wants a minute's silence after a 429. So servers take turns, and
each server and each member has an allowance of that one slot's time.
"""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import NamedTuple, TypeVar

import aiohttp
from pydantic import BaseModel, ValidationError

from bot.errors import Busy, Refusal
from bot.formats.lichess import Game, Profile, TournamentKind
from bot.language import Phrase, tr, tr_count
from bot.services.core.context import Caller
from bot.services.core.quotas import Allowance
from bot.storage.database import in_turn

log = logging.getLogger(__name__)
M = TypeVar("M", bound=BaseModel)

USER_AGENT = "ClubLadder (a Discord bot for club ladders)"  # Lichess has answered 404 to clients that name none.
SILENT_SECONDS = 10.0  # A request is given up after this long without a byte.
PAUSE_SECONDS = 60.0
MOST_WAIT_SECONDS = 180.0  # For the turn to ask, which is longer than any one request may take.
SERVER_REQUESTS, MEMBER_REQUESTS, RETURN_IN_SECONDS = 60, 20, 600
SECONDS_A_REQUEST = 2.0  # A longer request counts as several.
MOST_RECENT_GAMES = 50
MOST_TOURNAMENT_GAMES = 2000  # Lichess sends twenty a second.
GIVE_WAY_SECONDS = 30.0  # A tournament that takes longer is given up as soon as another server waits.
_BRIEFLY = {"moves": "false", "clocks": "false", "evals": "false", "opening": "false"}
_JSON, _LINES = "application/json", "application/x-ndjson"
_USE_A_FILE = Phrase("You can download its games from Lichess, and /import the file.")
_BUSY = Phrase("Lichess is busy with other requests of mine, so nothing was saved. Try again in a few minutes.")
_NONSENSE = Phrase("I could not make sense of what Lichess answered, so nothing was saved. Try again in a few minutes.")


class Bounds(NamedTuple):
    seconds: float
    bytes: int


SHORT = Bounds(20, 1 << 20)
TOURNAMENT = Bounds(130, 8 << 20)


class NotFound(Refusal):
    """Lichess answered 404. That need not mean that the thing does not exist."""


def _parsed(model: type[M], body: bytes) -> M:
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        log.warning("Lichess sent a %s that could not be read: %s", model.__name__, error.errors()[0]["msg"])
        raise Refusal(str(_NONSENSE)) from None


def _games(body: bytes) -> list[Game]:
    return [_parsed(Game, line) for line in body.splitlines() if line.strip()]


@contextmanager
def _charging(allowances: Sequence[Allowance]) -> Iterator[None]:
    started = time.monotonic()
    try:
        yield
    finally:
        for allowance in allowances:
            allowance.spend(max(1, (time.monotonic() - started) / SECONDS_A_REQUEST))


class Lichess:
    """The client for Lichess's public API, shared by every server.

    Usernames and ids go into addresses as they are, so callers pass only those that `formats/lichess.py` has accepted.
    """

    def __init__(self, base_url: str) -> None:
        self.base_url = base_url
        self._slot = asyncio.Lock()
        self._server_turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._allowances: dict[tuple[int, int | None], Allowance] = {}  # By server, and by member or None for all.
        self._paused_until = 0.0
        self._servers_asking = 0  # The one that holds the slot, and those that wait for it.

    async def profile(self, caller: Caller, username: str) -> Profile:
        missing = tr(
            "Lichess shows no account {username}. Check the name, and use /lichess link again.", username=username
        )
        profile = _parsed(Profile, await self._get(caller, f"api/user/{username}", _JSON, {}, missing))
        if profile.id.lower() != username.lower():
            raise Refusal(str(_NONSENSE))
        return profile

    async def game(self, caller: Caller, game_id: str) -> Game:
        missing = tr("Lichess shows no game {id}. Check the link.", id=game_id)
        game = _parsed(Game, await self._get(caller, f"game/export/{game_id}", _JSON, _BRIEFLY, missing))
        if game.id != game_id:
            raise Refusal(str(_NONSENSE))
        return game

    async def recent_games(self, caller: Caller, username: str, opponent: str | None, since: int) -> list[Game]:
        query = _BRIEFLY | {"since": str(since), "max": str(MOST_RECENT_GAMES)} | ({"vs": opponent} if opponent else {})
        missing = tr("Lichess shows no games for that. If an account has been closed, link another with /lichess link.")
        return _games(await self._get(caller, f"api/games/user/{username}", _LINES, query, missing))[:MOST_RECENT_GAMES]

    async def tournament_games(self, caller: Caller, kinds: Sequence[TournamentKind], tournament_id: str) -> list[Game]:
        """Tries each of `kinds` in turn, since a bare id does not say whether it is an arena's or a Swiss's."""
        path, missing = f"api/{kinds[0]}/{tournament_id}/games", tr("Lichess shows no such tournament. Check the link.")
        try:
            return _games(await self._get(caller, path, _LINES, _BRIEFLY, missing, TOURNAMENT))
        except NotFound:
            if len(kinds) == 1:
                raise
            return await self.tournament_games(caller, kinds[1:], tournament_id)

    def _require_allowances(self, caller: Caller) -> list[Allowance]:
        if (seconds := self._paused_until - time.monotonic()) > 0:
            raise Busy(
                tr_count(
                    "Lichess has asked me to slow down, so nothing was saved. Try again in {count} second.",
                    "Lichess has asked me to slow down, so nothing was saved. Try again in {count} seconds.",
                    round(seconds + 1),
                )
            )
        member = caller.person.discord_id if caller.person else 0
        server = self._allowances.setdefault((caller.server_id, None), Allowance(SERVER_REQUESTS, RETURN_IN_SECONDS))
        own = self._allowances.setdefault((caller.server_id, member), Allowance(MEMBER_REQUESTS, RETURN_IN_SECONDS))
        own.require(lambda: tr("You have asked Lichess a lot just now. /report still works."))
        server.require(lambda: tr("This server has had its share of Lichess for now. /report still works."))
        return [server, own]

    @asynccontextmanager
    async def _turn(self, caller: Caller) -> AsyncIterator[None]:
        """Holds the one slot. Only one request of a server waits for it, so another's is never behind a whole burst."""
        self._require_allowances(caller)
        until = asyncio.get_running_loop().time() + MOST_WAIT_SECONDS
        caller.progress(tr("Waiting for my turn to ask Lichess"))
        async with in_turn(self._server_turns[caller.server_id], until, _BUSY):
            self._servers_asking += 1
            try:
                async with in_turn(self._slot, until, _BUSY):
                    with _charging(self._require_allowances(caller)):  # They may have run out during the wait.
                        yield
            finally:
                self._servers_asking -= 1

    async def _get(
        self,
        caller: Caller,
        path: str,
        accept: str,
        query: Mapping[str, str],
        missing: str,
        bounds: Bounds | None = None,
    ) -> bytes:
        """Returns the whole body of a 200, or refuses. `missing` is what to say of a 404."""
        bounds, headers = bounds or SHORT, {"Accept": accept, "User-Agent": USER_AGENT}
        timeout = aiohttp.ClientTimeout(total=bounds.seconds, connect=SILENT_SECONDS, sock_read=SILENT_SECONDS)
        async with self._turn(caller), aiohttp.ClientSession(headers=headers, timeout=timeout) as session:
            caller.progress(tr("Asking Lichess"))
            try:
                async with session.get(f"{self.base_url}/{path}", params=query, allow_redirects=False) as response:
                    self._check_status(response.status, missing)
                    return await self._body(response, bounds, caller)
            except TimeoutError:
                log.warning("Lichess did not answer in time")
                raise Refusal(
                    tr("Lichess did not answer in time, so nothing was saved. Try again in a few minutes.")
                ) from None
            except aiohttp.ClientError as error:
                log.warning("Could not ask Lichess: %s", type(error).__name__)  # Its text may hold a username.
                raise Refusal(
                    tr(
                        "I could not reach Lichess, or its answer broke off, so nothing was saved. "
                        "Try again in a few minutes."
                    )
                ) from None

    def _check_status(self, status: int, missing: str) -> None:
        if status == 404:
            raise NotFound(missing)
        if status != 200:
            log.warning("Lichess answered with the status %d", status)
        if status == 429:
            self._paused_until = time.monotonic() + PAUSE_SECONDS
            raise Busy(tr("Lichess has asked me to slow down, so nothing was saved. Try again in a minute."))
        if status != 200:
            raise Refusal(
                tr(
                    "Lichess refused, with error {status}, so nothing was saved. Try again in a few minutes.",
                    status=status,
                )
            )

    async def _body(self, response: aiohttp.ClientResponse, bounds: Bounds, caller: Caller) -> bytes:
        body, games, started = bytearray(), 0, time.monotonic()
        async for chunk in response.content.iter_chunked(1 << 16):
            body += chunk
            if len(body) > bounds.bytes:
                raise Refusal(
                    tr(
                        "Lichess sent over {size} MB, which is more than I read. Nothing was saved.",
                        size=bounds.bytes >> 20,
                    )
                )
            if bounds is not TOURNAMENT:
                continue
            games += chunk.count(b"\n")
            caller.progress(tr_count("Lichess has sent {count} game", "Lichess has sent {count} games", games))
            if games > MOST_TOURNAMENT_GAMES:
                cause = tr_count(
                    "That tournament has over {count} game, which is too many.",
                    "That tournament has over {count} games, which is too many.",
                    MOST_TOURNAMENT_GAMES,
                )
                raise Refusal(f"{cause} {_USE_A_FILE}")
            if self._servers_asking > 1 and time.monotonic() - started > GIVE_WAY_SECONDS:
                cause = tr(
                    "That tournament is large, and other servers wait for Lichess, so nothing was saved. "
                    "Try again in a few minutes."
                )
                raise Busy(f"{cause} {_USE_A_FILE}")
        return bytes(body)
