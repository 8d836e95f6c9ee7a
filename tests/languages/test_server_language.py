"""Which language is spoken, how an organiser changes it, and what follows from a change."""

import asyncio
import io

import pytest
from pypdf import PdfReader
from simcord import interactions

from bot import workers
from bot.demo.club import simulated
from bot.demo.lines import buttons_of
from bot.demo.transcript import text_of
from bot.errors import Busy
from bot.language import LANGUAGES, speaking, tr
from bot.services.core import changes, dispatch
from bot.services.core.context import Caller
from bot.services.core.dispatch import BotRunner
from bot.services.core.quotas import Allowance
from bot.services.organising.server_settings import ChangeServer
from bot.storage.connections import for_the_host
from tests.club import DAY, Club
from tests.cogs.test_events import start
from tests.cogs.test_server_files import next_round

pytestmark = pytest.mark.real_languages
CONFIRM = {"en": "Confirm", "de": "Bestätigen", "es": "Confirmar", "fr": "Confirmer", "pt-BR": "Confirmar"}


@pytest.fixture
def sent_with(monkeypatch):
    """What to change in every interaction. simcord itself always says en-US."""
    changes, base_payload = {}, interactions.base_payload

    def changed(*given, **named):
        record, payload = base_payload(*given, **named)
        return record, payload | changes

    monkeypatch.setattr(interactions, "base_payload", changed)
    return changes


async def in_discord(club, locale):
    await club.env.bot.get_guild(club.guild.id).edit(preferred_locale=locale)
    await club.env.settle()


@pytest.mark.parametrize("code", CONFIRM)
async def test_a_server_speaks_its_language_to_every_member_and_after_a_restart(club, sent_with, code):
    await club(f"/server settings language:{code}")
    await club.restart()
    sent_with["locale"] = "de" if code == "fr" else "fr"
    (await club("Ann: /elo 1500 1600 win k:32")).shows("+20.5" if code == "en" else "+20,5")
    assert (await club("Ann: /report @Bob win")).buttons[0] == CONFIRM[code]
    (await club("/server settings")).shows(LANGUAGES[code].name)


async def test_two_servers_keep_their_own_languages(club):
    other = await Club.found(club.env)
    await club("/server settings language:de")
    for _ in range(2):
        assert (await other.slash("Ann", "elo", rating=1500, opponent=1600, result="win")).shows("+20.5")
        assert (await club.slash("Ann", "elo", rating=1500, opponent=1600, result="win")).shows("+20,5")


@pytest.mark.parametrize(
    ("locale", "change"), [("de", "+20,5"), ("es-419", "+20,5"), ("en-GB", "+20.5"), ("nl", "+20.5")]
)
async def test_outside_a_server_a_calculator_follows_the_member(club, sent_with, locale, change):
    sent_with["locale"] = locale
    answer = await club.users["Ann"].slash("elo", rating=1500, opponent=1600, result="win")
    assert change in answer.response.embeds[0].description
    sent_with["authorizing_integration_owners"] = {"1": str(club.users["Ann"].id)}  # Only the member has added it.
    (await club("Ann: /elo 1500 1600 win")).shows(change)


async def test_a_calculator_still_answers_when_the_servers_file_is_lost(club, sent_with):
    await club("/server settings language:de")
    path, sound = club.path, club.path.with_name("sound")
    await club.restart(meanwhile=lambda: path.rename(sound))
    sent_with["guild_locale"] = "de"
    (await club("/elo 1500 1600 win")).shows("+20,5")
    (await club("/leaderboard")).refuses("beschädigt")
    await club.restart(meanwhile=lambda: sound.rename(path))


async def test_set_up_proposes_discords_language_and_only_apply_takes_it(club):
    guild = club.env.create_guild(preferred_locale="fr")
    channel = guild.create_text_channel("général")
    await club.env.settle()
    assert buttons_of(channel.history()[0]) == ["Configurer"]
    await in_discord(club, "de")
    await club.play("Ann>Bob")
    (await club("/setup")).shows("Sprache: Deutsch")
    (await club("/elo 1500 1600 win")).shows("+20.5")
    (await club("Español")).shows("Idioma: Español")
    await club("Apply")
    (await club("/elo 1500 1600 win")).shows("+20,5")
    (await club("/setup")).shows("Idioma: Español")


async def test_set_up_offers_no_form_in_a_language_that_is_not_saved_yet(club):
    await club("/setup")
    assert (await club("Deutsch")).buttons == ["Übernehmen"]
    assert "Spieler einfügen" in (await club("Apply")).buttons


