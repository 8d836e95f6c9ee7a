"""Sends a club's commands and presses to the real process, one at a time, and notes how long each took."""

import itertools
import random
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any, NamedTuple

from benchmarks.measuring import elo, redrawn
from benchmarks.sweep.clubs import REGULARS, Size
from bot.ui.cards import RED
from tests.standin import OWNER, Exchange, Member, StandIn

BOSS = OWNER  # The organiser. The owner may also hand out roles.
Json = dict[str, Any]


class Step(NamedTuple):
    name: str  # A command, as "/fix void"; an action's name; or an option with suggestions, as "/profile player:".
    case: str  # Tells apart uses of one name whose work differs.
    is_by_member: bool

    def __str__(self) -> str:
        return f"`{self.name}`{f' ({self.case})' if self.case else ''}"


def _controls(body: Json) -> Iterator[Json]:
    controls = (control for row in body.get("components") or () for control in row["components"])
    return (control for control in controls if not control.get("disabled"))


def _action(custom_id: str) -> str:
    return custom_id.partition(":")[0]


class Club:
    """One server. A scene names a button by its action, and the newest message that has such a button is used."""

    def __init__(self, size: Size, discord: StandIn, bare: StandIn) -> None:
        self.size, self.discord, self._bare = size, discord, bare
        self.dice, self.numbers = random.Random(size.server), itertools.count(1)
        self.times: defaultdict[Step, list[float]] = defaultdict(list)
        self.floors: list[float] = []
        self.with_pictures: set[Step] = set()
        self.last = self._form = self._form_message = Exchange(size.server)
        self._last_step = Step("", "", is_by_member=False)
        self._messages: list[Exchange] = []
        discord.names |= size.members

    def regulars(self, count: int) -> list[Member]:
        return list(map(Member, self.dice.sample(list(self.size.members)[:REGULARS], count)))

    def newcomer(self, name: str | None = None) -> Member:
        member = Member(self.size.server * 10**7 + next(self.numbers))
        self.discord.names[member] = name or self.new_name()
        return member

    def new_name(self) -> str:
        return " ".join("".join(self.dice.choices("bdgkmnprstvaeiou", k=7)).title() for _ in range(2))

    def name(self, member: int) -> str:
        return str(self.discord.names[member])

    def clear_screen(self) -> None:
        self._messages.clear()

    def _see(self, body: Json, message_id: int) -> None:
        message = Exchange(self.size.server)
        message.body, message.message_id = body, message_id
        self._messages.append(message)

    async def _time(self, step: Step, send: Callable[[], Awaitable[Exchange]], pressed: Exchange | None = None) -> None:
        """The bare bot answers once just before, so both wake from idle, and a noisy moment falls on both."""
        self.floors.append((await elo(self._bare, 1)).answered_after)
        posts = len(self.discord.posts)
        self.last, self._last_step = await (await send()), step
        await redrawn(self.discord)
        for _, request in self.last.requests:
            if (body := request.get("data", request)).get("embeds"):
                self._see(body, pressed.message_id if pressed and request.get("type") == 7 else self.last.message_id)
        for post in self.discord.posts[posts:]:
            self._see(post, self.discord.posted(post).message_id)
        embed = (self.last.body.get("embeds") or [{}])[0]
        is_refusal = (embed.get("color") == RED and not self.last.body.get("components")) or "⚠️" in str(embed)[:60]
        if is_refusal != step.case.startswith("refused"):
            raise RuntimeError(f"{step} got {self.last.body}")
        if "custom_id" in self.last.body:
            self._form, self._form_message = self.last, pressed or self.last
        self.times[step].append(self.last.finished_after)
        if self.last.has_file and "image" in embed:
            self.with_pictures.add(step)

    async def type(self, user: int, command: str, case: str = "", /, **options: object) -> None:
        step = Step(f"/{command}", case, user != BOSS)
        await self._time(step, lambda: self.discord.command(self.size.server, user, command, **options))

    async def suggest(self, user: int, command: str, option: str, typed: str) -> None:
        step = Step(f"/{command} {option}:", "", user != BOSS)
        await self._time(step, lambda: self.discord.autocomplete(self.size.server, user, command, option, typed))

    async def member_menu(self, user: int, name: str, target: Member) -> None:
        await self._time(Step(name, "", True), lambda: self.discord.member_menu(self.size.server, user, name, target))

    def offers(self, action: str) -> bool:
        """Returns whether the last answer has such a control."""
        return any(_action(c["custom_id"]) == action for body in self._answers() for c in _controls(body))

    def _answers(self) -> list[Json]:
        return [self.last.body, *self.last.later]

    def _find(self, action: str) -> tuple[Exchange, list[Json]]:
        for message in reversed(self._messages):
            if found := [c for c in _controls(message.body) if _action(c["custom_id"]) == action]:
                return message, found
        raise RuntimeError(f"No message has {action}. {self._last_step} got {self._answers()}")

    async def press(self, user: int, action: str, case: str = "", *, nth: int = 0, choose: Sequence[Any] = ()) -> None:
        """Uses the `nth` such control. In a menu of options, `choose` holds their places; by default, the first."""
        message, found = self._find(action)
        control = found[nth]
        chosen = [control["options"][place]["value"] for place in choose or [0]] if "options" in control else choose
        await self._time(
            Step(action, case, user != BOSS), lambda: self.discord.use(message, user, control, chosen), message
        )

    def field(self, key: str) -> Json:
        return next(
            label["component"] for label in self._form.body["components"] if label["component"]["custom_id"] == key
        )

    async def submit(self, user: int, case: str = "", /, **answers: object) -> None:
        """Sends the form that was opened last. A menu that is not answered keeps its default, or its first option."""
        fields = (label["component"] for label in self._form.body["components"])
        menus = {field["custom_id"]: field["options"] for field in fields if field["type"] == 3}
        usual = {key: [max(options, key=lambda o: o.get("default", False))["value"]] for key, options in menus.items()}
        message = self._form_message if self._form_message.body.get("embeds") else self._messages[-1]
        step = Step(_action(self._form.body["custom_id"]), case, user != BOSS)
        await self._time(step, lambda: self.discord.submit(message, user, self._form, **usual | answers), message)

    async def answer_questions(self, user: int) -> None:
        """Says that a game is another, if an earlier scene has given the same players one."""
        asked = self._last_step
        while self.offers("another-game"):
            await self.press(user, "another-game", f"after {asked.name} {asked.case}".rstrip())

    async def apply(self) -> None:
        """Presses Apply, if the last answer is a preview."""
        await self.answer_questions(BOSS)
        if self.offers("apply"):
            await self.press(
                BOSS, "apply", self._last_step.name + (f", {case}" if (case := self._last_step.case) else "")
            )

    async def change(self, command: str, case: str = "", /, **options: object) -> None:
        await self.type(BOSS, command, case, **options)
        await self.apply()
