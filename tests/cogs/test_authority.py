"""Every command and button is either open to members or refused to them. A new one must be put in a list."""

import sqlite3
from contextlib import closing

import pytest
from discord import app_commands

OPEN_COMMANDS = {
    "elo", "help", "report", "report-group", "report-guest", "pending", "leaderboard", "profile", "history", "match", "versus",
    "challenge", "privacy export", "privacy forget", "ladder list", "season list", "teams", "event show", "event list", "series show",
    "lichess link", "lichess report",
}  # fmt: skip
ORGANISER_LINES = [
    "/record @Ann @Bob win", "/sheet", "/fix void 1", "/fix restore 1", "/fix edit 1 result:loss", "/fix rating @Cy 3000",
    "/fix import 1", "/fix log", "/player add X", "/player link Bobby @Cy", "/player merge Bobby Y", "/player rename Y Z",
    "/player retire Y", "/player forget Y", "/ladder create x", "/ladder settings", "/ladder settings k:99",
    "/ladder archive", "/ladder board", "/ladder tier Gold top:1", "/server settings", "/server settings timezone:UTC",
    "/season end S", "/season reopen", "/import games.csv", "/export matches", "/player suspend Y", "/fix void-many Y", "/ladder tune",
    "/player match", "/setup", "/event create N night", "/event add Y",
    "/event remove Y", "/event bye Y", "/event next", "/event pair Y Bob", "/event undo", "/event result Y Bob win", "/event end",
    "/event here Y", "/event away Y", "/series settings", "/series settings best:2", "/player tag Y Juniors",
    "/event seed Y", "/event places Y>Bob", "/queue open 2", "/queue close", "/lichess import abcdefgh",
]  # fmt: skip
OPEN_BUTTONS = {
    "pending", "leaderboard", "seasons", "find-me", "history", "my-working", "challenge", "accept", "decline", "played",
    "same-game", "another-game", "dispute", "open-pending", "rematch", "report-rematch", "say-result", "ask-score",
    "say-score", "say-unplayed", "ask-organisers", "withdraw-dispute", "accept-correction", "reject-correction",
    "erase", "earlier-games", "read-numbers", "teams-rematch", "say-side", "other-teams", "team-won", "event-game", "join", "join-with", "leave", "my-game", "event-table", "event-round", "explain-rank", "events", "choose-game",
    "report-pairing", "ask-pairing-score", "say-pairing-score", "open-report", "report", "say-name", "open-challenge", "challenge-member", "me", "help", "run-event",
    "here", "here-with", "away", "reach", "challenge-entrant", "series", "explain-series", "ask-places", "say-places", "game-table",
    "ask-for-proof", "add-proof", "queue-join", "queue-leave", "queue-ready", "queue-again", "lichess-check", "lichess-pick",
    "lichess-games", "ask-table", "say-table",
}  # fmt: skip
ORGANISER_BUTTONS = [
    "apply:{held}", "discard:{held}", "keep-repeats:{held}", "mend-sheet:{held}", "log:1", "change:2:{tag}",
    "change-to:2:2:{tag}", "link:{member}:{guest}", "no-link:{member}:{guest}", "confirm:2:0:{tag}", "cancel:2:0:{tag}",
    "take-correction:2:0:{tag}", "uphold:2:0:{tag}", "answer:{held}:0:0", "start-again:{held}", "open-matching",
    "adopt-rules:{held}:0", "choose-setting:1:0", "tune:1", "match-players:0", "match-players:1",
    "pick-guests:1", "add-guests:1:1:0", "next-round:1", "end-event:1", "count-rows:{held}", "choose-round:{held}:1", "open-sheet:1:0:0:0",
    "move-event:1", "set-up", "set-up-kind:0:0:0:0", "set-up-zone:0:0:0:0", "set-up-city:0:0:0:0", "set-up-channel:0:0:0:0",
    "set-up-language:0:0:0:0", "set-up-apply:0:0:0:0", "ask-for-file", "ask-for-players", "settings:0", "choose-style:0", "choose-organisers", "ladder-settings:0",
    "organise:0", "ask-for-event:0", "repeat-event:1", "new-sheet:0", "open-printing:0", "print:0",
    "ask-for-entrants:1", "enter-results:1", "set-pairing:1:1:0", "event-sheet:1",
    "attendance:1", "tick:1:1:0:1:0", "tick-the-rest:1:1", "late-games:1", "postpone:1", "ask-for-options:1", "print-series:1",
    "settle-challenge:1:0:0", "settle-challenge:1:1:0", "ask-for-seeding:1", "ask-for-teams:1", "mean-known-player:{held}", "play-on:1", "ask-pairing-result:1:1",
    "queue-manage:1", "queue-clear:1", "queue-ask-replace:1", "teams-ask-replace:1",
]  # fmt: skip


