"""/help, arranged by what the reader wants to do."""

from dataclasses import replace
from typing import NamedTuple

from bot.ui import actions
from bot.ui.cards import AMBER, Menu, Reply, Row, card
from bot.ui.front_door import front_door
from bot.ui.rating_help import TOPICS
from bot.words import capitalised


class Task(NamedTuple):
    title: str
    commands: str  # For the first page, where it stands after the title.
    steps: list[str]
    is_for_organisers: bool = False
    needs_lichess: bool = False


class Reader(NamedTuple):
    is_organiser: bool
    has_lichess: bool  # The host has not turned it off, and the club may be one for chess.

    def is_shown(self, task: Task) -> bool:
        return (self.is_organiser or not task.is_for_organisers) and (self.has_lichess or not task.needs_lichess)


_TASKS = [
    Task(
        "Report a game",
        "`/report`, `/report-guest`, `/report-group`",
        [
            "Press **Report** on the board, or open your opponent's menu and choose Apps, **Report a game**. "
            "Your opponent confirms it.",
            "For a guest, type their name there or in `/report-guest`. An organiser confirms it.",
            "`/report` also takes an earlier day. `/report-group` takes a table of three or more.",
            "Each takes a screenshot as `proof`. In a dispute, press **Add proof**.",
        ],
    ),
    Task(
        "Answer a report",
        "`/pending`",
        [
            "Press **Confirm** under it, or **Dispute** to say what really happened. **Pending** lists all that waits.",
            "**Cancel** takes back your own report. Once a result counts, ask an organiser to correct it.",
        ],
    ),
    Task(
        "Find a game",
        "`/challenge`, `/teams`, `/queue`",
        [
            "**Challenge** suggests members near your rating, or takes anyone.",
            "`/teams` splits a group fairly.",
            "For a game now, press **Join** on a queue's card, which an organiser posts with `/queue open`. "
            "You are mentioned when it is full.",
        ],
    ),
    Task(
        "Play on Lichess",
        "`/lichess`",
        [
            "`/lichess link` proves your account, once.",
            "After a game against another linked member, pick it in `/lichess report`, or give its link. "
            "A rated game counts without confirmation.",
            "An organiser brings in a whole arena or Swiss with `/lichess import`.",
        ],
        needs_lichess=True,
    ),
    Task(
        "Play in an event",
        "`/event show`, `/series show`",
        [
            "Press **Join** on the event's newest message. You are mentioned when you are paired.",
            "After the game, press **My game** and say how it ended. **Table** shows who leads.",
            "Where it has **I'm here** and **Can't come**, press one each week: only those who are here are paired.",
            "On a challenge ladder, **Challenge** shows whom you can reach. `/series show` adds up several events.",
        ],
    ),
    Task(
        "See ratings",
        "`/leaderboard`, `/profile`, `/history`, `/versus`",
        [
            "**Me** shows your rating, rank and form. `/profile` shows anyone's, and `/leaderboard` the whole ladder.",
            "`/history` lists a player's games, and `/versus` compares two players.",
            "`/ladder list` has the rules, and `/season list` the past winners.",
        ],
    ),
    Task(
        "Check a sum",
        "`/elo`, `/calc`, `/match`",
        [
            "**Working** under a result shows every step, and so does `/match` for any game.",
            "`/elo 1500 1600 win` works one out. `/calc` has FIDE, Glicko and more.",
        ],
    ),
    Task("Get or erase my data", "`/privacy`", ["`/privacy export` sends it. `/privacy forget` erases your name."]),
    Task(
        "Set up the club",
        "`/setup`, `/server`, `/ladder`",
        [
            "`/setup` asks the kind of club, the time zone and a channel for the board. It also takes a spreadsheet "
            "or a list of players.",
            "`/server settings` names a role of organisers, and `/ladder settings` changes the rules.",
        ],
        is_for_organisers=True,
    ),
    Task(
        "Run an event",
        "`/event create`",
        [
            "Press **Organise**, then **New event**, or **Repeat** for the same again.",
            "Its newest message always has the next step: **Start**, **Enter results**, **Next round** and **End**.",
            "For a season, choose a Keizer or a challenge ladder. **Options** on an event's card takes attendance, "
            "and names a series. `/player tag` makes a prize list, such as Juniors.",
            "For a cup, choose Groups: its podium offers the knock-out. **Seeding** on the card orders the draw.",
        ],
        is_for_organisers=True,
    ),
    Task(
        "Enter results",
        "`/record`, `/sheet`, `/import`",
        ["**Organise**, then **Results sheet**, takes a night's games. `/record` takes one, and `/import` a file."],
        is_for_organisers=True,
    ),
    Task(
        "Fix a mistake",
        "`/fix`, `/player`",
        [
            "`/fix edit` changes a result, however old, and `/fix void` takes it out. You see who moves first.",
            "`/player` links a guest to a member, merges duplicates and retires leavers.",
        ],
        is_for_organisers=True,
    ),
    Task(
        "Print or end a season",
        "`/export`, `/season`",
        [
            "**Organise**, then **Print**, makes a PDF. `/export` has pictures and spreadsheets too.",
            "`/season end` keeps the final table.",
        ],
        is_for_organisers=True,
    ),
]


def _controls(reader: Reader) -> list[Row]:
    """Returns the board's buttons, and a menu whose values number the tasks and then the topics."""
    options = [(task.title, index) for index, task in enumerate(_TASKS) if reader.is_shown(task)]
    options += [(f"Ratings: {topic}", index) for index, topic in enumerate(TOPICS, len(_TASKS))]
    menu = Menu("Tell me more about…", actions.ChooseHelp(), options)
    return [*front_door(0, may_organise=reader.is_organiser), [menu]]


def _page(title: str, paragraphs: list[str]) -> Reply:
    return Reply(card(title, ["\n\n".join(paragraphs)]), private=True)


def rating_topic(topic: str) -> Reply:
    return _page(capitalised(topic), TOPICS[topic])


def first_page(reader: Reader, privacy_url: str | None) -> Reply:
    def lines(for_organisers: bool) -> list[str]:
        shown = filter(reader.is_shown, _TASKS)
        return [f"**{task.title}**: {task.commands}" for task in shown if task.is_for_organisers == for_organisers]

    fields = [
        ("Organising", lines(True)),
        ("Privacy policy", [privacy_url] if privacy_url else []),
    ]
    return Reply(card("What do you want to do?", lines(False), fields), _controls(reader), private=True)


def chosen_page(index: int, reader: Reader) -> Reply:
    title, paragraphs = [*((t.title, t.steps) for t in _TASKS), *((capitalised(t), TOPICS[t]) for t in TOPICS)][index]
    return replace(_page(title, paragraphs), rows=_controls(reader))


def outside_a_server(invite_url: str, privacy_url: str | None) -> Reply:
    fields = [
        ("Playing", [f"[Add me]({invite_url}) to your club's server to keep a ladder."]),
        ("Calculators", ["`/elo 1500 1600 win` shows the sum", "`/calc` has FIDE, Glicko and more"]),
        ("Privacy policy", [privacy_url] if privacy_url else []),
    ]
    return Reply(card("Club Ladder", fields=fields, footer="/help topic: explains how ratings work"), private=True)


def invitation(invite_url: str) -> Reply:
    lines = [
        "This server has my commands, but I am not a member of it. Results are kept, but I cannot update earlier "
        "messages, keep a board, see the organiser role or give roles.",
        f"Someone with Manage Server can [add me]({invite_url}).",
    ]
    return Reply(card("One step is missing", lines, colour=AMBER), private=True)
