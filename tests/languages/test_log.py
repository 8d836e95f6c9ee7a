"""The log and organisers' changes: entries hold keys and numbers, and are worded in the language of the day."""

import json
from datetime import UTC, datetime

import pytest

from bot.language import LANGUAGES, speaking, tr
from bot.services.core import log_wording
from bot.services.core.log_entries import LogKind

pytestmark = pytest.mark.real_languages


def in_german(message, **values):
    with speaking(LANGUAGES["de"]):
        return tr(message, **values)


async def log_with(club, kind, **details):
    """Returns the log, once its one entry has been replaced. Ann and Bob are the first two entrants."""
    await club.play("Ann>Bob")
    entrants = [[club.player_id("Ann")], [club.player_id("Bob")]]
    stored = json.dumps({"event": "Cup", "round": 2, "ladder": "main", "entrants": entrants} | details)
    club.sql("UPDATE log SET kind = ?, details = ?", kind, stored)
    return await club("/fix log")


def test_every_kind_has_one_sentence():
    assert sorted(kind.name for kind in (*log_wording._SENTENCES, *log_wording._COMPOSED)) == sorted(
        LogKind.__members__
    )


@pytest.mark.parametrize(
    ("kind", "details", "expected"),
    [
        ("give_bye", {"points": "0.5"}, "out of round 2 of Cup, scoring 0.5"),
        ("give_bye", {"format": "keizer", "bye": "full-bye"}, "scoring as “club duty”"),
        ("event_result", {"ending": "forfeit-loss"}, "to a win by forfeit for the second"),
        ("event_result", {"ending": "postponed"}, "Postpone the game of Ann and Bob in round 2 of Cup"),
        ("undo_import", {"batch": 3, "voided": 1}, "void 1 match\n"),
        ("undo_import", {"batch": 3, "voided": 2}, "void 2 matches\n"),
        ("import", {"new_batch": 1, "new_facts": {"match": 0, "season": 1, "member": 2}}, "main: 1 season, 2 members"),
        ("change_event", {"settings": {"courts": 1, "reach": None}}, "Cup: 1 court; the default reach"),
        ("change_event", {"settings": {"bye_points": 0}}, "a bye scores 0 points"),
        ("change_ladder", {"settings": {"qualify_games": 0, "inactive_days": 0}}, "0 games for a rank; nobody goes"),
        ("change_server", {"settings": {"language": "de", "board_word": "court"}}, "language Deutsch; say “Court 1”"),
    ],
)
async def test_stored_keys_and_numbers_are_worded(club, kind, details, expected):
    (await log_with(club, kind, **details)).shows(expected)


@pytest.mark.parametrize(
    ("kind", "details", "expected"),
    [
        ("juggle", {}, "juggle"),
        ("give_bye", {"format": "lottery", "bye": "lucky"}, "“lucky”"),
        ("event_result", {"ending": "abandoned"}, "of Cup to abandoned"),
        ("import", {"new_batch": 1, "new_facts": {"trophy": 2}}, "main: 2 trophy"),
        ("change_server", {"settings": {"kind": "darts", "language": "nl", "size": 3}}, "darts; language nl; size 3"),
    ],
)
async def test_an_unknown_key_is_shown_as_it_is_stored(club, kind, details, expected):
    (await log_with(club, kind, **details)).shows(expected)


async def test_points_that_were_stored_as_text_get_a_decimal_comma(club):
    await log_with(club, "give_bye", points="0.5")
    await club("/server settings language:de")
    (await club("/fix log")).shows("0,5")


async def test_a_former_name_is_stored_alike_in_any_language_and_can_be_erased(club):
    await club("/player add Xavier")
    await club("/server settings language:de")
    await club("/player rename Xavier Yves")
    assert club.sql("SELECT reason FROM reasons") == [("was Xavier",)]
    await club("/player forget Yves")
    await club(in_german("Apply"))
    assert club.sql("SELECT reason FROM reasons") == [("was [erased]",)]
    assert club.sql("SELECT name FROM players WHERE forgotten") == [("Former player",)]


async def test_an_erased_players_name_is_shown_and_found_in_the_servers_language_and_exported_in_english(club):
    for name in ("Xavier", "Yves"):
        await club(f"/player add {name}")
    await club.play("Ann>Xavier", "Ann>Yves")
    await club.apply("/season end Spring")
    for name in ("Xavier", "Yves"):
        await club(f"/player forget {name}")
        await club("Apply")
    await club("/server settings language:fr")
    for line in ("/match 2", "/history @Ann", "/leaderboard season:Spring"):
        assert "Former" not in (await club(line)).shows("Ancien joueur (2)")
    (await club('/profile "Ancien joueur (2)"')).shows("1485")
    (await club('/player rename @Ann "Ancien joueur"')).refuses()
    preview = await club('/fix rating "Ancien joueur" 1400')
    await club("/server settings language:de")
    (await club.click("Olga", preview, "Appliquer")).shows("Ehemaliger Spieler", "1400")
    assert {row["player2"] for row in await club.rows("/export matches")} >= {"Former player", "Former player (2)"}


async def test_a_suggestions_label_is_read_in_the_servers_language_and_in_english(club):
    await club("/player add Hana")
    await club("/server settings language:de")
    for number, label in enumerate(("guest", in_german("guest", context="follows a name in a suggestion"))):
        await club(f'/player tag "Hana · {label}" Tag{number}')
    assert club.sql("SELECT name FROM tags ORDER BY name") == [("Tag0",), ("Tag1",)]


@pytest.mark.parametrize("length", ["2 weeks", "2 Wochen", "für zwei Wochen", "2 semanas", "14 jours"])
async def test_a_suspensions_length_is_read_in_any_language(club, length):
    await club(f'/player suspend @Ann until:"{length}"')
    ((until,),) = club.sql("SELECT suspended_until FROM players WHERE name = 'Ann'")
    assert f"{datetime.fromtimestamp(until / 1000, UTC):%Y-%m-%d %H}" == "2026-01-15 00"


async def test_a_persons_own_data_is_the_same_in_any_language(club):
    await club("/record @Ann @Bob win score:2.5-1.5")
    english = await club.download("Ann: /privacy export")
    await club("/server settings language:de")
    assert await club.download("Ann: /privacy export") == english
