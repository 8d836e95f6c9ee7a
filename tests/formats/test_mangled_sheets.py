"""Made-up games, saved in odd ways. An organiser who answers truthfully gets them back, or a refusal."""

import csv
import io
import random
from datetime import date, timedelta

import pytest

from bot.errors import Refusal
from bot.formats.files.questions import Asking, Hints
from bot.formats.files.uploads import read_file

NAMES = ["Ann", "Bob", "José", "Zoë", "Di Ray", "O'Neil"]
HEADINGS = {
    "date": ["Date", "Data", "Päivä"],
    "player1": ["Player 1", "Home", "Pelaaja 1"],
    "player2": ["Player 2", "Away", "Pelaaja 2"],
    "partner1": ["Partner 1", "Pari 1"],
    "partner2": ["Partner 2", "Pari 2"],
    "result": ["Result", "Tulos"],
    "winner": ["Winner", "Voittaja"],
    "score1": ["Score 1", "Maalit 1"],
    "score2": ["Score 2", "Maalit 2"],
    "ignore": ["Table", "Huone"],
}
DATES = {"%Y-%m-%d": None, "%d/%m/%Y": "day-first", "%m/%d/%y": "month-first", "%y%m%d": "year-first"}


class Mangled:
    def __init__(self, dice):
        self.dice, size = dice, dice.choice([1, 1, 2])
        self.sign = dice.choice(["&", ",", "und", None]) if size == 2 else "none"
        self.dates, self.encoding = dice.choice(list(DATES)), dice.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
        self.words = dice.choice([("1-0", "½-½", "0-1"), ("W", "D", "L"), ("koti", "tasan", "vieras"), ("1", "3", "2")])
        roles = ["date", "player1", "player2", *dice.choice([["result"], ["winner"], ["score1", "score2"]]), "ignore"]
        roles += ["partner1", "partner2"] if self.sign is None else []
        self.roles = {dice.choice(HEADINGS[role]): role for role in dice.sample(roles, len(roles))}
        self.games = []
        for week in range(dice.randint(4, 12)):
            players = dice.sample(NAMES, 2 * size)
            sides = tuple(players[:size]), tuple(players[size:])
            self.games.append((date(2026, 1, 5) + timedelta(weeks=week), sides, dice.choice([(1, 2), (1, 1), (2, 1)])))

    def cells(self, day, sides, places):
        named = [f" {self.sign} ".replace(" ,", ",").join(side) if self.sign else side[0] for side in sides]
        ending = [(1, 2), (1, 1), (2, 1)].index(places)
        return {
            "date": f"{day:{self.dates}}", "player1": named[0], "player2": named[1], "partner1": sides[0][-1],
            "partner2": sides[1][-1], "result": self.words[ending], "winner": [named[0], "tasapeli", named[1]][ending],
            "score1": 10 - places[0], "score2": 10 - places[1], "ignore": "upstairs",
        }  # fmt: skip

    def saved(self):
        dice, text = self.dice, io.StringIO()
        rows = [[self.cells(*game)[role] for role in self.roles.values()] for game in self.games]
        rows = [*dice.choice([[], [["Spring"], []]]), list(self.roles), *rows[:: dice.choice([1, -1])]]
        csv.writer(
            text, delimiter=dice.choice(",;\t"), quoting=dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        ).writerows(rows)
        return text.getvalue().encode(self.encoding)

    def truth(self, question):
        if question.topic == "Scores":
            return next(choice.value for choice in question.choices if self.roles[choice.label] == "player1")
        if question.option == "columns":
            return (
                f"{self.roles[question.topic]}={question.topic}"
                if question.topic in self.roles
                else question.choices[0].value
            )
        if question.option == "words":
            meanings = dict(zip(self.words, ("first", "draw", "second"), strict=True))
            return f"{question.topic}={meanings.get(question.topic, 'draw')}"
        return {"dates": DATES[self.dates], "encoding": self.encoding, "partners": self.sign}[question.option]


@pytest.mark.parametrize("seed", range(8))
def test_only_right_readings_questions_and_clear_refusals(seed):
    dice, read = random.Random(seed), 0
    for _ in range(40):
        sheet, hints = Mangled(dice), Hints()
        data = sheet.saved()
        for _ in range(20):
            try:
                rows = read_file(data, hints, date(2026, 6, 1)).rows
            except Asking as asking:
                question = asking.questions[0]
                assert (
                    sheet.truth(question) in [choice.value for choice in question.choices] or question.option == "words"
                ), data
                hints = hints.answered(question.option, sheet.truth(question))
                continue
            except Refusal as refusal:
                assert len(str(refusal)) > 20
                break
            assert [(row.when, row.fact.sides, row.fact.places) for row in rows] == sheet.games, data.decode(
                sheet.encoding
            )
            read += 1
            break
        else:
            pytest.fail(f"It never stops asking about {data}")
    assert read >= 36
