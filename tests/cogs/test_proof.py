"""A picture on a report or a dispute."""

import json

import pytest

from bot.demo.transcript import text_of
from tests.club import DAY, PNG

OTHER = b"\xff\xd8\xff another made-up picture"


async def report(club, member="Ann", opponent="Bob", result="win", proof=("shot.png", PNG), **options):
    return await club.slash(member, "report", opponent=club.members[opponent], result=result, proof=proof, **options)


async def pictures(club):
    """By the first line of each public message that has any."""
    return {
        message.embeds[0].title or message.embeds[0].description: [await file.read() for file in message.attachments]
        for message in club.public()
        if message.attachments
    }


def holder(club, name):
    return next(m for m in club.public() if name in [file.filename for file in m.attachments])


async def add_proof(club, member, tmp_path, data=OTHER):
    (tmp_path / "more.jpg").write_bytes(data)
    await club(f"{member}: Add proof")
    return await club("Form: more.jpg")


async def test_the_picture_stays_through_every_redraw_and_is_not_stored(club):
    await report(club)
    for line, title in [
        ("Bob: Dispute", "Match #1 is disputed"),
        ("Bob: I won", "Match #1 is disputed"),
        ("Ann: Accept", "Match #1"),
        ("/record @Cy @Di win", "Match #1"),
        ("/player rename @Ann Anna", "Match #1"),
    ]:
        await club(line)
        assert await pictures(club) == {title: [PNG]}, line
    await club.restart()
    await club.apply("/fix void 1")
    assert await pictures(club) == {"Match #1 is void": [PNG]}
    assert b"made up" not in club.stored_bytes()
    assert b"cdn." not in club.stored_bytes()


