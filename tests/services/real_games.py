"""A made-up club that plays real games, and enters them truthfully but carelessly: late, twice, and by every way in.

The model knows which real game each match stands for. A member knows less: only the games that they played, and the
matches that they have reported, confirmed or been asked about. Nobody enters a game over a week after it was played,
or one that they know to be entered, except by a slip on the same evening.
"""

import random
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from bot.demo.lichess import made_up_game
from bot.errors import Refusal
from bot.formats.lichess import Game, Profile
from bot.ratings.games import RESULTS
from bot.ratings.shape import places_for
from bot.services import challenges, scheduled, teams
from bot.services.core import changes, people
from bot.services.core.changes import Change
from bot.services.core.context import Caller, Person
from bot.services.core.runner import Runner
from bot.services.events import rounds
from bot.services.events.attendance_commands import MarkHere
from bot.services.events.creating import CreateEvent
from bot.services.events.entering import AddEntrants
from bot.services.events.loading import load
from bot.services.events.manual_pairing import Pair
from bot.services.imports import event_sheets, importing, sifting
from bot.services.imports.importing import ImportFile, UndoImport
from bot.services.imports.typed import ImportSheet, blank_sheet
from bot.services.lichess import linking, reports
from bot.services.matches import confirming, disputes, event_results, reporting, second_reports
from bot.services.matches.corrections import Edit, Void
from bot.services.matches.entries import CorrectionOrNext, Entry, MaybeEventGame, MaybeRepeat
from bot.services.matches.event_results import SetResult
from bot.services.matches.views import MatchRef, MatchView, find_match
from bot.services.organising.roster import AddPlayer, Link
from bot.services.organising.settings import ChangeLadder
from bot.storage import matches
from bot.storage.connections import start_over

MINUTE = 60_000
HOUR, DAY = 60 * MINUTE, 24 * 60 * MINUTE
OLGA, DI, DI_AS_A_GUEST = Person(1, "Olga"), Person(5, "Di"), "Di Novak"
PLAYERS = [Person(2, "Ann"), Person(3, "Bob"), Person(4, "Cy"), DI]


@dataclass(eq=False)
class RealGame:
    scores: dict  # Each player's true one.
    played_at: int
    event: int | None = None  # The event that it was played for.
    challenge: int | None = None
    teams_card: int | None = None
    match: int | None = None  # The number of the match that stands for it.
    known_to: set = field(default_factory=set)  # Who knows that it is entered.
    is_misentered: bool = False
    sides: tuple = ()  # In a game of more than two, from the winner down.

    @property
    def day(self):
        return datetime.fromtimestamp(self.played_at / 1000, UTC).date().isoformat()