async def test_a_server_that_has_chosen_english_is_not_asked_again(club):
    await in_discord(club, "de")
    for line in ("/setup", "English", "Apply"):
        await club(line)
    (await club("/setup")).shows("Language: English")


async def test_only_a_new_server_with_no_language_in_discord_is_offered_its_organisers(club, sent_with):
    sent_with["locale"] = "pt-BR"
    (await club("/setup")).shows("Português (Brasil)\n")
    await club.play("Ann>Bob")
    (await club("/setup")).shows("Language: English")


async def test_only_an_organiser_changes_it_and_the_change_is_announced_in_the_new_one(club):
    (await club("Ann: /server settings language:de")).refuses("Only an organiser")
    assert "settings" not in (await club("/server settings language:de")).shows("Sprache", "Deutsch")
    await club("/server settings language:en")
    (await club("/fix log")).shows("language Deutsch", "language English")


async def test_a_change_redraws_all_that_is_live_and_changing_back_restores_it(club):
    await club("/ladder board")
    await club.play("Ann>Bob")
    await start(club, "swiss", "@Ann, @Bob, @Cy, @Di")
    for line in ("Cy: /report @Olga win", "Di: /challenge @Olga", '/teams "@Ann, @Bob, @Cy, @Di"', "/queue open 4"):
        await club(line)
    for name in ("Ann", "Bob", "Cy", "Olga"):
        await club(f"{name}: Join")
    followed = {message_id for (message_id,) in club.sql("SELECT message_id FROM messages")}
    kinds = {kind for (kind,) in club.sql("SELECT kind FROM messages")}
    assert kinds >= {"board", "match", "event", "round", "challenge", "teams", "queue", "ready check"}

    def showing():
        return {m.id: (m.embeds[0].to_dict(), buttons_of(m)) for m in club.public() if m.id in followed}

    english, mentions = showing(), club.mentions()
    await club("/server settings language:fr")
    assert [shown for message_id, shown in showing().items() if shown == english[message_id]] == []
    await club("/server settings language:en")
    assert showing() == english
    assert club.mentions() == mentions


@pytest.mark.parametrize(
    "line",
    [
        "/fix void 1",
        "/fix edit 1 result:draw",
        "/fix rating @Ann 1600.5",
        '/season end "Spring" reset:half',
        "/ladder settings k:24.5 rerate:true",
        "/event end",
    ],
)
async def test_a_preview_is_applied_after_the_language_has_changed(club, line):
    await club.play("Ann>Bob")
    await start(club, "swiss", "@Ann, @Bob, @Cy, @Di")
    await club("/event result @Ann @Di win")
    await club("/event result @Bob @Cy draw")
    preview = (await club(line)).shows("Nothing has been saved")
    await club("/server settings language:de")
    before = club.sql("SELECT count(*) FROM log")[0][0]
    await club.click("Olga", preview, "Apply")
    assert club.sql("SELECT count(*) FROM log") == [(before + 1,)]


async def test_a_receipt_does_not_repeat_its_previews_notes_in_the_new_language(club):
    await club.load("date,winner,loser\n2025-04-03,Ann,Bob")
    preview = (await club("/fix edit match:1 when:2025-05-04")).shows("3 Apr 2025")
    await club("/server settings language:de")
    receipt = await club.click("Olga", preview, "Apply")
    assert "Erledigt" in text_of(receipt.message)
    assert "3. Apr" not in text_of(receipt.message)


async def test_a_restore_redraws_what_was_changed_after_the_backup(club, cli):
    await club("/ladder board")
    await club.play("Ann>Bob")
    await club("Ann: /report @Cy win")
    await club.env.advance_time(60)
    before = [text_of(message).removeprefix("@Cy\n") for message in club.public()]  # An edit mentions nobody.
    cli("backup", "club.db", "--server", club.guild.id)
    await club("Cy: Confirm")
    await club("/server settings language:de")
    await club.env.advance_time(60)
    assert "Live-Rangliste" in club.public_text()
    cli("restore", "club.db", "--server", club.guild.id)
    await next_round(club)
    assert [text_of(message) for message in club.public()][: len(before)] == before


async def test_a_restore_redraws_an_events_card_from_behind_many_results(club, cli):
    card = await club("/event create Cup swiss")
    await club.play(*["Ann>Bob", "Cy>Di", "Bob>Cy", "Di>Ann"] * 3)
    cli("backup", "club.db", "--server", club.guild.id)
    await club.click("Bob", card, "Join")
    assert "Bob" in club.now_showing(card)
    cli("restore", "club.db", "--server", club.guild.id)
    await next_round(club)
    assert "Bob" not in club.now_showing(card)


