"""/help, arranged by what the reader wants to do."""

from dataclasses import replace
from typing import NamedTuple

from bot.language import Phrase, tr
from bot.ui import actions
from bot.ui.cards import AMBER, Menu, Reply, Row, card
from bot.ui.front_door import front_door
from bot.ui.rating_help import TOPICS
from bot.words import capitalised, with_label


class Task(NamedTuple):
    title: Phrase
    commands: str  # For the first page, where it stands after the title.
    steps: list[Phrase]
    is_for_organisers: bool = False
    needs_lichess: bool = False


class Reader(NamedTuple):
    is_organiser: bool
    may_play_chess: bool
    has_lichess: bool  # The host has not turned it off, and the club may be one for chess.

    def is_shown(self, task: Task) -> bool:
        return (self.is_organiser or not task.is_for_organisers) and (self.has_lichess or not task.needs_lichess)


_TASKS = [
    Task(
        Phrase("Report a game"),
        "`/report`, `/report-guest`, `/report-group`",
        [
            Phrase(
                "Press **Report** on the board, or open your opponent's menu and choose Apps, **{menu}**. "
                "Your opponent confirms it.",
                menu="Report a game",  # A context menu's name is a command's, so it is not translated.
            ),
            Phrase("For a guest, type their name there or in `/report-guest`. An organiser confirms it."),
            Phrase("`/report` also takes an earlier day. `/report-group` takes a table of three or more."),
            Phrase("Each takes a screenshot as `proof`. In a dispute, press **Add proof**."),
        ],
    ),
    Task(
        Phrase("Answer a report"),
        "`/pending`",
        [
            Phrase(
                "Press **Confirm** under it, or **Dispute** to say what really happened. "
                "**Pending** lists all that waits."
            ),
            Phrase("**Cancel** takes back your own report. Once a result counts, ask an organiser to correct it."),
        ],
    ),
    Task(
        Phrase("Find a game"),
        "`/challenge`, `/teams`, `/queue`",
        [
            Phrase("**Challenge** suggests members near your rating, or takes anyone."),
            Phrase("`/teams` splits a group fairly."),
            Phrase(
                "For a game now, press **Join** on a queue's card, which an organiser posts with `/queue open`. "
                "You are mentioned when it is full."
            ),
        ],
    ),
    Task(
        Phrase("Play on Lichess"),
        "`/lichess`",
        [
            Phrase("`/lichess link` proves your account, once."),
            Phrase(
                "After a game against another linked member, pick it in `/lichess report`, or give its link. "
                "A rated game counts without confirmation."
            ),
            Phrase("An organiser brings in a whole arena or Swiss with `/lichess import`."),
        ],
        needs_lichess=True,
    ),
    Task(
        Phrase("Play in an event"),
        "`/event show`, `/series show`",
        [
            Phrase("Press **Join** on the event's newest message. You are mentioned when you are paired."),
            Phrase("After the game, press **My game** and say how it ended. **Table** shows who leads."),
            Phrase(
                "Where it has **I'm here** and **Can't come**, press one each week: only those who are here are paired."
            ),
            Phrase(
                "On a challenge ladder, **Challenge** shows whom you can reach. `/series show` adds up several events."
            ),
        ],
    ),
    Task(
        Phrase("See ratings"),
        "`/leaderboard`, `/profile`, `/history`, `/versus`",
        [
            Phrase(
                "**Me** shows your rating, rank and form. "
                "`/profile` shows anyone's, and `/leaderboard` the whole ladder."
            ),
            Phrase("`/history` lists a player's games, and `/versus` compares two players."),
            Phrase("`/ladder list` has the rules, and `/season list` the past winners."),
        ],
    ),
    Task(
        Phrase("Check a sum"),
        "`/elo`, `/calc`, `/match`",
        [
            Phrase("**Working** under a result shows every step, and so does `/match` for any game."),
            Phrase("`/elo 1500 1600 win` works one out. `/calc` has FIDE, Glicko and more."),
        ],
    ),
    Task(
        Phrase("Get or erase my data"),
        "`/privacy`",
        [Phrase("`/privacy export` sends it. `/privacy forget` erases your name.")],
    ),
    Task(
        Phrase("Set up the club"),
        "`/setup`, `/server`, `/ladder`",
        [
            Phrase(
                "`/setup` asks the language, the kind of club, the time zone and a channel for the board. "
                "It also takes a spreadsheet or a list of players."
            ),
            Phrase("`/server settings` names a role of organisers, and `/ladder settings` changes the rules."),
        ],
        is_for_organisers=True,
    ),
    Task(
        Phrase("Run an event"),
        "`/event create`",
        [
            Phrase("Press **Organise**, then **New event**, or **Repeat** for the same again."),
            Phrase(
                "Its newest message always has the next step: **Start**, **Enter results**, **Next round** and **End**."
            ),
            Phrase(
                "For a season, choose a Keizer or a challenge ladder. **Options** on an event's card takes attendance, "
                "and names a series. `/player tag` makes a prize list, such as Juniors."
            ),
            Phrase(
                "For a cup, choose Groups: its podium offers the knock-out. **Seeding** on the card orders the draw."
            ),
        ],
        is_for_organisers=True,
    ),
    Task(
        Phrase("Enter results"),
        "`/record`, `/sheet`, `/import`",
        [
            Phrase(
                "**Organise**, then **Results sheet**, takes a night's games. "
                "`/record` takes one, and `/import` a file."
            )
        ],
        is_for_organisers=True,
    ),
    Task(
        Phrase("Fix a mistake"),
        "`/fix`, `/player`",
        [
            Phrase("`/fix edit` changes a result, however old, and `/fix void` takes it out. You see who moves first."),
            Phrase("`/player` links a guest to a member, merges duplicates and retires leavers."),
        ],
        is_for_organisers=True,
    ),
    Task(
        Phrase("Print or end a season"),
        "`/export`, `/season`",
        [
            Phrase("**Organise**, then **Print**, makes a PDF. `/export` has pictures and spreadsheets too."),
            Phrase("`/season end` keeps the final table."),
        ],
        is_for_organisers=True,
    ),
]