class Season:
    def __init__(self, database, seed):
        self.database, self.dice, self.now = database, random.Random(seed), 1_780_000_000_000
        self.games, self.game_of, self.events, self.batches = [], {}, [], {}
        self.told_apart = {}  # By person and match: the match that they made after answering "another game".
        self.escalated, self.touched_at = set(), {}
        self.is_linked, self.ways = False, set()
        self.is_on_lichess = False  # A game from there is asked about a match whatever was said of that before.

    def runner(self, person=OLGA):
        return Runner(self.database, Caller(1, self.now, person, manages_server=person == OLGA, channel_id=9))

    async def do(self, change):
        outcome = await changes.submit(self.runner(), change)
        return outcome if outcome.applied else await changes.apply(self.runner(), outcome.proposal_id)

    async def begin(self, confirmation, formats):
        await self.do(ChangeLadder(confirmation=confirmation, qualify_games=1))
        for who in (*PLAYERS[:3], DI_AS_A_GUEST):
            await self.do(AddPlayer(who=who))
        for number, (kind, length) in enumerate(formats):
            made = await self.do(CreateEvent(name=f"Cup {number}", format=kind, rounds=length))
            self.events.append(event := made.result.event_id)
            await self.do(AddEntrants(event=event, teams=tuple(zip((*PLAYERS[:3], DI_AS_A_GUEST)))))
            await self.pair_a_round(event)

    # What is stored, in the model's terms.

    def name(self, player):
        return DI_AS_A_GUEST if player == DI and not self.is_linked else player.name

    def finish(self, game):
        return {"sides": tuple(zip(game.scores)), "places": places_for(next(iter(game.scores.values())))}

    def outcomes(self, game, lineup):
        """What a match must say of each of its players, and what it does say."""
        return game.scores, [seat.outcome for seat in lineup.shape.seats]

    async def stored(self, number):
        return await self.runner().read(find_match, number)

    async def standing(self):
        def read(ctx):
            return [*matches.counted(ctx.db, ctx.ladder().id), *matches.open_reports(ctx.db, 1)]

        return await self.runner().read(read)

    async def boards(self, event, players):
        state = await self.runner().read(load, event)
        wanted = set(map(self.name, players))
        return [p for p in state.posted if set(map(state.name, p.entrants)) == wanted], state

    async def board_of(self, game):
        """The board that holds its match, or else the first of its players' that has no game."""
        theirs, state = await self.boards(game.event, game.scores)
        if any(p.game and p.game.number == game.match and p.round > state.event.posted for p in state.pairings):
            return None  # It waits in a round that has been taken back.
        holding = [p for p in theirs if p.game and p.game.number == game.match]
        return next(iter(holding or [p for p in theirs if not p.game]), None)

    def note_match(self, person, game, number):
        assert game.match in (None, number), f"#{number} repeats #{game.match}"
        assert self.game_of.setdefault(number, game) is game
        game.match, self.touched_at[number] = number, self.now
        game.known_to.add(person)

    def note_gone(self, number):
        game = self.game_of[number]
        if game.match == number:
            game.match, game.known_to, game.is_misentered = None, set(), False

    # Answering questions truthfully.

    async def conclude(self, person, game, result):
        runner, denied = self.runner(person), []
        while not isinstance(result, MatchView | Change):
            if isinstance(result, MaybeEventGame):
                board = next((p for state, p in result.pairings if state.event.id == game.event), None)
                answer = {"pairing_id": board.id} if board else {"is_friendly": True}
                result = await runner.write(reporting.enter_answered, result.proposal_id, **answer)
            elif isinstance(result, CorrectionOrNext):
                result = await runner.write(
                    event_results.enter_in_round, result.proposal_id, (await self.board_of(game)).round
                )
            else:
                result = await self._same_or_another(person, game, result, denied)
        if isinstance(result, Change):
            details = (await self.do(result)).result.log_entry.details
            number = details.get("match") or details["new_match"]
        else:
            number = result.match.number
        if game.match is None:
            self.told_apart |= {(person, other): number for other in denied}
        self.note_match(person, game, number)

    async def _same_or_another(self, person, game, question, denied, is_behind_the_button=False):
        assert isinstance(question, MaybeRepeat)
        for view in question.earlier:
            assert view.match.number not in denied
            # Whether a friendly was played for a board is another question, and an open report may still need their answer.
            is_new_question = question.board or view.match.is_open or is_behind_the_button or self.is_on_lichess
            assert is_new_question or not self.has_told_apart(person, view.match.number), "asked twice"
        if same := next((view.match for view in question.earlier if view.match.number == game.match), None):
            self.ways.add("taken up" if question.board and not any(v.event for v in question.earlier) else "same game")
            which = MatchRef(same.number, same.tag)
            return await self.runner(person).write(second_reports.answer_same_game, question.proposal_id, which)
        denied += [view.match.number for view in question.earlier]
        if question.has_more and game.match:
            question = await self.runner(person).write(reporting.earlier_games, question.proposal_id)
            return await self._same_or_another(person, game, question, denied, is_behind_the_button=True)
        return await self.runner(person).write(reporting.enter_answered, question.proposal_id)

    def has_told_apart(self, person, number):
        """The answer lapses if the match that it led to is taken back."""
        made = self.told_apart.get((person, number))
        return made is not None and self.game_of[made].match == made

    async def would_enter(self, person, game):
        has_seen_it = self.has_told_apart(person, game.match)
        if self.now - game.played_at > 6 * DAY or game.is_misentered or has_seen_it:
            return False
        return person not in game.known_to or self.now - game.played_at < 6 * HOUR

    async def pick(self, by_organiser=False, fits=lambda game: True):
        """A game, whoever enters it, and two of its players with that person first."""
        options = [(g, p) for g in self.games[-12:] if fits(g) for p in ([OLGA] if by_organiser else g.scores)]
        options = [(game, person) for game, person in options if await self.would_enter(person, game)]
        if not options:
            raise Refusal("Nothing to enter")
        game, person = self.dice.choice(options)
        players = self.dice.sample(list(game.scores), len(game.scores))
        return game, person, sorted(players, key=lambda player: player != person)[:2]

    # Playing.

    def _play(self, players, **origin):
        score = self.dice.choice([0, 1] if origin.get("event") else [0, 0.5, 1])
        self.games.append(RealGame(dict(zip(players, (score, 1 - score), strict=True)), self.now, **origin))

    async def play_a_friendly(self):
        self._play(self.dice.sample(PLAYERS, 2))

    async def play_a_challenge(self):
        one, other = self.dice.sample(PLAYERS, 2)
        view = await self.runner(one).write(challenges.issue, other, None)
        await self.runner(other).write(challenges.accept, view.challenge.id)
        self._play((one, other), challenge=view.challenge.id)

    async def play_made_teams(self):
        both = self.dice.sample(PLAYERS, 2)
        self._play(both, teams_card=(await self.runner(both[0]).write(teams.split, both, 2, None)).offer_id)

    async def play_for_an_event(self):
        """Also a game that has been given up as a forfeit."""
        event, both = self.dice.choice(self.events), self.dice.sample(PLAYERS, 2)
        theirs, _ = await self.boards(event, both)
        if len(theirs) > sum(game.event == event and game.scores.keys() == set(both) for game in self.games):
            self._play(both, event=event)

    # The ways in.

    def _entry(self, game, first, second, person, **more):
        """Until she is linked, the others may know Di as a member or as a guest."""
        sides = [p if p == person or self.dice.random() < 0.5 else self.name(p) for p in (first, second)]
        when = self.dice.choice([None, None, game.day])
        return Entry(sides=tuple(zip(sides)), places=places_for(game.scores[first]), when=when, **more)

    async def report(self):
        game, person, (me, rival) = await self.pick()
        await self.conclude(
            person, game, await self.runner(me).write(reporting.enter, self._entry(game, me, rival, me))
        )

    async def record(self):
        game, _, (first, second) = await self.pick(by_organiser=True)
        entry = self._entry(game, first, second, OLGA, is_record=True)
        await self.conclude(OLGA, game, await self.runner().write(reporting.enter, entry))

    async def report_from_lichess(self):
        """A list of recent games offers it even to someone who knows that it is entered. Some games are casual."""
        recent = [g for g in self.games[-12:] if self.now - g.played_at < 6 * DAY and not g.is_misentered]
        game = self.dice.choice([g for g in recent if self.is_linked or DI not in g.scores] or [None])
        if game is None:
            raise Refusal("Nothing to enter")
        number, person = self.games.index(game), self.dice.choice(list(game.scores))
        winner = {1: "white", 0.5: None, 0: "black"}[next(iter(game.scores.values()))]
        names = (f"{player.name}_plays" for player in game.scores)
        sent = made_up_game(
            f"game{number:04}", *names, game.played_at, winner, lastMoveAt=game.played_at, rated=number % 3 > 0
        )
        entered = await self.runner(person).write(reports.enter, Game.model_validate(sent), None)
        await self.conclude(person, game, entered.view if isinstance(entered, reports.Answered) else entered)

    async def link_accounts(self):
        self.is_on_lichess = True
        for player in PLAYERS:
            runner, username = self.runner(player), f"{player.name}_plays"
            code = (await runner.write(linking.begin, username)).unproven.code
            await runner.write(linking.prove, Profile(id=username.lower(), bio=code))

    async def _newest_before(self, game):
        """The match under which a rematch is reported: its players' newest, if all of theirs are of earlier games."""
        earlier = self.games[: self.games.index(game)]
        theirs = [g for g in self.games if g.match and g.scores.keys() == game.scores.keys()]
        before = [g.match for g in theirs if g in earlier]
        if not before or any(g.match < max(before) for g in theirs if g not in earlier):
            raise Refusal("It is no rematch")
        return await self.stored(max(before))

    async def rematch(self):
        game, person, _ = await self.pick()
        before = await self._newest_before(game)
        which, result = MatchRef(before.number, before.tag), RESULTS[game.scores[person]]
        await self.conclude(person, game, await self.runner(person).write(reporting.enter_rematch, which, result))
        self.game_of[before.number].known_to.add(person)

    async def answer_a_challenge(self):
        game, person, _ = await self.pick(fits=lambda game: game.challenge)
        entered = await self.runner(person).write(
            reporting.enter_challenge, game.challenge, RESULTS[game.scores[person]]
        )
        await self.conclude(person, game, entered)

    async def press_the_teams_card(self):
        """Anyone may, at any time: the card itself must say that its game is entered."""
        game = self.dice.choice([game for game in self.games if game.teams_card][-3:] or [None])
        person = game and self.dice.choice(list(game.scores))
        if game is None or (game.match is None and not await self.would_enter(person, game)):
            raise Refusal("Nothing to press")
        runner = self.runner(person)
        card = await runner.read(teams.view, game.teams_card)
        if card.result is None and not await self.would_enter(person, game):
            raise Refusal("It was entered under a guest's name")
        first = next(p for p in game.scores if p.name == card.teams[0][0].name)
        winner = {1: 1, 0.5: 0, 0: 2}[game.scores[first]]
        pressed = await runner.write(teams.report, game.teams_card, 0, winner, 0)
        if not isinstance(pressed, teams.TeamsView):
            await self.conclude(person, game, pressed)

    async def press_my_game(self):
        """The players of a game that is entered as a friendly have to, though they know of it."""
        game = self.dice.choice([game for game in self.games if game.event][-6:] or [None])
        board = game and not game.is_misentered and await self.board_of(game)
        if not board:
            raise Refusal("No board")
        person = self.dice.choice(list(game.scores))
        if game.match and (await self.stored(game.match)).is_friendly:
            raise Refusal("Only an organiser can take it up")
        entered = await self.runner(person).write(event_results.report, board.id, RESULTS[game.scores[person]])
        await self.conclude(person, game, entered)

    async def event_result(self, game=None):
        """At any time, however late, and now and then for the wrong player."""
        may_slip = game is None
        game = game or self.dice.choice([game for game in self.games if game.event][-6:] or [None])
        board = game and await self.board_of(game)
        if not board:
            raise Refusal("No board")
        theirs, _ = await self.boards(game.event, game.scores)
        first, second = self.dice.sample(list(game.scores), 2)
        is_slip = may_slip and game.match is None and self.dice.random() < 0.25
        names_round = board.verdict or not any(p.is_unplayed for p in theirs) or self.dice.random() < 0.3
        if board.game and not (game.is_misentered or names_round or await self.would_enter(OLGA, game)):
            raise Refusal("She knows that it is entered")
        result = RESULTS[game.scores[second if is_slip else first]]
        change = SetResult(
            event=game.event, player=self.name(first), opponent=self.name(second), result=result,
            round=board.round if names_round else None,
        )  # fmt: skip
        await self.conclude(OLGA, game, await self.runner().write(event_results.enter, change))
        self.ways.add("corrected" if game.is_misentered else "event result")
        game.is_misentered = is_slip

    async def _apply_rows(self, change, rows):
        """Says of each row that the preview takes for another real game that it is not."""
        runner = self.runner()
        outcome = await changes.submit(runner, change)

        def repeats(ctx, held):
            plan, booked = held.plan(ctx, ctx.ladder())
            sifted = sifting.drop_repeats(ctx, plan, booked.boards if booked else {}, held.others, lambda _: False)
            start_over(ctx.db)
            return {game.key: number for game, number in sifted.repeats}

        while True:
            found = await runner.write(repeats, change)
            wrong = [(row, number) for row, number in found.items() if number != rows[row].match]
            if not wrong:
                break
            change = change.model_copy(update={"others": (*change.others, *wrong)})
            outcome = await importing.count_rows(runner, outcome.proposal_id, wrong)
        new = [game for row, game in rows.items() if row not in found]
        assert not any(game.match for game in new), "a row repeats a match"
        if outcome.result.is_empty:
            return
        before = {match.number for match in await self.standing()}
        applied = await changes.apply(runner, outcome.proposal_id)
        added = sorted((m for m in await self.standing() if m.number not in before), key=lambda match: match.entry)
        for game, match in zip(new, added, strict=True):
            self.note_match(OLGA, game, match.number)
        self.told_apart |= {(OLGA, number): rows[row].match for row, number in change.others if row not in found}
        self.batches[applied.result.log_entry.details["new_batch"]] = [match.number for match in added]

    async def _some_games(self, fits):
        recent = [game for game in self.games[-10:] if fits(game) and await self.would_enter(OLGA, game)]
        if not recent:
            raise Refusal("Nothing to enter")
        return sorted(self.dice.sample(recent, min(len(recent), 3)), key=self.games.index)

    def _line(self, game):
        (first, score), (second, _) = game.scores.items()
        return f"{self.name(first)} - {self.name(second)} {({1: '1-0', 0.5: '½-½', 0: '0-1'})[score]}"

    async def sheet(self):
        games = await self._some_games(lambda game: True)
        when = games[0].day if len({game.day for game in games}) == 1 and self.dice.random() < 0.5 else None
        blank = await self.runner().read(blank_sheet, None, when, 0)
        text = "\n".join(map(self._line, games))
        await self._apply_rows(blank.model_copy(update={"text": text}), dict(enumerate(games, 1)))

    async def event_sheet(self):
        event = self.dice.choice(self.events)
        blank, lines, rows = await self.runner().read(blank_sheet, None, None, event), [], {}
        state = await self.runner().read(load, event)
        assert blank.text == event_sheets.blank_sheet(state)
        for game in await self._some_games(lambda game: game.event == event):
            board = await self.board_of(game)
            if board and board.is_unplayed and not any(game.scores.keys() == g.scores.keys() for g in rows.values()):
                white = next(player for player in game.scores if self.name(player) == state.name(*board.sides[0]))
                result = "1-0" if game.scores[white] else "0-1"
                lines.append(f"{board.board}. {' - '.join(map(state.name, board.entrants))} {result}")
                rows[len(lines)] = game
        await self._apply_rows(ImportSheet(**{**dict(blank), "text": "\n".join(lines)}), rows)

    async def import_file(self):
        """The club's own spreadsheet, which also holds what everyone knows to be entered."""
        games = [g for g in self.games[-5:] if self.now - g.played_at < 6 * DAY and not g.is_misentered]
        cells = [(g.day, *map(self.name, g.scores), RESULTS[next(iter(g.scores.values()))]) for g in games]
        data = "\n".join(["date,player1,player2,result", *map(",".join, cells)]).encode()
        await self._apply_rows(ImportFile(data=data), dict(enumerate(games, 2)))

    # What happens around them.

    async def _an_open_report(self):
        waiting = [match for match in await self.standing() if match.is_open]
        if not waiting:
            raise Refusal("Nothing waits")
        match = self.dice.choice(waiting)
        return match, MatchRef(match.number, match.tag), self.game_of[match.number]

    async def confirm(self):
        match, which, game = await self._an_open_report()
        person = self.dice.choice([OLGA, *game.scores])
        await self.runner(person).write(confirming.confirm, which, match.version)
        self.note_match(person, game, match.number)

    async def dispute(self):
        """About the score, which the model does not keep."""
        match, which, game = await self._an_open_report()
        person = self.dice.choice(list(game.scores))
        await self.runner(person).write(disputes.dispute, which)
        score = {1: "3-1", 0.5: "2-2", 0: "1-3"}[game.scores[person]]
        await self.runner(person).write(disputes.say_result, which, RESULTS[game.scores[person]], score)
        self.note_match(person, game, match.number)

    async def void(self):
        entered = [game for game in self.games[-6:] if game.match and not (await self.stored(game.match)).batch_id]
        if entered:
            await self.do(Void(number=(number := self.dice.choice(entered).match)))
            self.note_gone(number)

    async def undo_import(self):
        if self.batches:
            await self.do(UndoImport(number=(batch := max(self.batches))))
            for number in self.batches.pop(batch):
                self.note_gone(number)

    async def forfeit(self):
        state = await self.runner().read(load, event := self.dice.choice(self.events))
        if state.unplayed:
            board = self.dice.choice(state.unplayed)
            first, second = map(state.name, board.entrants)
            await self.do(
                SetResult(event=event, player=first, opponent=second, result="forfeit-win", round=board.round)
            )

    async def undo_round(self):
        await self.do(rounds.UndoRound(event=self.dice.choice(self.events)))

    async def next_round(self):
        await self.pair_a_round(self.dice.choice(self.events))

    async def pair_a_round(self, event):
        """In a Keizer everyone is here, and open games are postponed. On a challenge ladder, two are to meet."""
        state = await self.runner().read(load, event)
        if state.format.has_challenges and state.event.posted:
            first, second = map(self.name, self.dice.sample(PLAYERS, 2))
            await self.do(Pair(event=event, player=first, opponent=second))
            return
        if state.event.check_in:
            await self.do(MarkHere(event=event, teams=tuple(zip(map(self.name, PLAYERS)))))
            with suppress(Refusal):
                await self.do(rounds.PostponeOpenGames(event=event))
        await self.do(await self.runner().read(rounds.next_round, event))

    async def link(self):
        if self.is_linked or len(self.games) < 15:
            raise Refusal("Not yet")
        await self.do(Link(guest=DI_AS_A_GUEST, member=DI))
        self.is_linked = True

    async def wait(self, span=None):
        end = self.now + (span or self.dice.choice([5 * MINUTE, 5 * MINUTE, 2 * HOUR, 19 * HOUR, 50 * HOUR]))
        while self.now < end:
            self.now = min(end, self.now + 12 * HOUR)
            for _, notice in await scheduled.meet_deadlines(Runner(self.database, Caller(1, self.now))):
                if notice.is_for_organisers and isinstance(notice.about, MatchView):
                    self.escalated.add(notice.about.match.number)

    async def tidy_up(self):
        """At the season's end the organiser enters what is missing, with its date, and settles what waits."""
        if not self.is_linked:
            await self.do(Link(guest=DI_AS_A_GUEST, member=DI))
            self.is_linked = True
        for game in self.games:
            if game.match is None:
                entry = Entry(**self.finish(game), when=game.day, is_record=True, is_friendly=game.event is None)
                await self.conclude(OLGA, game, await self.runner().write(reporting.enter, entry))
        for match in await self.standing():
            if match.is_open:
                await self.do(confirming.Overrule(match=MatchRef(match.number, match.tag), status="counted"))
        for game in self.games:
            if game.is_misentered:
                await self._mend(game)

    async def _mend(self, game):
        match = await self.stored(game.match)
        name = (await self.runner().read(people.by_id, match.lineup.players[0])).name
        await self.do(
            Edit(number=game.match, result=RESULTS[next(s for p, s in game.scores.items() if p.name == name)])
        )
        game.is_misentered = False
