"""Pairings and byes that an organiser sets by hand."""

from collections.abc import Sequence

from bot.errors import Refusal, check_range
from bot.figures import plain
from bot.language import tr
from bot.pairing import registry
from bot.pairing.boards import Board, Ending, bye, duel
from bot.services.core.changes import ChangeResult
from bot.services.core.context import Context, Who
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import attendance, boards, ladder_challenges, seats, updates
from bot.services.events.loading import entrant_named, load, load_running
from bot.services.events.rounds import OnEvent
from bot.services.events.state import State
from bot.storage import pairings
from bot.storage.pairings import Pairing
from bot.words import listed


def _theirs(state: State, number: int, entrants: Sequence[int]) -> list[Pairing]:
    """Returns the pairings that any of the entrants has in a round."""
    return [pairing for pairing in state.of_round(number) if not set(entrants).isdisjoint(pairing.entrants)]


def _check_can_replace(state: State, old: Sequence[Pairing], new: Board) -> None:
    if played := [pairing for pairing in old if pairing.game]:
        raise Refusal(
            tr("That game has been played ({games}). If it was not, /fix void it first.", games=state.labels(played))
        )
    if any((p.sides, p.verdict) == (new.sides, new.ending) for p in old):
        raise Refusal(tr("That is how it stands already."))
    if larger := [pairing for pairing in old if len(pairing.entrants) > 2 and not state.format.has_tables]:
        raise Refusal(
            tr(
                "That would break up {games}. If someone stands in, enter their game with /event places. "
                "Otherwise take the round back with /event undo first.",
                games=state.labels(larger),
            )
        )


def _left_without_a_game(state: State, old: Sequence[Pairing], new: Board) -> list[int]:
    """Returns the old opponents of those on the new board, unless they have left or failed to turn up."""
    return [
        entrant
        for pairing in old
        for entrant in pairing.entrants
        if entrant not in new.entrants and state.entrants[entrant].is_present
        if pairing.as_board().ending_for(entrant) not in ("forfeit-loss", "double-forfeit")
    ]


def _odd_one_out(state: State, number: int, old: Sequence[Pairing]) -> list[Pairing]:
    """Returns the bye of someone who is waiting for an opponent in the newest round, if there is one."""
    byes = [pairing for pairing in state.of_round(number) if pairing.verdict == "bye" and pairing not in old]
    waiting = [pairing for pairing in byes if state.entrants[pairing.entrants[0]].is_present]
    return waiting[:1] if number == state.event.posted else []


def _put_in_round(ctx: Context, state: State, new: Board) -> list[str]:
    """Puts a board in its round, in place of its entrants' old ones. Returns what that means for their old opponents.

    In a posted round, two who lose their opponents meet each other. One meets the odd one out, or else has the bye.
    """
    number, is_posted = new.round, new.round <= state.event.posted
    old = _theirs(state, number, new.entrants)
    _check_can_replace(state, old, new)
    if tables := [pairing for pairing in old if len(pairing.sides) > 2 and pairing.is_unplayed]:
        seats.take_off(ctx, tables[0], new.entrants)
        boards.add(ctx, state.event, [new])
        return [tr("The others play on at {board}.", board=state.style.board_name(tables[0].board))]
    spare = _left_without_a_game(state, old, new) if is_posted else []
    if len(spare) == 1 and (waiting := _odd_one_out(state, number, old)):
        old, spare = old + waiting, [*spare, *waiting[0].entrants]
    knock_on, lines = [], []
    if len(spare) == 2:
        knock_on = [duel(number, spare[0], spare[1])]
        lines = [tr("{name} meets {opponent}.", name=state.name(spare[0]), opponent=state.name(spare[1]))]
    elif spare:
        knock_on, lines = [bye(number, spare[0])], [tr("{name} has the bye.", name=state.name(spare[0]))]
    # A bye only puts a planned game on hold, so that taking the bye back restores the game.
    pairings.remove(ctx.db, [p for p in old if is_posted or not (new.is_bye and p.is_unplayed)])
    if not new.is_bye:
        pairings.remove(ctx.db, [p for p in state.on_hold if p.round == number and set(p.entrants) & set(new.entrants)])
    added = boards.add(ctx, state.event, [new, *knock_on])
    boards.tell_players(ctx, added if is_posted else [])
    return lines


