"""Made-up games, saved in odd ways, and an organiser who picks the true answer from those that are offered.

They must end with the right games and every other row named, or with the true cause of a fault that was put in.
"""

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
    "game": ["Game", "Peli"],
    "place": ["Place", "Sija"],
    "points": ["Score", "Pisteet"],
    "ignore": ["Table", "Huone"],
    "ending": ["Outcome", "Tapa"],  # How the game ended, which is no result.
}
DATES = {"%Y-%m-%d": None, "%d/%m/%Y": "day-first", "%m/%d/%y": "month-first", "'%y%m%d'": "year-first"}
SIGNS = {" & ": "&", ", ": ",", " und ": "und", " - ": '" - "', "/": "/", "・": "・"}
ENDINGS = [(1, 2), (1, 1), (2, 1)]
CAUSES = {"no result": "No column holds the result", "open quote": "double quote", "no games": "no games"}


class Mangled:
    def __init__(self, dice):
        self.dice, size = dice, dice.choice([1, 1, 2])
        self.is_by_player = size == 1 and dice.random() < 0.25
        self.sign = dice.choice([*SIGNS, None]) if size == 2 else ""
        self.dates, self.encoding = dice.choice(list(DATES)), dice.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
        self.encoding = "utf-8" if self.sign == "・" else self.encoding
        self.words = dice.choice([("1-0", "½-½", "0-1"), ("W", "D", "L"), ("koti", "tasan", "vieras"), ("1", "3", "2")])
        self.fault = dice.choice([*CAUSES, *[None] * 20])
        self.has_header, self.has_dates = self.fault or dice.random() < 0.7, dice.random() < 0.85
        stating = dice.choice([["result"], ["winner"], ["winner", "ending"], ["score1", "score2"]])
        stating = [dice.choice(["place", "points"])] if self.is_by_player else stating
        roles = ["date", "player1", "game" if self.is_by_player else "player2", "ignore"]
        roles += (stating if self.fault != "no result" else []) + (["partner1", "partner2"] * (self.sign is None))
        self.roles = dice.sample(roles, len(roles))
        self.header = [dice.choice(HEADINGS[role]) for role in self.roles]
        self.games = []
        for week in range(dice.randint(5, 12)):
            players = dice.sample(NAMES, 2 * size)
            sides = tuple(players[:size]), tuple(players[size:])
            self.games.append((date(2026, 1, 5) + timedelta(weeks=week), sides, dice.choice(ENDINGS)))
        self.rows, self.game_rows = self._rows()

    def _cells(self, day, sides, places):
        named = [self.sign.join(side) if self.sign else side[0] for side in sides]
        ending, is_blank = ENDINGS.index(places), not self.has_dates and day.day % 2
        cells = {
            "date": "" if is_blank else f"{day:{self.dates}}", "player1": named[0], "player2": named[1],
            "partner1": sides[0][-1], "partner2": sides[1][-1], "result": self.words[ending],
            "winner": [named[0], "tasapeli", named[1]][ending], "score1": 10 - places[0], "score2": 10 - places[1],
            "game": f"g{day:%j}", "ending": self.dice.choice(["Mate", "Resigned"]),
            "ignore": self.dice.choice(["upstairs", "upstairs", ""]),
        }  # fmt: skip
        seats = [{"player1": name, "place": n, "points": 50 - n} for name, n in zip(named, places, strict=True)]
        return [cells | seat for seat in seats] if self.is_by_player else [cells]

    def _rows(self):
        dice, game_rows = self.dice, set()
        rows = [*dice.choice([[], [["Spring"], []]]), *([self.header] if self.has_header else [])]
        for game in self.games[:: dice.choice([1, -1]) if self.has_dates else 1] if self.fault != "no games" else ():
            for cells in self._cells(*game):
                rows.append([cells[role] for role in self.roles])
                game_rows.add(len(rows))
            if self.has_header and not self.is_by_player:
                rows += dice.choice([[self.header], [["Tauko"]], [[]], *[[]] * 12])
        return rows, game_rows

    def saved(self):
        text, quoting = io.StringIO(), self.dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(text, delimiter=self.dice.choice(",;\t"), quoting=quoting).writerows(self.rows)
        return (text.getvalue() + '"Ann' * (self.fault == "open quote")).encode(self.encoding)

    def truths(self, question):
        """Every answer to this question that is true."""
        truths = {DATES[self.dates], self.encoding, SIGNS.get(self.sign), "date=none" * (not self.has_dates) or None}
        truths.add(f"header={self.rows.index(self.header) + 1}" if self.has_header else "header=none")
        names = {role: self.header[i] if self.has_header else f"#{i + 1}" for i, role in enumerate(self.roles)}
        truths |= {f"{role.replace('ending', 'ignore')}={name}" for role, name in names.items()}
        if question.topic == "Scores":
            return {f"player1={names['player1']}, player2={names['player2']}"}
        meanings = dict(zip(self.words, ("first", "draw", "second"), strict=True)) | {"tasapeli": "draw"}
        return truths | {f"{word}={meaning}" for word, meaning in meanings.items()}


def read_truthfully(sheet, data):
    hints = Hints()
    for _ in range(25):
        try:
            return read_file(data, hints, date(2026, 6, 1))
        except Asking as asking:
            question = asking.questions[0]
            if not question.choices:
                raise
            true = [choice for choice in question.choices if choice.value in sheet.truths(question)]
            assert true, (question, data.decode(sheet.encoding))
            hints = hints.answered(true[0].option or question.option, true[0].value)
    return pytest.fail(f"It never stops asking about {data}")


@pytest.mark.parametrize("seed", range(8))
def test_true_answers_end_in_the_right_games_or_the_true_cause(seed):
    dice = random.Random(seed)
    for _ in range(40):
        sheet = Mangled(dice)
        data = sheet.saved()
        if sheet.fault:
            with pytest.raises(Refusal, match=CAUSES[sheet.fault]):
                read_truthfully(sheet, data)
            continue
        found, shown = read_truthfully(sheet, data), data.decode(sheet.encoding)
        assert [(row.fact.sides, row.fact.places) for row in found.rows] == [game[1:] for game in sheet.games], shown
        assert not sheet.has_dates or [row.when for row in found.rows] == [game[0] for game in sheet.games], shown

        headings = {number for number, whole in found.parts.items() if number == whole}
        used = [*(row.number for row in found.rows), *(found.parts.keys() - headings)]
        named = [number for reason, numbers in found.left_out.items() if reason != "Not read" for number in numbers]
        assert sorted(used) == sorted(sheet.game_rows), shown
        assert sorted([*used, *named, *headings]) == [n for n, row in enumerate(sheet.rows, 1) if row], shown
        assert [sheet.rows[number - 1] for number in headings] == [sheet.header] * bool(sheet.has_header), shown
