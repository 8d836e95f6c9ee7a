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


_TASKS = [
    Task(
        "Report a game",
        "`/report`, `/report-guest`, `/report-group`",
        [
            "Press **Report** on the board, or open your opponent's menu and choose Apps, **Report a game**. "
            "Your opponent confirms it.",
            "For a guest, type their name there or in `/report-guest`. An organiser confirms it.",
            "`/report` also takes an earlier day. `/report-group` takes a table of three or more.",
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
        "`/challenge`, `/teams`",
        ["**Challenge** suggests members near your rating, or takes anyone.", "`/teams` splits a group fairly."],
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


def _controls(is_organiser: bool) -> list[Row]:
    """Returns the board's buttons, and a menu whose values number the tasks and then the topics."""
    options = [(task.title, index) for index, task in enumerate(_TASKS) if is_organiser or not task.is_for_organisers]
    options += [(f"Ratings: {topic}", index) for index, topic in enumerate(TOPICS, len(_TASKS))]
    return [*front_door(0, may_organise=is_organiser), [Menu("Tell me more about…", actions.ChooseHelp(), options)]]


def _page(title: str, paragraphs: list[str]) -> Reply:
    return Reply(card(title, ["\n\n".join(paragraphs)]), private=True)


def rating_topic(topic: str) -> Reply:
    return _page(capitalised(topic), TOPICS[topic])


def first_page(is_organiser: bool, privacy_url: str | None) -> Reply:
    def lines(for_organisers: bool) -> list[str]:
        return [f"**{task.title}**: {task.commands}" for task in _TASKS if task.is_for_organisers == for_organisers]

    fields = [
        ("Organising", lines(True) if is_organiser else []),
        ("Privacy policy", [privacy_url] if privacy_url else []),
    ]
    return Reply(card("What do you want to do?", lines(False), fields), _controls(is_organiser), private=True)


def chosen_page(index: int, is_organiser: bool) -> Reply:
    title, paragraphs = [*((t.title, t.steps) for t in _TASKS), *((capitalised(t), TOPICS[t]) for t in TOPICS)][index]
    return replace(_page(title, paragraphs), rows=_controls(is_organiser))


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
