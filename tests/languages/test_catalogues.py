"""The catalogues are whole and current, and the checks that say so do find each kind of fault."""

import pickle
import subprocess
import sys
import zipfile

import pytest
from babel.messages import Catalog

from bot.formats.files.reasons import Why
from bot.language import CATALOGUES, LANGUAGES, Phrase, speaking, tr, tr_count
from bot.words import listed, one_of, ordinal
from tools import catalogues
from tools.extraction import ROOT, BadMark, marked_in


@pytest.mark.parametrize("language", catalogues.TRANSLATED, ids=lambda language: language.code)
def test_no_message_is_missing_stale_or_malformed(language):
    """`make catalogues` adds and drops messages, and prints this list."""
    assert catalogues.faults(catalogues.read(language), catalogues.source_messages()) == []


def test_every_catalogue_belongs_to_a_language():
    assert {path.stem for path in CATALOGUES.iterdir()} == LANGUAGES.keys() - {"en"}


def faults_of(source, *translations, flags=()):
    catalogue = Catalog("de")
    for english, translated in translations:
        catalogue.add(english, translated, flags=flags)
    marked = marked_in(f"def show(): {source}", "made_up.py")
    return " ".join(catalogues.faults(catalogue, {(m.context, m.texts[0]): [m] for m in marked}))


GAMES = ("{count} game", "{count} games")


@pytest.mark.parametrize(
    ("source", "translations", "fault"),
    [
        ('tr("Hello")', [], "is missing"),
        ('tr("Hello")', [("Hello", "")], "is missing"),
        ('tr("Hello")', [("Hello", "Hallo"), ("Bye", "Tschüss")], "'Bye' is no longer in the source"),
        ('tr("Hello {name}", name=1)', [("Hello {name}", "Hallo")], "needs ['name']"),
        ('tr("Hello {name}", name=1)', [("Hello {name}", "Hallo {Name}")], "needs ['name']"),
        ('tr("Hello {name}", name=1)', [("Hello {name}", "Hallo {name.__class__}")], "bad placeholder"),
        ('tr("Hello {name}", name=1)', [("Hello {name}", "Hallo {name")], "bad placeholder"),
        (f"tr_count{(*GAMES, 2)}", [(GAMES, ("{count} Partie", ""))], "is missing"),
        (f"tr_count{(*GAMES, 2)}", [(GAMES, ("{count} Partie", "Partien"))], "needs ['count']"),
        (f"tr_count{(*GAMES, 2)}", [((GAMES[0], "{count} old"), ("{count} a", "{count} b"))], "is out of date"),
        ('Button(tr("Go"), 1)', [("Go", "x" * 81)], "may have 80"),
        ('form(tr("Go"), 1)', [("Go", "x" * 46)], "may have 45"),
        ('text_field("k", "", hint=tr("Go"))', [("Go", "x" * 101)], "may have 100"),
        ('tr("Use /report")', [("Use /report", "Nimm /melden")], "must keep /report"),
        ('tr("Set check_in")', [("Set check_in", "Setze Anmeldung")], "must keep check_in"),
        ('tr("It is **so**")', [("It is **so**", "Es ist **so")], "must keep the bold"),
        ('tr("Go"), tr("Press Go now.")', [("Go", "Los"), ("Press Go now.", "Drück Start.")], "the button 'Los'"),
    ],
)
def test_the_check_finds(source, translations, fault):
    assert fault in faults_of(source, *translations)


def test_a_fuzzy_translation_is_out_of_date_and_a_sound_one_passes():
    assert "out of date" in faults_of('tr("Hello")', ("Hello", "Hallo"), flags=["fuzzy"])
    assert faults_of('form(tr("Hello {name}", name=1))', ("Hello {name}", "{name}, " + "x" * 29)) == ""


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('def show(): tr(f"Hello {name}")', "no f-string"),
        ("def show(): tr(text)", "written in the call"),
        ('def show(): tr(" and more")', "fragment"),
        ('def show(): tr("Hello {name}", nome=1)', "the call gives"),
        ('def show(): tr("{share:.1f}", share=1)', "plain"),
        ('TITLE = tr("Hello")', "must be a Phrase"),
        ('def show(label=tr("Hello")): ...', "must be a Phrase"),
    ],
)
def test_a_bad_mark_is_refused(source, cause):
    with pytest.raises(BadMark, match=cause):
        marked_in(source, "made_up.py")


@pytest.mark.parametrize(
    ("code", "both", "either", "ranks"),
    [
        ("en", "A, B and C", "A or B", "1st 2nd 3rd 11th 21st"),
        ("de", "A, B und C", "A oder B", "1. 2. 3. 11. 21."),
        ("es", "A, B y C", "A o B", "1.º 2.º 3.º 11.º 21.º"),
        ("fr", "A, B et C", "A ou B", "1er 2e 3e 11e 21e"),
        ("pt-BR", "A, B e C", "A ou B", "1º 2º 3º 11º 21º"),
    ],
)
def test_lists_and_ranks(code, both, either, ranks):
    with speaking(LANGUAGES[code]):
        assert (listed("ABC"), one_of("AB")) == (both, either)
        assert " ".join(map(ordinal, (1, 2, 3, 11, 21))) == ranks


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("en", ["0 players", "1 player", "1.5 players", "2 players"]),
        ("fr", ["0 joueur", "1 joueur", "1.5 joueur", "2 joueurs"]),
        ("es", ["0 jugadores", "1 jugador", "1.5 jugadores", "2 jugadores"]),
    ],
)
def test_each_language_has_its_own_plurals(code, expected):
    with speaking(LANGUAGES[code]):
        assert [tr_count("{count} player", "{count} players", count) for count in (0, 1, 1.5, 2)] == expected


def test_a_value_is_never_read_as_a_template():
    assert tr("Hello {name}", name="{name} {0} %s") == "Hello {name} {0} %s"
    assert str(Phrase("Hello {name}", name="{x}")) == "Hello {x}"


def test_a_phrase_that_comes_back_from_a_worker_is_still_found_in_an_enum():
    assert Why(pickle.loads(pickle.dumps(Why.SOLO.value))) is Why.SOLO
    assert Phrase("Draw", context="result") != Phrase("Draw")


def test_the_wheel_carries_the_catalogues(tmp_path):
    """The image installs the same wheel."""
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    script = "import bot.language as l; l.speak(l.LANGUAGES['de']); print(l.__file__, ascii(l.tr('Confirm')))"
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "installed", check=True, capture_output=True)
    assert run.stdout.decode().split() == [str(tmp_path / "installed/bot/language.py"), ascii("Bestätigen")]
    assert {path.name for path in (tmp_path / "installed/bot/locales").iterdir()} == {
        path.name for path in CATALOGUES.iterdir()
    }