def dump(club):
    with closing(sqlite3.connect(club.path)) as db:
        return list(db.iterdump())


async def test_an_ordinary_member_is_refused_everything_of_an_organisers(club, tmp_path):
    (tmp_path / "games.csv").write_text("winner,loser\nBob Lee,Y")
    await club.apply("/import games.csv")
    (await club("Ann: /report @Bob win")).shows("the guest Bob Lee")
    await club("/fix void 1")
    before = dump(club)
    for line in ORGANISER_LINES:
        (await club(f"Cy: {line}")).refuses("Only an organiser")
    ids = {"held": club.newest_id("proposals"), "tag": club.tag(2)}
    ids |= {"member": club.player_id("Bob"), "guest": club.player_id("Bob Lee")}
    for button in ORGANISER_BUTTONS:
        said = (await club.click_id("Cy", button.format(**ids))).refuses()
        assert "organiser" in said or "someone else" in said
    assert dump(club) == before

    commands = {c.qualified_name for c in club.env.bot.tree.walk_commands() if isinstance(c, app_commands.Command)}
    untried = {name for name in commands if not any(f"{line} ".startswith(f"/{name} ") for line in ORGANISER_LINES)}
    assert {name for name in untried if not name.startswith("calc ")} == OPEN_COMMANDS
    assert club.env.bot.click_handlers.keys() - {b.split(":")[0] for b in ORGANISER_BUTTONS} == OPEN_BUTTONS | {
        "sheet",
        "type-setting",
        "file",
        "players",
        "create-event",
        "add-typed",
        "event-options",
        "event-seeding",
        "event-teams",
        "say-pairing-result",
        "queue-replace",
        "teams-replace",
    }


async def test_just_the_organisers_commands_are_labelled_and_none_is_hidden(club):
    for command in club.env.bot.tree.walk_commands():
        assert command.default_permissions is None
        if isinstance(command, app_commands.Command):
            is_theirs = any(f"{line} ".startswith(f"/{command.qualified_name} ") for line in ORGANISER_LINES)
            assert command.description.startswith("Organisers: ") == is_theirs, command.qualified_name


@pytest.mark.parametrize(
    ("opening", "answers"),
    [
        (["/setup", "Apply", "Paste players"], "Zed"),
        (["/setup", "Apply", "Import a spreadsheet"], "games.csv"),
        (["/setup", "Another city…"], "Lima"),
        (["/help", "Organise", "New event"], "name:Cup"),
        (["/event create N night", "Add guests", "New guests or members"], "guests:Zed"),
        (["/event create N keizer", "Who is here", "Walk-ins"], "guests:Zed"),
        (["/event create N keizer", "Options"], "series:Tour"),
        (["/queue open 2", "Join", "Manage", "Replace a player"], "leaving:Eve"),
        (["/event create N swiss", "Seeding"], "order:entry"),
        (
            [
                "/event create N tables",
                "/event add @Ann,@Bob,@Cy",
                "Start",
                "Apply",
                "Enter results",
                "Board 1: places",
            ],
            'numbers:"Ann 1 Bob 2 Cy 3" meaning:places',
        ),
    ],
)
async def test_the_front_doors_forms_are_checked_again_when_they_are_sent(club, tmp_path, opening, answers):
    (tmp_path / "games.csv").write_text("winner,loser\nX,Y")
    club.members["Eve"] = club.guild.add_member(club.env.create_user("Eve"), roles=[club.guild.create_role("Staff")])
    await club("/server settings organiser_role:Staff")
    for line in opening:
        await club(f"Eve: {line}")
    await club.slash("Olga", "server settings", no_organiser_role=True)
    before = dump(club)
    (await club(f"Form: {answers}")).refuses("Only an organiser")
    assert dump(club) == before


async def test_a_form_is_checked_again_when_it_is_sent(club):
    role = club.guild.create_role("Committee")
    eve = club.guild.add_member(club.env.create_user("Eve"), roles=[role])
    await club("/server settings organiser_role:Committee")
    form = await eve.slash(club.channel, "sheet")
    await club("/server settings no_organiser_role:true")
    assert "Only an organiser" in (await eve.submit_modal(form, {"games": "A beat B"})).response.embeds[0].description