def _round_for(state: State, both: Sequence[int]) -> int:
    """Returns the round in which two entrants are to meet: the newest if both are still free for it, else the next."""
    newest = state.event.posted
    is_open = any(not (pairing.ending or pairing.is_postponed) for pairing in state.of_round(newest))
    has_finished = any(pairing.game or pairing.is_postponed for pairing in _theirs(state, newest, both))
    earlier = (pairing for pairing in state.unplayed if pairing.round < newest and pairing.is_due)
    is_elsewhere = any(not set(both).isdisjoint(pairing.entrants) for pairing in earlier)
    return newest if is_open and not (has_finished or is_elsewhere) else newest + 1


def _pair_in_a_round(ctx: Context, state: State, white: int, black: int) -> tuple[int, list[str]]:
    """Returns the round in which they meet, and what else has changed."""
    number = _round_for(state, (white, black))
    if number > state.event.last_round:
        raise Refusal(tr("{event} has no round left in which they could meet.", event=state.event.name))
    return number, _put_in_round(ctx, state, duel(number, white, black))


def _pair_in_a_whole_draw(ctx: Context, state: State, white: int, black: int) -> tuple[int, list[str]]:
    """Returns the round in which they meet, and what else has changed."""
    if not state.event.posted:
        raise Refusal(tr("Post the draw with /event next first. You can then change it."))
    changes = state.format.pair_by_hand(state.snapshot, white, black)
    boards.apply(ctx, state, changes)
    swapped = listed([state.name(entrant.id) for entrant in changes.entrants])
    number = next((board.round for board in (*changes.reopened, *changes.added)), 1)
    return number, [tr("{names} change places in the bracket.", names=swapped)] if swapped else []


def _set_a_challenge(ctx: Context, state: State, both: Sequence[int]) -> ChangeResult:
    """Has the lower of two entrants challenge the higher, as a guest cannot. An organiser is not held to the reach."""
    opponent, challenger = (line.entrant for line in state.tables()[0] if line.entrant in both)
    if obstacle := ladder_challenges.obstacles(ctx, state, challenger, [opponent], must_wait=False)[opponent]:
        raise Refusal(" ".join([obstacle, tr("So no challenge was set.")]))
    is_against_the_rules = ladder_challenges.objection(ctx, state, challenger, opponent) is not None
    challenge = ladder_challenges.issue(ctx, state, challenger, opponent, is_agreed=True)
    if challenge.channel_id:
        ctx.post("challenge", challenge.id, challenge.channel_id)
    updates.refresh(ctx, state.event.id, [])
    warning = tr(
        "{name} could not make this challenge: it is out of reach, or they met within a week.",
        name=state.name(challenger),
    )
    return ChangeResult(
        log_entry(LogKind.CHALLENGE, event=state.event.name, entrants=[state.ids(challenger), state.ids(opponent)]),
        needs_preview=is_against_the_rules,
        is_public=False,
        notes=[(tr("Outside the rules"), [warning] if is_against_the_rules else [])],
    )


class Pair(OnEvent):
    """Makes two entrants meet. `player` has White."""

    player: Who
    opponent: Who

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        if not state.format.is_one_against_one:
            raise Refusal(
                tr(
                    "{event} has more than two entrants in a game, so two cannot be paired by hand. "
                    "Let them play as they like, and enter that with /event places.",
                    event=state.event.name,
                )
            )
        both = [entrant_named(ctx, state, who) for who in (self.player, self.opponent)]
        if both[0] == both[1] or not all(state.entrants[entrant].is_present for entrant in both):
            raise Refusal(tr("Choose two different entrants who are still in {event}.", event=state.event.name))
        if state.format.has_challenges and state.event.posted:
            return _set_a_challenge(ctx, state, both)
        pair = _pair_in_a_whole_draw if state.format.is_drawn_whole else _pair_in_a_round
        number, knock_on = pair(ctx, state, both[0], both[1])
        kept = {pairing.id for pairing in updates.refresh(ctx, state.event.id).pairings if pairing.verdict}
        undone = [
            pairing for pairing in state.pairings if pairing.has_result and pairing.verdict and pairing.id not in kept
        ]
        done = log_entry(
            LogKind.PAIR, event=state.event.name, round=number, entrants=[state.ids(entrant) for entrant in both]
        )
        notes = [(tr("And so"), knock_on), (tr("No longer a forfeit"), [state.labels(undone)] if undone else [])]
        if number > state.event.posted:
            notes.append((tr("Planned"), [tr("It is posted with the rest of that round, by /event next.")]))
        return ChangeResult(done, needs_preview=bool(undone), is_public=False, notes=notes)


