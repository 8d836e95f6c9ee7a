"""The club of real_games.py, whose four players play doubles and free-for-alls. Every game has the same four."""

from bot.errors import Refusal
from bot.services.events.loading import load
from bot.services.imports.importing import ImportFile
from bot.services.imports.typed import ImportSheet, blank_sheet
from bot.services.matches import disputes, event_results, table_results
from bot.services.matches.entries import Entry
from bot.services.matches.table_results import SetPlaces, TableForm
from tests.services.real_games import DAY, OLGA, PLAYERS, RealGame, Season


def teams_of(sides):
    return frozenset(map(frozenset, sides))


class SocialSeason(Season):
    def finish(self, game, named=lambda player: player):
        sides = tuple(tuple(map(named, side)) for side in game.sides)
        points = tuple(game.scores[side[0]] for side in game.sides)
        return {"sides": sides, "places": tuple(range(1, len(sides) + 1)), "points": points}

    def outcomes(self, game, lineup):
        places = {player: place for place, side in enumerate(game.sides, 1) for player in side}
        return places, [lineup.shape.places[lineup.side_of(player)] for player in lineup.players]

    def _players_on(self, state, pairing):
        by_name = {self.name(player): player for player in PLAYERS}
        return [tuple(by_name[state.name(entrant)] for entrant in side) for side in pairing.sides]

    async def board_of(self, game):
        state = await self.runner().read(load, game.event)
        holding = [p for p in state.pairings if p.game and p.game.number == game.match]
        free = (p for p in state.posted if not p.game and teams_of(self._players_on(state, p)) == teams_of(game.sides))
        return next((p for p in holding or free if p.round <= state.event.posted), None)

    def _play(self, sides, **origin):
        sides = self.dice.sample(sides, len(sides))
        points = sorted(self.dice.sample(range(5, 30), len(sides)), reverse=True)
        scores = {player: own for side, own in zip(sides, points, strict=True) for player in side}
        self.games.append(RealGame(scores, self.now, sides=tuple(sides), **origin))

    async def play_a_friendly(self):
        four = self.dice.sample(PLAYERS, 4)
        self._play(self.dice.choice([list(zip(four)), [tuple(four[:2]), tuple(four[2:])]]))

    async def play_for_an_event(self):
        state = await self.runner().read(load, event := self.dice.choice(self.events))
        for pairing in state.unplayed[:1]:
            sides = self._players_on(state, pairing)
            boards = sum(teams_of(self._players_on(state, p)) == teams_of(sides) for p in state.posted)
            if boards > sum(game.event == event and teams_of(game.sides) == teams_of(sides) for game in self.games):
                self._play(sides, event=event)

    def _entry(self, game, first, second, person, **more):
        finish = self.finish(game, lambda p: p if p == person or self.dice.random() < 0.5 else self.name(p))
        return Entry(**finish, when=self.dice.choice([None, None, game.day]), **more)

    async def _an_events_game(self):
        game = self.dice.choice([game for game in self.games if game.event][-4:] or [None])
        if not (board := game and await self.board_of(game)):
            raise Refusal("No board")
        return game, board

    def _numbers(self, game):
        return ", ".join(f"{self.name(player)}: {points}" for player, points in game.scores.items())

    async def press_my_game(self):
        game, board = await self._an_events_game()
        if game.match and (await self.stored(game.match)).is_friendly:
            raise Refusal("Only an organiser can take it up")
        runner = self.runner(person := self.dice.choice(PLAYERS))
        if len(game.sides) > 2:
            entered = await runner.write(table_results.report, board.id, TableForm(self._numbers(game), "points", ""))
        else:
            own, other = game.scores[person], next(game.scores[s[0]] for s in game.sides if person not in s)
            result = "win" if own > other else "loss"
            entered = await runner.write(event_results.report, board.id, result, f"{own}-{other}")
        await self.conclude(person, game, entered)

    async def event_result(self, game=None):
        game, board = (game, await self.board_of(game)) if game else await self._an_events_game()
        if board.game and not await self.would_enter(OLGA, game):
            raise Refusal("She knows that it is entered")
        change = SetPlaces(event=game.event, **self.finish(game, self.name))
        await self.conclude(OLGA, game, await self.runner().write(event_results.enter, change))

    def _line(self, game):
        return " > ".join(" + ".join(map(self.name, side)) for side in game.sides)

    async def event_sheet(self):
        game, board = await self._an_events_game()
        if not (board.is_unplayed and await self.would_enter(OLGA, game)):
            raise Refusal("Nothing to enter")
        blank = await self.runner().read(blank_sheet, None, None, game.event)
        sides = self._players_on(await self.runner().read(load, game.event), board)
        score = "-".join(str(game.scores[side[0]]) for side in sides)
        line = self._numbers(game) if len(sides) > 2 else f"{blank.text.splitlines()[0][3:]}{score}"
        await self._apply_rows(ImportSheet(**{**dict(blank), "text": f"{board.board}. {line}"}), {1: game})

    async def import_file(self):
        games = [game for game in self.games[-5:] if self.now - game.played_at < 6 * DAY]
        data = "\n".join(["date,places", *(f"{game.day},{self._line(game)}" for game in games)]).encode()
        await self._apply_rows(ImportFile(data=data), dict(enumerate(games, 2)))

    async def dispute(self):
        match, which, game = await self._an_open_report()
        await self.runner(person := self.dice.choice(PLAYERS)).write(disputes.dispute, which)
        self.note_match(person, game, match.number)
