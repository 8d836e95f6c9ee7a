"""Screens new games for repeats, and stores them. No other code may turn a game into a match.

Every way of entering games first has them screened, which finds the stored matches that they may be. It must then ask
whoever enters them: is this the same game, a correction, or another game? The functions that store a match accept only
what a screening has cleared, so code that skips the question cannot call them.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from bot.errors import Refusal
from bot.ladder.facts import BEGINNING, END, RatingSet, Ruling
from bot.language import Phrase
from bot.services.core import limits, people, titles
from bot.services.core.context import Context
from bot.services.matches import lifecycle, repeats, same_game, turns
from bot.services.matches.repeats.pairs import Repeat, RowFacts
from bot.services.matches.same_game import Game, Identities, TargetBoard
from bot.services.matches.views import find_match
from bot.storage import acknowledgements, match_entry, matches, pairings, players
from bot.storage.ladders import Ladder
from bot.storage.match_entry import NewMatch, Origin
from bot.storage.matches import Match


@dataclass(frozen=True)
class Cleared:
    """A game that is none of the stored matches. Only `screen` makes one."""

    ladder: Ladder
    game: Game
    board: TargetBoard | None
    others: Collection[int]  # The numbers of the matches that its author has said it is not.


@dataclass(frozen=True)
class Doubt:
    """The matches that a game may be, the likeliest first."""

    matches: Sequence[Match]
    told_apart: Sequence[Match]  # It may also be one of these, for which its author once answered "another game".


@dataclass(frozen=True)
class ClearedRows:
    """A file's games, sorted into new ones and repeats. Only `screen_rows` makes one."""

    ladder: Ladder
    games: Sequence[Game]  # The new ones.
    repeats: Mapping[int, Repeat]  # By row.
    others: Collection[tuple[int, int]]  # Rows, each with the number of a match that the organiser says it is not.
    on_other_boards: int  # How many more rows would be repeats if their board did not rule it out.


def _was_told_apart(ctx: Context, match: Match, board: TargetBoard | None) -> bool:
    """Whether the caller has been asked about this match before, and answered "another game"."""
    if match.status == "disputed":  # Reporting it again is how a player gives their version of a group's result.
        return False
    answer = acknowledgements.answer_of(ctx.db, match.id, people.me(ctx) or 0)
    if answer is None or not answer.was_another:
        return False
    # Whether a friendly was played for this board is a question of its own.
    return board is None or answer.pairing_id == board.pairing.id or pairings.of_match(ctx.db, match.id) is not None


def stored_online_game(ctx: Context, ladder: Ladder, online_id: str) -> Match | None:
    """Returns the match that keeps an online game from being reported: on this ladder, or else on another.

    Otherwise a winner could count one game on every ladder, even after it was voided. An organiser can report one that
    is void elsewhere, and can import any into a second ladder.
    """
    for other in sorted(ctx.ladders, key=lambda other: other.id != ladder.id):
        stored = [find_match(ctx, number) for _, number in matches.online_games(ctx.db, other.id, [online_id])]
        match = max(stored, key=lambda match: match.stands, default=None)
        if match and (match.stands or other.id == ladder.id or not ctx.is_organiser):
            return match
    return None


def entered_already(ctx: Context, ladder: Ladder, stored: Match) -> Refusal:
    if not stored.stands:
        text = Phrase("That game is #{number}, which was voided. An organiser can count it with /fix restore.")
    elif stored.ladder_id == ladder.id:
        text = Phrase("That game is entered already, as #{number}, so nothing was added.")
    else:
        text = Phrase("That game is entered already, as #{number} on {ladder}, so nothing was added.")
    return Refusal(text.format(number=stored.number, ladder=ctx.ladder(stored.ladder_id).name))


def screen(
    ctx: Context,
    ladder: Ladder,
    game: Game,
    board: TargetBoard | None = None,
    *,
    after_entry: int = 0,
    rematch_of: Match | None = None,
    others: Collection[int] = (),
) -> Cleared | Doubt:
    """Screens one game from chat, and returns either its clearance or the matches to ask its author about.

    These are not asked about: the matches up to entry number `after_entry`, `rematch_of` and the matches before it,
    and those numbered in `others`. An online game that is stored is refused, since there is nothing to ask.
    """
    if game.online_id and (stored := stored_online_game(ctx, ladder, game.online_id)):
        raise entered_already(ctx, ladder, stored)
    possible = [
        match
        for match in same_game.candidates(ctx, ladder, game, board)
        if match.entry > after_entry and match.number not in others
        if not (rematch_of and match.entry <= rematch_of.entry and match.played_at <= rematch_of.played_at)
    ]
    # Whoever picks from a list of online games may well come to the very one that they were asked about before.
    told_apart = [match for match in possible if not game.online_id and _was_told_apart(ctx, match, board)]
    to_ask = [match for match in possible if match not in told_apart]
    if not to_ask:  # Ask again about a report that awaits the caller, or they could not say that this is that game.
        to_ask = [match for match in told_apart if match.is_open and people.me(ctx) in turns.awaited(match, ladder)]
    if to_ask:
        return Doubt(to_ask, [match for match in told_apart if match not in to_ask])
    if rematch_of and not same_game.is_known_to(ctx, people.me(ctx), rematch_of):
        note_known(ctx, rematch_of)
    return Cleared(ladder, game, board, others)