@pytest.mark.parametrize(
    ("command", "options"),
    [("report-guest", {"guest": "Ivo", "result": "win"}), ("report-group", {"places": "Ann, Bob, Cy"})],
)
async def test_every_report_command_takes_one(club, command, options):
    await club.play("Ann>Bob", "Cy>Di")
    await club.slash("Ann", command, proof=("../@everyone.html", PNG), **options)
    assert await pictures(club) == {"Match #3 waits for confirmation": [PNG]}
    assert holder(club, "proof.png")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("notes.txt", b"I won", "is no PNG, JPEG, GIF or WebP picture"),
        ("virus.png", b"MZ\x90\x00", "is no PNG"),
        ("drawing.svg", b"<svg/>", "is no PNG"),
        ("empty.png", b"", "is no PNG"),
        ("huge.png", PNG + bytes(10 << 20), "is larger than 10 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_anything_else_is_refused_before_the_report_is_saved(club, name, data, cause):
    (await report(club, proof=(name, data))).refuses(name, cause, "nothing was saved")
    assert club.sql("SELECT * FROM matches") == club.public() == []


async def test_a_large_picture_is_acknowledged_first_and_still_posted_in_public(club):
    large = PNG + bytes(600_000)
    await report(club, proof=("large.png", large))
    callbacks = [r.json["type"] for r in club.env.http_requests if r.path.endswith("/callback")]
    assert callbacks == [5]
    await club("Bob: Confirm")
    assert await pictures(club) == {"Match #1": [large]}


async def test_it_outlasts_a_question_and_a_restart(club):
    await club.play("Ann>Bob")
    (await report(club)).shows("Is this the same game?")
    await club.restart()
    await club("Ann: Another game")
    assert await pictures(club) == {"Match #2 waits for confirmation": [PNG]}


async def test_a_picture_that_has_gone_by_then_loses_no_report(club):
    await club.play("Ann>Bob")
    await report(club)
    club.env.backend.cdn._blobs.clear()
    (await club("Ann: Another game")).shows("#2 is saved, but its picture is not shown", "Match #2 waits")
    assert "Proof" not in await club("Bob: /pending")


async def test_a_second_report_of_the_same_game_shows_its_picture_too(club):
    await club("Ann: /report @Bob win")
    await report(club, "Bob", "Ann")
    await club("Bob: Same game")
    assert await pictures(club) == {"Proof for #1": [PNG]}
    (await club("/pending")).shows(f"/{holder(club, 'proof.png').id}) from Bob")


async def test_a_dispute_adds_one_and_pending_leads_to_both(club, tmp_path):
    await report(club)
    await club("Bob: Dispute")
    (await add_proof(club, "Bob", tmp_path)).shows("Proof for #1", "From Bob")
    assert await pictures(club) == {"Match #1 is disputed": [PNG], "Proof for #1": [OTHER]}
    first, second = (holder(club, name).jump_url for name in ("proof.png", "proof.jpg"))
    for line in ("/pending", "Ann: /pending", "Cy: /match 1"):
        (await club(line)).shows(f"[Proof]({first}) from Ann", f"[Proof]({second}) from Bob")
    assert second in text_of(holder(club, "proof.png"))


async def test_only_the_players_add_proof_three_each_and_while_it_is_open(club, tmp_path):
    await club("Ann: /report @Bob win")
    await club("Bob: Dispute")
    (await club("Cy: Add proof")).refuses("Only someone who played")
    (await add_proof(club, "Bob", tmp_path, b"text")).refuses("is no PNG")
    for _ in range(3):
        await add_proof(club, "Bob", tmp_path)
    (await club("Bob: Add proof")).refuses("3 pictures")
    await club("Ann: Add proof")
    form = club._form
    await club.apply("/fix void 1")
    club._form = form
    (await club("Form: more.jpg")).refuses("#1 is already void")
    assert len(club.sql("SELECT * FROM proofs")) == 3


@pytest.mark.parametrize("confirmation", ["opponent", "none"])
async def test_an_events_game_keeps_the_message_that_has_its_picture(club, confirmation):
    await club(f"/ladder settings confirmation:{confirmation}")
    for line in ("/event create Cup night", "/event add @Ann,@Bob", "/event next", "Apply"):
        await club(line)
    await report(club)
    await club("Ann: Event game")
    if confirmation == "opponent":
        await club("Bob: Confirm")
    await club("/player rename @Ann Anna")
    assert await pictures(club) == {"✅ Anna beat Bob": [PNG]}
    await club.apply("/player forget @Bob")
    assert await pictures(club) == {"✅ Anna beat Former player": [PNG]}


async def test_an_organisers_old_game_shows_its_picture_after_apply(club):
    await club.env.advance_time(30 * DAY)
    (await report(club, "Olga", when="2026-01-02")).shows("Preview")
    assert await pictures(club) == {}
    await club("Apply")
    assert await pictures(club) == {"Proof for #1": [PNG]}


@pytest.mark.parametrize("answer", ["Apply", "Cancel"])
async def test_an_organisers_correction_shows_its_picture_only_after_apply(club, answer):
    await club.play("Bob>Olga")
    await report(club, "Olga")
    await club("Same game")
    assert await pictures(club) == {}
    await club(answer)
    assert await pictures(club) == ({"Proof for #1": [PNG]} if answer == "Apply" else {})


async def test_nothing_links_to_a_report_that_is_known_to_be_deleted(club):
    await report(club)
    await holder(club, "proof.png").delete()
    await club("Bob: /pending")
    await club("Bob: Dispute #1")
    assert "Proof" not in await club("/pending")


@pytest.mark.parametrize(("status", "code"), [(403, 400001), (413, 0), (400, 20009), (503, 0)])
async def test_an_upload_that_fails_loses_no_report_and_nothing_links_to_it(club, status, code):
    club.env.inject_error("POST", "/interactions/*/callback", status=status, code=code)
    said = (await report(club)).shows("Match #1 waits", "Discord would not take the file")
    assert "export" not in said
    assert "Proof" not in await club("Bob: /pending")


async def test_it_is_in_a_members_data_and_nothing_links_to_it_once_a_player_is_forgotten(club):
    await report(club)
    data = json.loads(await club.download("Ann: /privacy export"))
    assert data["proofs"] == [
        {"match": 1, "channel_id": str(club.channel.id), "message_id": str(holder(club, "proof.png").id)}
    ]
    await club("Bob: /privacy forget")
    await club("Bob: Apply")
    assert "Proof" not in await club("/pending")
