"""As much of Discord's HTTP API and gateway as the real process needs, on loopback."""

import asyncio
import itertools
import json
import os
import re
import sys
import time
from collections import defaultdict
from pathlib import Path

from aiohttp import web

from bot.demo.lichess import LichessStandIn
from bot.language import tr

TOKEN = "stand-in"
BOT = {"id": "1", "username": "ladder", "discriminator": "0", "avatar": None, "bot": True}
ORGANISER, OTHER_ORGANISER, OWNER = 99, 98, 2
JOINED = "2026-01-01T00:00:00+00:00"
PERMISSIONS = str(1 << 10 | 1 << 11 | 1 << 14 | 1 << 15)  # View Channel, Send Messages, Embed Links and Attach Files.
_counter = itertools.count()


class Member(int):
    """An option's value that is a member's id."""


class Role(int):
    """An option's value that is a role's id."""


_OPTION_TYPES = {str: 3, int: 4, bool: 5, Member: 6, Role: 8, float: 10, bytes: 11}


def channel_of(server):
    return 100 * server


def organiser_of(server):
    """One who is busy on no other server, since a member has one slow job at a time."""
    return 10**9 + server


def snowflake():
    return (int(time.time() * 1000) - 1_420_070_400_000) << 22 | next(_counter) % (1 << 22)


def workers_of(pid):
    """On Linux."""
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for children in lists for child in children.read_text().split()]


def _json(body, status=200, **headers):
    return web.Response(body=json.dumps(body), status=status, headers={"Content-Type": "application/json", **headers})


def _unknown_channel():
    return _json({"code": 10003, "message": "Unknown Channel"}, 404)


async def _body(request):
    if request.content_type == "application/json":
        return await request.json()
    return json.loads((await request.post())["payload_json"])


async def start_afresh(module, *arguments, cwd, env):
    command = (sys.executable, "-m", module, *arguments)
    return await asyncio.create_subprocess_exec(*command, cwd=cwd, env=env, stderr=asyncio.subprocess.PIPE)


async def _read_log(process):
    while more := await process.stderr.read(1 << 16):
        process.said += more
    return bytes(process.said)


async def _nothing(_):
    pass


async def until(condition):
    """Waits for it, however slow the machine. The limit only ends a test that would hang."""
    async with asyncio.timeout(180):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


def role_of(server, position):
    return Role(server + (position << 40))


def _role(number):
    position = number >> 40
    return {"id": str(number), "name": f"r{position}", "permissions": PERMISSIONS, "position": position}


def _message(body, message_id, channel_id):
    blank = {
        "attachments": [],
        "mentions": [],
        "mention_roles": [],
        "mention_everyone": False,
        "pinned": False,
        "tts": False,
    }
    said = {
        "content": body.get("content") or "",
        "embeds": body.get("embeds", []),
        "components": body.get("components", []),
    }
    where = {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": BOT,
        "type": 0,
        "flags": body.get("flags", 0),
    }
    return blank | said | where | {"timestamp": JOINED, "edited_timestamp": None}


class Exchange:
    """One interaction, and what came back. Await it for the first embed, form or list of suggestions."""

    def __init__(self, server):
        self.server, self.message_id = server, snowflake()
        self.sent_at = time.perf_counter()
        self.acknowledged_after = self.answered_after = self.finished_after = None
        self.progress, self.body, self.later, self.requests = [], None, [], []
        self.has_file = False
        self.lost = None  # The replies that were refused, if all are.
        self._answered, self.followed_up = asyncio.Event(), asyncio.Event()

    def receive(self, body):
        elapsed = time.perf_counter() - self.sent_at
        self.acknowledged_after = self.acknowledged_after or elapsed
        if body.get("embeds") or body.keys() & {"custom_id", "choices"}:
            self.finished_after = elapsed
        if self.finished_after and not self.body:
            self.body, self.answered_after = body, elapsed
            self._answered.set()
        elif body.get("embeds"):
            self.later.append(body)
            self.followed_up.set()
        elif body.get("content"):
            self.progress.append(body["content"])

    def __await__(self):
        yield from asyncio.wait_for(self._answered.wait(), 180).__await__()
        return self

    @property
    def text(self):
        return json.dumps(self.body["embeds"], ensure_ascii=False)

    @property
    def message(self):
        return _message(self.body, self.message_id, channel_of(self.server))

    def button(self, label):
        """What follows a colon in its label may be left out."""
        controls = (control for row in self.body["components"] for control in row["components"])
        return next(b["custom_id"] for b in controls if label in (b.get("label"), b.get("label", "").partition(":")[0]))