def _worth_for_the_log(state: State, verdict: Ending) -> dict[str, object]:
    """Returns a bye's points, or the keys that name its kind, where it has no fixed worth."""
    if verdict in state.format.bye_names:
        return {"format": state.format.key, "bye": verdict}
    return {"points": state.event.points.of(verdict)}


class GiveBye(OnEvent):
    player: Who
    points: float = 0
    round: int | None = None
    undo: bool = False

    def make(self, ctx: Context) -> ChangeResult:
        state = (load if self.round else load_running)(ctx, self.event)
        event, entrant = state.event, entrant_named(ctx, state, self.player)
        if self.undo and state.format.has_challenges:
            return self._give_place_back(ctx, state, entrant)
        if not state.format.allows_byes:
            formats = listed([str(other.title) for other in registry.FORMATS.values() if other.allows_byes])
            raise Refusal(
                tr("Only the formats {formats} have byes to give. Enter a forfeit with /event result.", formats=formats)
            )
        number = event.posted + 1 if self.round is None else self.round
        last = event.last_round if event.status == "running" else event.posted
        check_range(tr("The round"), number, 1, last)
        details = {"event": event.name, "round": number, "entrants": [state.ids(entrant)]}
        attendance.end_wait(ctx, state, entrant, number)
        state, knock_on = load(ctx, event.id), []
        if self.undo:
            byes = [pairing for pairing in _theirs(state, number, [entrant]) if pairing.is_bye]
            if not byes:
                raise Refusal(
                    tr("{name} has no bye in round {number}. Check the round.", name=state.name(entrant), number=number)
                )
            pairings.remove(ctx.db, byes)
            done = log_entry(LogKind.WITHDRAW_BYE, **details)
        else:
            verdict = self._verdict(state)
            knock_on = _put_in_round(ctx, state, bye(number, entrant, verdict))
            done = log_entry(LogKind.GIVE_BYE, **details, **_worth_for_the_log(state, verdict))
        updates.refresh(ctx, event.id)
        return ChangeResult(
            done, needs_preview=number <= event.posted, is_public=False, notes=[(tr("And so"), knock_on)]
        )

    @staticmethod
    def _give_place_back(ctx: Context, state: State, entrant: int) -> ChangeResult:
        """Takes back the bye that sent a challenge ladder's leaver to the bottom when they joined again."""
        newest = [pairing for pairing in state.posted if pairing.entrants == (entrant,)][-1:]
        if not newest:
            raise Refusal(
                tr("{name} has lost no place in {event} by leaving.", name=state.name(entrant), event=state.event.name)
            )
        pairings.delete(ctx.db, newest)
        updates.refresh(ctx, state.event.id, newest)
        return ChangeResult(log_entry(LogKind.GIVE_PLACE_BACK, event=state.event.name, entrants=[state.ids(entrant)]))

    def _verdict(self, state: State) -> Ending:
        win, draw = state.event.points.win, state.event.points.draw
        verdicts: dict[float, Ending] = {draw: "half-bye", win: "full-bye", 0: "zero-bye"}
        if self.points and not win:
            raise Refusal(
                tr("In {event} only games score, so a bye has no points. Leave them out.", event=state.event.name)
            )
        if self.points not in verdicts and (named := state.format.bye_names):
            choices = [
                tr(
                    "{points} for {kind}",
                    context="what to type for a kind of bye",
                    points=plain(points),
                    kind=named[verdict],
                )
                for points, verdict in sorted(verdicts.items())
            ]
            raise Refusal(
                tr(
                    "In {event}, points says which kind of bye it is: {choices}.",
                    choices=listed(choices),
                    event=state.event.name,
                )
            )
        if self.points not in verdicts:
            raise Refusal(
                tr(
                    "In {event}, a bye scores 0, or {draw} like a draw, or {win} like a win. "
                    "Set points to one of those.",
                    draw=plain(draw),
                    win=plain(win),
                    event=state.event.name,
                )
            )
        return verdicts[self.points]