def _controls(reader: Reader) -> list[Row]:
    """Returns the board's buttons, and a menu whose values number the tasks and then the topics."""
    options = [(str(task.title), index) for index, task in enumerate(_TASKS) if reader.is_shown(task)]
    options += [
        (tr("Ratings: {topic}", topic=topic.title), index)
        for index, topic in enumerate(TOPICS.values(), len(_TASKS))
        if reader.may_play_chess or not topic.is_about_chess
    ]
    menu = Menu(tr("Tell me more about…"), actions.ChooseHelp(), options)
    return [*front_door(0, may_organise=reader.is_organiser), [menu]]


def _page(title: Phrase, paragraphs: list[Phrase]) -> Reply:
    return Reply(card(capitalised(str(title)), ["\n\n".join(map(str, paragraphs))]), private=True)


def rating_topic(topic: str) -> Reply:
    return _page(TOPICS[topic].title, TOPICS[topic].paragraphs)


def first_page(reader: Reader, privacy_url: str | None) -> Reply:
    def lines(for_organisers: bool) -> list[str]:
        shown = filter(reader.is_shown, _TASKS)
        return [
            with_label(f"**{task.title}**", task.commands) for task in shown if task.is_for_organisers == for_organisers
        ]

    fields = [
        (tr("Organising", context="heading in /help"), lines(True)),
        (tr("Privacy policy"), [privacy_url] if privacy_url else []),
    ]
    return Reply(card(tr("What do you want to do?"), lines(False), fields), _controls(reader), private=True)


def chosen_page(index: int, reader: Reader) -> Reply:
    title, paragraphs = [*((t.title, t.steps) for t in _TASKS), *((t.title, t.paragraphs) for t in TOPICS.values())][
        index
    ]
    return replace(_page(title, paragraphs), rows=_controls(reader))


def outside_a_server(invite_url: str, privacy_url: str | None) -> Reply:
    fields = [
        (
            tr("Playing", context="heading in /help"),
            [tr("[Add me]({url}) to your club's server to keep a ladder.", url=invite_url)],
        ),
        (tr("Calculators"), [tr("`/elo 1500 1600 win` shows the sum"), tr("`/calc` has FIDE, Glicko and more")]),
        (tr("Privacy policy"), [privacy_url] if privacy_url else []),
    ]
    return Reply(card("Club Ladder", fields=fields, footer=tr("/help topic: explains how ratings work")), private=True)


def invitation(invite_url: str) -> Reply:
    lines = [
        tr(
            "This server has my commands, but I am not a member of it. Results are kept, but I cannot update earlier "
            "messages, keep a board, see the organiser role or give roles."
        ),
        tr("Someone with Manage Server can [add me]({url}).", url=invite_url),
    ]
    return Reply(card(tr("One step is missing"), lines, colour=AMBER), private=True)