class StandIn:
    """`faults` holds a status for each of the next replies to fail with.

    `posts` and `edits` hold what the bot has sent to channels by itself. A test can hold such a request up, or fail it,
    by replacing `before_post`, `after_post` or `before_edit`.
    """

    def __init__(self, servers=(1, 2), start=start_afresh):
        self._start = start
        self.servers, self.faults, self.identities, self.resumes = servers, [], [], 0
        self._exchanges, self._files, self._events, self._processes = {}, {}, [], []
        self.posts, self.post_requests, self.edits, self._by_nonce = [], [], [], {}
        self.before_post = self.after_post = self.before_edit = _nothing
        self.limited_channels = set()  # A post there is told to wait ten minutes.
        self.deleted_channels = set()
        self.loses_next = False  # Every reply to the next interaction is refused.
        self.logins = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        self.socket, self._connected = None, asyncio.Event()
        self.names = {}  # By member. Anyone else is called P and their id.

    def _member(self, number):
        manages = number in (ORGANISER, OTHER_ORGANISER, OWNER) or number >= organiser_of(0)
        user = {
            "id": str(number),
            "username": self.names.get(number, f"P{number}"),
            "discriminator": "0",
            "avatar": None,
        }
        return {"user": user, "roles": [], "joined_at": JOINED, "flags": 0, "permissions": "32" if manages else "0"}

    async def __aenter__(self):
        app = web.Application(client_max_size=64 << 20)
        app.router.add_get("/gateway{slash:/?}", self._gateway)
        app.router.add_route("*", "/{path:.*}", self._rest)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self.lichess = await LichessStandIn().__aenter__()
        return self

    async def __aexit__(self, *_):
        for process in self._processes:
            if process.returncode is None:
                process.kill()
            await process.wait()
        await self._runner.cleanup()
        await self.lichess.__aexit__()

    def crash_at(self, hook, process):
        """Kills the process at its next post. `hook` is "before_post" or "after_post"."""
        usual = getattr(self, hook)

        async def crash(_):
            setattr(self, hook, usual)
            process.kill()
            await process.wait()
            raise web.HTTPServiceUnavailable

        setattr(self, hook, crash)

    async def spawn(self, database, command=("bot", "run"), **settings):
        """The real process. Its log so far is in `process.said`; await `process.log` for all of it."""
        process = await self._start(
            "tests.loopback",
            str(self.port),
            *command,
            cwd=Path(database).parent,
            env=os.environ
            | {"PYTHONPATH": str(Path(__file__).parents[1]), "DISCORD_TOKEN": TOKEN, "DATABASE_PATH": str(database)}
            | {"LICHESS_URL": self.lichess.url}
            | settings,
        )
        process.said = bytearray()
        process.log = asyncio.create_task(_read_log(process))
        self._processes.append(process)
        return process

    @property
    def process(self):
        """The one that was started last."""
        return self._processes[-1]

    async def launch(self, *arguments, **settings):
        self._connected.clear()
        process = await self.spawn(*arguments, **settings)
        await asyncio.wait_for(self._connected.wait(), 180)
        return process

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            op, data = frame.json()["op"], frame.json()["d"]
            if op == 1:
                await socket.send_json({"op": 11})
            elif op == 2:
                self.identities.append(data)
                self.socket, self._events = socket, []
                await self._introduce(data.get("shard"))
                self._connected.set()
            elif op == 6:
                self.resumes += 1
                self.socket = socket
                for missed in self._events[data["seq"] :]:
                    await socket.send_str(missed)
                await self.dispatch("RESUMED", {})
        return socket

    async def _introduce(self, shard):
        ready = {
            "user": BOT,
            "session_id": "s",
            "resume_gateway_url": f"ws://127.0.0.1:{self.port}/gateway",
            "shard": shard,
            "application": {"id": "1", "flags": 0},
            "guilds": [{"id": str(s), "unavailable": True} for s in self.servers],
        }
        await self.dispatch("READY", ready)
        for server in self.servers:
            roles = [_role(role_of(server, position)) for position in range(9)]
            roles.append(_role(own := role_of(server, 9)) | {"permissions": str(1 << 28)})  # Manage Roles.
            channels = [
                {"id": str(channel_of(server) + n), "type": 0, "name": f"c{n}", "position": n} for n in range(20)
            ]
            guild = {
                "id": str(server),
                "name": "Club",
                "owner_id": str(OWNER),
                "unavailable": False,
                "member_count": 50,
            }
            members = [self._member(1) | {"roles": [str(own)]}]
            await self.dispatch("GUILD_CREATE", guild | {"roles": roles, "channels": channels, "members": members})

    async def dispatch(self, kind, data):
        self._events.append(frame := json.dumps({"op": 0, "t": kind, "s": len(self._events) + 1, "d": data}))
        if not self.socket.closed:
            await self.socket.send_str(frame)

    async def _rest(self, request):
        match request.match_info["path"].split("/"):
            case ["cdn", name]:
                return web.Response(body=self._files[name])
            case ["api", "users", "@me"]:
                return _json(BOT) if request.headers["Authorization"] == f"Bot {TOKEN}" else _json({"code": 0}, 401)
            case ["api", "oauth2", *_]:
                about = {"id": "1", "name": "ladder", "description": "", "icon": None, "verify_key": "", "owner": BOT}
                return _json(about | {"bot_public": True, "bot_require_code_grant": False})
            case ["api", "gateway", "bot"]:
                url = f"ws://127.0.0.1:{self.port}/gateway"
                return _json({"url": url, "shards": 1, "session_start_limit": self.logins})
            case ["api", "applications", *_]:
                return _json([])
            case ["api", "guilds", _, "members", member]:
                return _json(self._member(int(member)))
            case ["api", "guilds", _, "members", _, "roles", _]:
                return web.Response(status=204)
            case ["api", "channels", channel_id, "messages"]:
                return await self._post(await _body(request) | {"channel_id": int(channel_id)})
            case ["api", "channels", _, "messages", _] if request.method == "DELETE":
                return web.Response(status=204)
            case ["api", "channels", channel_id, "messages", message_id] if request.method == "GET":
                return _json(_message({}, message_id, channel_id))
            case ["api", "channels", channel_id, "messages", message_id]:
                where = {"channel_id": int(channel_id), "message_id": int(message_id)}
                return await self._edit(await _body(request) | where)
            case ["api", "interactions" | "webhooks" as kind, _, token, *_]:
                return await self._reply(request, self._exchanges[token], is_callback=kind == "interactions")
        raise web.HTTPNotFound

    async def _post(self, body):
        """As with Discord, a nonce that was seen before makes no new message."""
        self.post_requests.append(body)
        if body["channel_id"] in self.limited_channels:
            return _json({"code": 0, "message": "Rate limited", "retry_after": 600}, 429, Via="1.1 stand-in")
        if body["channel_id"] in self.deleted_channels:
            return _unknown_channel()
        await self.before_post(body)
        if not (body.get("enforce_nonce") and body["nonce"] in self._by_nonce):
            self.posts.append(body)
            self._by_nonce[body.get("nonce")] = _message(body, snowflake(), body["channel_id"])
        await self.after_post(body)
        return _json(self._by_nonce[body.get("nonce")])

    async def _edit(self, body):
        await self.before_edit(body)
        self.edits.append(body)
        return _json(_message(body, body["message_id"], body["channel_id"]))

    def posted(self, body, server=1):
        """Returns one of `posts` as an exchange, so that its buttons can be pressed."""
        exchange = Exchange(server)
        exchange.body, exchange.message_id = body, int(self._by_nonce[body["nonce"]]["id"])
        return exchange

    def titles(self):
        """Of the bot's own posts."""
        return [body["embeds"][0].get("title") for body in self.posts]

    async def _reply(self, request, exchange, is_callback):
        if exchange.lost is not None:
            body = await _body(request) if request.can_read_body else {}
            exchange.lost.append(body.get("data", {}) if is_callback else body)
            return _json({"code": 10062, "message": "Unknown interaction"}, 404)
        if not is_callback and channel_of(exchange.server) in self.deleted_channels:
            return _unknown_channel()
        if self.faults:
            return _json({"code": 0, "message": "Fault", "retry_after": 0.05}, self.faults.pop(0), Via="1.1 stand-in")
        if request.method == "DELETE":
            return web.Response(status=204)
        body = await _body(request)
        exchange.requests.append((request.method, body))
        exchange.has_file |= request.content_type != "application/json"
        exchange.receive(said := body.get("data", {}) if is_callback else body)
        if is_callback:
            return _json({"interaction": {"id": "1", "type": 2, "response_message_id": str(exchange.message_id)}})
        return _json(_message(said, exchange.message_id, channel_of(exchange.server)))

    async def _interact(self, server, user, kind, data, **more):
        number = snowflake()
        payload = {
            "id": str(number),
            "token": str(number),
            "application_id": "1",
            "type": kind,
            "version": 1,
            "data": data,
            "guild_id": str(server),
            "channel": {"id": str(channel_of(server)), "type": 0, "name": "c0", "position": 0},
            "member": self._member(user),
            "app_permissions": PERMISSIONS,
            "attachment_size_limit": 10 << 20,
        }
        exchange = self._exchanges[str(number)] = Exchange(server)
        if self.loses_next:
            exchange.lost, self.loses_next = [], False
        await self.dispatch("INTERACTION_CREATE", payload | more)
        return exchange

    def _resolve(self, value, resolved):
        """Returns a value as Discord sends it, and adds the member, role or file that it stands for to `resolved`."""
        if isinstance(value, Member):
            resolved["members"][str(value)] = member = self._member(value)
            resolved["users"][str(value)] = member["user"]
        elif isinstance(value, Role):
            resolved["roles"][str(value)] = _role(value)
        elif isinstance(value, bytes):
            self._files[key := str(snowflake())] = value
            url = f"http://127.0.0.1:{self.port}/cdn/{key}"
            file = {"id": key, "filename": "f.csv", "size": len(value), "url": url, "proxy_url": url}
            resolved["attachments"][key] = file
            return key
        else:
            return value
        return str(value)

    def _typed(self, name, values, focused=None):
        resolved = defaultdict(dict)
        options = [
            {"name": option, "type": _OPTION_TYPES[type(value)], "value": self._resolve(value, resolved)}
            | ({"focused": True} if option == focused else {})
            for option, value in values.items()
        ]
        for member in re.findall(r"<@([0-9]+)>", str([value for value in values.values() if isinstance(value, str)])):
            self._resolve(Member(member), resolved)
        root, *nested = name.split()
        for child in nested:
            options = [{"name": child, "type": 1, "options": options}]
        return {"id": "1", "name": root, "type": 1, "options": options, "resolved": resolved}

    async def command(self, server, user, name, /, **values):
        """Sends it, and returns without waiting for the answer."""
        return await self._interact(server, user, 2, self._typed(name, values))

    async def autocomplete(self, server, user, name, option, typed):
        return await self._interact(server, user, 4, self._typed(name, {option: typed}, focused=option))

    async def member_menu(self, server, user, name, target):
        resolved = defaultdict(dict)
        data = {"id": "1", "name": name, "type": 2, "target_id": self._resolve(target, resolved), "resolved": resolved}
        return await self._interact(server, user, 2, data)

    async def click(self, exchange, user, label):
        return await self.use(exchange, user, {"custom_id": exchange.button(label), "type": 2})

    async def use(self, exchange, user, control, chosen=()):
        """Presses a button on `exchange`'s message, or chooses from a menu there."""
        resolved = defaultdict(dict)
        values = [str(self._resolve(value, resolved)) for value in chosen]
        data = {"custom_id": control["custom_id"], "component_type": control["type"], "values": values}
        return await self._interact(exchange.server, user, 3, data | {"resolved": resolved}, message=exchange.message)

    async def submit(self, exchange, user, form, text=None, **answers):
        """Fills in the form that a button on `exchange`'s message has opened. `text` goes in its first field.

        A list answers a menu. So does a member or a file, as a list of one.
        """
        shown, resolved, fields = (await form).body, defaultdict(dict), []
        for key, value in (answers or {shown["components"][0]["component"]["custom_id"]: text}).items():
            chosen = [self._resolve(each, resolved) for each in (value if isinstance(value, list) else [value])]
            answer = {"type": 4, "value": value} if isinstance(value, str) else {"type": 5, "values": chosen}
            fields.append({"type": 18, "component": {"custom_id": key} | answer})
        data = {"custom_id": shown["custom_id"], "components": fields, "resolved": resolved}
        return await self._interact(exchange.server, user, 5, data, message=exchange.message)

    async def another(self, server, user, name, /, **values):
        """Enters a game that is known to be another one, on a server that has the spoken language."""
        exchange = await self.ask(server, user, name, **values)
        if tr("Is this the same game?") not in exchange.text:
            return exchange
        exchange = await self.press(exchange, user, tr("Another game"))
        await asyncio.wait_for(exchange.followed_up.wait(), 180)
        exchange.body = exchange.later[0]
        return exchange

    async def ask(self, *arguments, **values):
        return await (await self.command(*arguments, **values))

    async def press(self, *arguments):
        return await (await self.click(*arguments))