def screen_rows(
    ctx: Context,
    ladder: Ladder,
    games: Sequence[Game],
    who: Identities,
    known: RowFacts,
    is_another: Callable[[Repeat], bool],
    *,
    dated: bool,
) -> ClearedRows:
    """Screens a file's games. The import's preview must then name the repeats.

    `is_another` says whether to keep a repeat as a new game. The organiser answers that once for all such rows.
    """
    found, on_other_boards = repeats.find(ctx, ladder, games, who, known, dated=dated)
    same = {row: repeat for row, repeat in found.items() if not is_another(repeat)}
    others = [*known.others, *((row, found[row].match_number) for row in found.keys() - same.keys())]
    return ClearedRows(ladder, [game for game in games if game.key not in same], same, others, on_other_boards)


def note_known(ctx: Context, match: Match) -> None:
    """Records that the caller knows of the match: they said that it is their game, or pressed Rematch under it."""
    if me := people.me(ctx):
        acknowledgements.add_known(ctx.db, match.id, me)


def _note_told_apart(ctx: Context, pairs: Collection[tuple[int, int]], board: TargetBoard | None = None) -> None:
    """Records the caller's "another game" answers. Each pair is the number asked about and the new match's."""
    if pairs and (me := people.me(ctx)):
        acknowledgements.add_told_apart(ctx.db, ctx.server.id, pairs, me, board.pairing.id if board else None)


def _new_match(game: Game, number: int, entry: int, title_id: int | None) -> NewMatch:
    return NewMatch(number, entry, game.moment, game.lineup, game.score, game.online_id, title_id)


def _store(ctx: Context, cleared: Cleared, origin: Origin) -> Match:
    game = cleared.game
    limits.use_match_allowance(ctx, [game.lineup])
    entry, number = ctx.take_numbers(1, 1)
    new = _new_match(game, number, entry, titles.ensure(ctx, game.title))
    match_entry.add(ctx.db, ctx.server.id, cleared.ladder.id, [new], origin)
    _note_told_apart(ctx, [(other, number) for other in cleared.others], cleared.board)
    return find_match(ctx, number)


def add_report(ctx: Context, cleared: Cleared, origin: Origin, agreeing: int | None) -> Match:
    """Stores a game that waits for confirmation. `agreeing` is the reporter, if they played."""
    stored = _store(ctx, cleared, origin)
    match = lifecycle.set_counting_deadline(
        ctx, cleared.ladder, stored.answered(agreeing, True) if agreeing else stored
    )
    matches.save_state(ctx.db, match)
    lifecycle.changed(ctx, cleared.ladder, changes=[(None, match)])
    return match


def add_counted(ctx: Context, cleared: Cleared, origin: Origin) -> Match:
    """Stores a game that counts at once, and has no message of its own."""
    match = _store(ctx, cleared, origin)
    played = dict.fromkeys(match.lineup.players, match.played_at)
    lifecycle.changed(ctx, cleared.ladder, match.played_at, [(None, match)], played)
    return match


def add_rows(
    ctx: Context,
    cleared: ClearedRows,
    entries: Sequence[int],
    batch_id: int,
    rulings: Sequence[Ruling],
    wanted: Collection[int],
) -> dict[int, int]:
    """Stores a file's new games, and returns the match numbers of the `wanted` rows. Numbers follow the time of play.

    `entries` holds the entry numbers by row, and `rulings` are the file's other facts, which are stored already.
    """
    games = sorted(cleared.games, key=attrgetter("moment.at"))
    _, first_number = ctx.take_numbers(0, len(games))
    stored = titles.ensure_all(ctx, (game.title for game in games))
    new = (_new_match(g, n, entries[g.key], stored.get(g.title)) for n, g in enumerate(games, first_number))
    with match_entry.adding_many(ctx.db, len(games)):
        match_entry.add(ctx.db, ctx.server.id, cleared.ladder.id, new, Origin("counted", ctx.now, batch_id=batch_id))
    rows = {*wanted, *(row for row, _ in cleared.others)}
    numbers = {game.key: number for number, game in enumerate(games, first_number) if game.key in rows}
    _note_told_apart(ctx, [(other, numbers[row]) for row, other in cleared.others if row in numbers])
    alias = players.aliases(ctx.db, ctx.server.id)
    last_games = {player: game for game in games for player in game.lineup.players}
    in_order = sorted((game.moment.at, alias.get(player, player)) for player, game in last_games.items())
    played = {player: at for at, player in in_order}
    times, new_starts = [game.moment.at for game in games[:1]], set()
    for ruling in rulings:
        if isinstance(ruling, RatingSet) and ruling.at == BEGINNING:
            new_starts.add(ruling.player)
        else:
            times.append(ruling.at)
    lifecycle.changed(ctx, cleared.ladder, min(times, default=END), played=played, new_starts=new_starts)
    return numbers
