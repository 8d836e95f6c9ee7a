"""A stand-in for as much of Lichess as the bot asks, on loopback. The demo and the tests fill it with made-up games."""

import json
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Self

from aiohttp import web

Json = dict[str, Any]


def made_up_game(game_id: str, white: str, black: str, began_at: int, winner: str | None, **other: Any) -> Json:
    """Returns a rated blitz game of five minutes, in the form that Lichess sends. `other` replaces any of its keys."""
    seats = {"white": white, "black": black}
    game = {
        "id": game_id,
        "rated": True,
        "variant": "standard",
        "speed": "blitz",
        "createdAt": began_at,
        "lastMoveAt": began_at + 300_000,
        "status": "resign" if winner else "draw",
        "players": {colour: {"user": {"name": name, "id": name.lower()}} for colour, name in seats.items()},
    }
    return game | ({"winner": winner} if winner else {}) | other


def _lines(games: Iterable[Json]) -> web.Response:
    return web.Response(text="".join(f"{json.dumps(game)}\n" for game in games), content_type="application/x-ndjson")


def _players(game: Json) -> set[str]:
    return {seat.get("user", {}).get("id") for seat in game["players"].values()}


class LichessStandIn:
    """`answer` can be replaced, to make it refuse, hang or talk nonsense."""

    def __init__(self) -> None:
        self.profiles: dict[str, Json] = {}  # By username, in lower case.
        self.games: dict[str, Json] = {}
        self.tournaments: dict[tuple[str, str], list[Json]] = {}  # By "tournament" or "swiss", and id.
        self.requests: list[web.Request] = []
        self.answer: Callable[[web.Request], Awaitable[web.StreamResponse]] = self.usual_answer

    async def __aenter__(self) -> Self:
        app = web.Application()
        app.router.add_get("/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    def set_bio(self, username: str, bio: str) -> None:
        self.profiles[username.lower()] = {"id": username.lower(), "username": username, "profile": {"bio": bio}}

    def add(self, game: Json) -> Json:
        self.games[game["id"]] = game
        return game

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        self.requests.append(request)
        return await self.answer(request)

    async def usual_answer(self, request: web.Request) -> web.StreamResponse:
        match request.match_info["path"].split("/"):
            case ["api", "user", name] if name.lower() in self.profiles:
                return web.json_response(self.profiles[name.lower()])
            case ["game", "export", game_id] if game_id in self.games:
                return web.json_response(self.games[game_id])
            case ["api", "games", "user", name]:
                wanted, since = {name.lower(), request.query.get("vs", name).lower()}, int(request.query["since"])
                theirs = [g for g in self.games.values() if wanted <= _players(g) and g["createdAt"] >= since]
                return _lines(sorted(theirs, key=lambda game: -game["createdAt"])[: int(request.query["max"])])
            case ["api", kind, tournament_id, "games"] if (kind, tournament_id) in self.tournaments:
                games = sorted(self.tournaments[kind, tournament_id], key=lambda game: game["createdAt"])
                return _lines(games if kind == "swiss" else reversed(games))
        return web.Response(status=404, text="<html>Page not found</html>", content_type="text/html")
