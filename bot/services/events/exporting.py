"""An event as a TRF file."""

from bot.errors import Refusal
from bot.formats.files.tournament import Extras, Tournament, board_key
from bot.formats.files.trf_writing import write_trf
from bot.formats.scores import parse_score, reversed_score
from bot.ladder.facts import END
from bot.language import tr
from bot.services.core.context import Context
from bot.services.events.history import strengths
from bot.services.events.state import State
from bot.storage import matches
from bot.storage.pairings import Pairing


def _sets(pairing: Pairing) -> str | None:
    """Returns a game's score if it lists several sets or gives drawn games, with White's points first."""
    game = pairing.game
    if not (game and game.score and pairing.ending):
        return None
    if len((score := parse_score(game.score)).sets) == 1 and score.drawn is None:
        return None
    return reversed_score(game.score) if pairing.match_sides[0] else game.score


def _ratings_at_the_start(ctx: Context, state: State) -> dict[int, float]:
    """Returns each entrant's rating from just before the event's first game."""
    played = (matches.by_id(ctx.db, p.match_id) for p in state.pairings if p.match_id and p.game and p.ending)
    return strengths(ctx, state, before=min((match.key for match in played), default=(END, 0)))


def check_fits_trf(state: State) -> None:
    name = state.event.name
    if not state.format.is_one_against_one:
        raise Refusal(
            tr("TRF holds only games of one entrant against one, unlike {event}. Choose another format.", event=name)
        )
    if state.format.has_challenges:
        raise Refusal(tr("TRF holds rounds, and {event} has none. Choose another format.", event=name))
    if not state.event.posted:
        raise Refusal(tr("{event} has no round yet, so there is nothing to report.", event=name))


def as_trf(ctx: Context, state: State) -> bytes:
    """For an event that has passed `check_fits_trf`."""
    event, number = state.event, {entrant: n for n, entrant in enumerate(state.entrants, 1)}
    goes_on = event.status == "running"
    shown = [pairing for pairing in state.pairings if pairing.round <= event.posted or (pairing.is_bye and goes_on)]
    shown = [pairing for pairing in shown if pairing not in state.outdated_absences]
    boards = [pairing.as_board().renumbered(number) for pairing in shown]
    keyed = {board_key(board): pairing for board, pairing in zip(boards, shown, strict=True)}
    boards += [board.renumbered(number) for board in state.late_byes]
    extras = Extras(
        format=event.format,
        rounds=event.rounds,
        posted=event.posted,
        points=event.points,
        tiebreaks=event.tiebreaks,
        teams=list(map(state.names, state.entrants)),
        boxes=[entrant.box for entrant in state.entrants.values()],
        boards={key: pairing.board for key, pairing in keyed.items()},
        nodes={key: pairing.node for key, pairing in keyed.items() if pairing.node is not None},
        advanced={key: pairing.advanced for key, pairing in keyed.items() if pairing.advanced},
        scores={
            key: (p.game.points[0], p.game.points[1])
            for key, p in keyed.items()
            if p.ending and p.game and p.game.points
        },
        sets={key: sets for key, pairing in keyed.items() if (sets := _sets(pairing))},
        ranking=event.ranking,
        by_leaving={key: bool(p.is_by_leaving) for key, p in keyed.items() if p.is_forfeit},
        postponed={key for key, pairing in keyed.items() if pairing.is_postponed},
        top_value=event.top_value,
        top=event.top,
        third_place=event.third_place,
        best_of=event.best_of,
        first_rounds={number[e.id]: e.first_round for e in state.entrants.values() if e.first_round > 1},
        absent={number[entrant] for entrant in state.left},
    )
    ranks = {number[line.entrant]: line.rank for lines in state.tables().values() for line in lines}
    ratings = {number[entrant]: rating for entrant, rating in _ratings_at_the_start(ctx, state).items()}
    tournament = Tournament(event.name, event.started, event.top_has_white, boards, extras)
    return write_trf(tournament, ranks, ratings, has_ended=event.status == "ended")