@pytest.mark.parametrize("code", CONFIRM)
def test_calling_off_an_event_and_dropping_its_preview_have_different_buttons(code):
    with speaking(LANGUAGES[code]):
        assert tr("Call off") != tr("Cancel")


async def test_a_french_button_has_a_space_before_its_colon(club):
    await club("/server settings language:fr")
    await club("Ann: /challenge @Bob")
    assert (await club("Bob: /pending")).buttons[0].startswith("Accepter : ")


async def test_a_files_name_keeps_the_letters_that_had_accents(club):
    await club('/ladder create "Soirée"')
    said = await club('/export standings ladder:"Soirée"')
    assert said.message.attachments[0].filename == "Soiree-standings.csv"


async def test_a_reminder_is_in_the_language_of_its_day(club):
    await club("Ann: /report @Bob win")
    await club("/server settings language:de")
    known = {message.id for message in club.public()}
    await club.env.advance_time(3 * DAY)
    notices = [text_of(message) for message in club.public() if message.id not in known]
    assert notices
    assert all("wartet" in notice and "waits" not in notice for notice in notices)


async def test_a_worker_speaks_the_servers_language(club, monkeypatch):
    await club("/server settings language:de")
    await club("/record @Ann @Bob win")
    monkeypatch.setattr(dispatch, "THREAD_SECONDS", -1)
    pdf = await club.download("/export standings format:pdf")
    assert "Letzte Ergebnisse" in PdfReader(io.BytesIO(pdf)).pages[0].extract_text()
    assert "Nothing" not in (await club("/fix void 1")).shows("#1")


async def test_a_slow_read_that_ends_after_a_change_does_not_put_the_old_language_back(club, monkeypatch):
    async def change_meanwhile(*arguments):
        result = await run(*arguments)
        await changes.submit(
            BotRunner(dispatcher, Caller(club.guild.id, club.now, None, True)), ChangeServer(language="de")
        )
        return result

    await club.play("Ann>Bob")
    run, dispatcher = workers.run, club.env.bot.shared.dispatcher
    monkeypatch.setattr(workers, "run", change_meanwhile)
    await club("/export standings")
    (await club("/elo 1500 1600 win")).shows("+20,5")


def test_the_hosts_log_has_a_spent_quota_in_english():
    allowance = Allowance(1, 60)
    allowance.spend(2)
    with speaking(LANGUAGES["de"]), pytest.raises(Busy) as refused:
        allowance.require(lambda: tr("Nothing has been saved."))
    with speaking(LANGUAGES["de"]):
        assert "Sekunden" in str(refused.value)
        assert for_the_host(refused.value) == "Nothing has been saved. Try again in 60 seconds."


async def test_the_web_page_follows_a_change(tmp_path):
    async with simulated(tmp_path / "ladder.db", publish_folder=tmp_path / "www") as env:
        club = await Club.found(env)
        await club.play("Ann>Bob")
        await club("/ladder settings publish:true")
        await club("/server settings language:es")
        (page,) = (tmp_path / "www").glob("*.html")
        assert '<html lang="es"' in page.read_text()


@pytest.mark.parametrize("code", ["de", "es", "fr", "pt-BR"])
async def test_names_stay_text(club, code):
    await club(f"/server settings language:{code}")
    said = await club.slash("Olga", "player add", name="{count} **Draw** %s")
    said.shows("{count} **Draw** %s")


async def test_descriptions_and_choices_are_translated_and_names_are_not(club):
    sent = next(request.json for request in club.env.http_requests if request.method == "PUT")
    elo = next(command for command in sent if command["name"] == "elo")
    assert elo["description_localizations"].keys() == {"de", "es-ES", "es-419", "fr", "pt-BR"}
    result = next(option for option in elo["options"] if option["name"] == "result")
    assert [choice["name_localizations"]["de"] for choice in result["choices"]] == ["Sieg", "Remis", "Niederlage"]
    assert not any(part.get("name_localizations") for part in (*sent, *elo["options"]))


async def test_the_command_line_stays_english(club, cli):
    await club.play("Ann>Bob")
    await club("/server settings language:de")
    with pytest.raises(SystemExit, match="This server has no ladder"):
        await asyncio.to_thread(cli, "export", "standings", "--server", club.guild.id, "--ladder", "x")


@pytest.mark.parametrize(("kind", "draw"), [("Chess", "Tablas"), ("Board games", "Empate")])
async def test_a_spanish_chess_club_has_its_own_word_for_a_draw(club, kind, draw):
    for line in ("/setup", kind, "Español", "Apply", "Ann: /challenge @Bob"):
        await club(line)
    assert draw in (await club("Bob: Accept")).buttons
