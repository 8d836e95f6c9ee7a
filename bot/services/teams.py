"""Splits players into teams that the ladder's forecast finds even, and reports those teams' games."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from bot.errors import Refusal, check_range
from bot.ladder.facts import END, Lineup
from bot.ladder.replay import forecast, newcomer
from bot.language import Phrase, tr
from bot.pairing import teams
from bot.pairing.teams import Split
from bot.ratings.shape import shape_of
from bot.ratings.system import System
from bot.services.core import guests, people
from bot.services.core.context import Context, LadderChoice, Who
from bot.services.matches import reporting
from bot.services.matches.entries import Entry
from bot.services.matches.reporting import Entered
from bot.services.matches.views import MatchView, view_of
from bot.storage import matches, team_offers, trails
from bot.storage.ladders import Ladder
from bot.storage.matches import Match
from bot.storage.players import Player

MOST_TEAMS = 10
REPLACED = Phrase("A player in these teams has been replaced. Use the newer card.")


@dataclass(frozen=True)
class TeamsView:
    """A /teams card. It shows number `choice`, from 0, of an offer's `choices` ways to split the players."""

    offer_id: int
    choice: int
    choices: int
    ladder: Ladder
    system: System
    offers_draws: bool
    teams: list[list[Player]]
    ratings: list[float]  # Each team's mean.
    odds: list[float]  # Each team's expected score against the others. Empty if the ladder cannot rate them now.
    result: MatchView | None  # The newest game of these teams since the offer.
    links: list[tuple[Player, Player]]  # Each a member in the teams, and a guest who may be the same person.
    is_from_queue: bool
    substitute: Player | None  # If set, choice 0 has them in the seat of the player who left, and the fairest follow.
    is_replaced: bool


def _forecaster(
    ctx: Context, ladder: Ladder, players: Sequence[int]
) -> tuple[dict[int, float], Callable[[Sequence[int], Sequence[int]], float]]:
    """Returns the players' ratings, and a function that gives one team's expected score against another."""
    system, table = ctx.system(ladder), trails.table_before(ctx.db, ladder.id, players)
    ratings = {player: (table.get(player) or newcomer(system)).rating for player in players}
    return ratings, lambda one, other: forecast(Lineup.of([one, other], (1, 1)), ctx.now, system, table)


def check_can_split(ctx: Context, ladder: Ladder, players: int, count: int) -> None:
    """Refuses if the ladder's system cannot rate a match of so many players in `count` teams."""
    ctx.system(ladder).check(shape_of(teams.sizes_of(players, count), tuple(range(count))))


def _checked_players(ctx: Context, named: Sequence[Who], count: int, choice: LadderChoice) -> tuple[int, list[int]]:
    """Enrols the named players, and checks that they can form `count` teams. Returns the ladder's id and theirs."""
    ladder = ctx.ladder(choice, in_play=True)
    check_range(tr("The number of teams"), count, 2, MOST_TEAMS)
    if not count <= len(named) <= teams.MOST_PLAYERS:
        raise Refusal(
            tr(
                "That takes from {fewest} to {most} players, like: @Ann, @Bob, Cy, Di",
                fewest=count,
                most=teams.MOST_PLAYERS,
            )
        )
    players = [people.current(ctx, people.enrol(ctx, who)) for who in named]
    for player in players:
        people.check_not_suspended(ctx, player)
        if players.count(player) > 1:
            raise Refusal(tr("{name} is named twice. Check the names.", name=player.name))
    check_can_split(ctx, ladder, len(players), count)
    guests.offer_links_to_newcomers(ctx, ladder, players)
    return ladder.id, [player.id for player in players]


def _search(ctx: Context, ladder_id: int, players: list[int], count: int) -> list[Split]:
    ratings, expected = _forecaster(ctx, ctx.ladder(ladder_id), players)
    return teams.fairest(ratings, count, expected)


def split(ctx: Context, named: Sequence[Who], count: int, choice: LadderChoice) -> TeamsView:
    ladder_id, players = _checked_players(ctx, named, count, choice)
    choices, asker = _search(ctx, ladder_id, players, count), people.enrol(ctx, ctx.person).counts_as
    return view(ctx, team_offers.add(ctx.db, ctx.server.id, ladder_id, asker, choices, ctx.now))


def offer_to_queue(ctx: Context, ladder: Ladder, players: Sequence[Player], count: int) -> int:
    """Stores the fairest teams of a queue's players, and returns the offer's id."""
    choices = _search(ctx, ladder.id, [player.id for player in players], count)
    guests.offer_links_to_newcomers(ctx, ladder, players)
    return team_offers.add(ctx.db, ctx.server.id, ladder.id, 0, choices, ctx.now)


def offer_with_substitute(ctx: Context, old: TeamsView, leaver: Player, substitute: Player) -> int:
    """Replaces an offer by one whose first choice has the substitute in the leaver's seat. Returns the new id."""
    playing = [player.id for team in old.teams for player in team]
    if leaver.id not in playing:
        raise Refusal(tr("{name} is not in these teams. Press the button again.", name=leaver.name))
    if substitute.id in playing:
        raise Refusal(tr("{name} is in these teams already. Pick someone else.", name=substitute.name))
    ladder = ctx.ladder(old.ladder.id, in_play=True)
    check_can_split(ctx, ladder, len(playing), len(old.teams))
    playing[playing.index(leaver.id)] = substitute.id  # After a merge the leaver may have two seats, and keeps one.
    seats = iter(playing)
    kept = tuple(tuple(islice(seats, len(team))) for team in old.teams)
    fairest = _search(ctx, ladder.id, playing, len(kept))
    team_offers.set_replaced(ctx.db, old.offer_id)
    ctx.touch("teams", old.offer_id)
    return team_offers.add(ctx.db, ctx.server.id, ladder.id, 0, [kept, *fairest], ctx.now, substitute.id)


def _offer_and_teams(ctx: Context, offer_id: int, choice: int | None) -> tuple[team_offers.Offer, list[list[Player]]]:
    """Returns an offer and the teams of one of its choices. With no `choice`, those are the teams on its card."""
    offer = team_offers.get(ctx.db, ctx.server.id, offer_id)
    if offer is None:
        raise Refusal(tr("Those teams are no longer kept. Run /teams again, or /report-group the match."))
    chosen = offer.choices[offer.shown if choice is None else choice % len(offer.choices)]
    return offer, [[people.by_id(ctx, player) for player in team] for team in chosen]


def _teams_for_button(ctx: Context, offer_id: int, choice: int) -> tuple[team_offers.Offer, list[list[Player]]]:
    """As `_offer_and_teams`, but refuses anyone but the players, whoever asked for the teams, and organisers."""
    offer, sides = _offer_and_teams(ctx, offer_id, choice)
    if not (ctx.is_organiser or people.me(ctx) in (offer.asker_id, *(player.id for side in sides for player in side))):
        raise Refusal(tr("These buttons are for those who play. Make teams of your own with /teams."))
    if offer.is_replaced:
        raise Refusal(str(REPLACED))
    return offer, sides


def _has_had_teams(ctx: Context, match: Match, wanted: set[frozenset[int]]) -> bool:
    """Whether the match has these teams, or was reported with them: it stays its card's game after an edit."""
    _, first = match.as_first_entered()
    known = people.by_ids(ctx, first.players)
    at_first = {frozenset(known[player].counts_as for player in side) for side in first.sides}
    return wanted in (at_first, set(map(frozenset, match.lineup.sides)))


def _newest_game(ctx: Context, offer: team_offers.Offer, sides: list[list[Player]]) -> Match | None:
    wanted = {frozenset(player.id for player in side) for side in sides}
    since = matches.meetings(ctx.db, offer.ladder_id, offer.made_at, END, [sides[0][0].id], [sides[1][0].id])
    theirs = [m for m in since if m.entry > offer.after_entry and set(map(frozenset, m.lineup.sides)) == wanted]
    if not offer.asker_id:
        # A queue may make the same teams again before their game is reported. A typed one is then the newer card's.
        again = team_offers.made_again_after(ctx.db, ctx.server.id, offer, wanted) if theirs else None
        theirs = [m for m in theirs if m.queue_card_id is None and (again is None or m.entry <= again)]
        theirs += (m for m in matches.of_queue_card(ctx.db, offer.id) if m.stands and _has_had_teams(ctx, m, wanted))
    return max(theirs, key=lambda match: match.entry, default=None)


def view(ctx: Context, offer_id: int, choice: int | None = None) -> TeamsView:
    offer, sides = _offer_and_teams(ctx, offer_id, choice)
    ladder, ids = ctx.ladder(offer.ladder_id), [[player.id for player in side] for side in sides]
    ratings, expected = _forecaster(ctx, ladder, [player for side in ids for player in side])
    means = [fmean(ratings[player] for player in side) for side in ids]
    try:
        check_can_split(ctx, ladder, sum(map(len, ids)), len(ids))
        odds = [fmean(expected(side, other) for other in ids if other is not side) for side in ids]
    except Refusal:  # The ladder has changed to a system for one against one.
        odds = []
    choices, game = len(offer.choices), _newest_game(ctx, offer, sides)
    shown, result = offer.shown if choice is None else choice % choices, view_of(ctx, game) if game else None
    links = guests.link_offers(ctx, (player for side in ids for player in side))
    system, offers_draws = ctx.system(ladder), ctx.style(ladder).offers_draws
    substitute = people.by_id(ctx, offer.substitute_id) if offer.substitute_id else None
    return TeamsView(
        offer.id, shown, choices, ladder, system, offers_draws, sides, means, odds, result, links,
        not offer.asker_id, substitute, offer.is_replaced,
    )  # fmt: skip


def show(ctx: Context, offer_id: int, choice: int) -> TeamsView:
    """Turns the card to another choice of teams."""
    offer, _ = _teams_for_button(ctx, offer_id, choice)
    team_offers.set_shown(ctx.db, offer.id, choice % len(offer.choices))
    return view(ctx, offer.id)


def rematch_of(ctx: Context, offer_id: int, choice: int) -> TeamsView:
    """Returns the teams for the question of who won their rematch, if the caller may press their buttons."""
    _teams_for_button(ctx, offer_id, choice)
    return view(ctx, offer_id, choice)


def report(ctx: Context, offer_id: int, choice: int, winner: int, after: int) -> Entered | TeamsView:
    """Reports a game of these teams. `winner` counts from 1, and is 0 for a draw. The other teams share a place.

    For a rematch, `after` is the number of the match before it. Without that, teams that have played already get
    their card back, since the press is most likely for that game.
    """
    offer, sides = _teams_for_button(ctx, offer_id, choice)
    if not after and _newest_game(ctx, offer, sides):
        return show(ctx, offer_id, choice)
    if not after:
        team_offers.set_shown(ctx.db, offer.id, choice % len(offer.choices))
    entry = Entry(
        sides=tuple(tuple(player.name for player in side) for side in sides),
        places=tuple(1 if winner in (0, number) else 2 for number in range(1, len(sides) + 1)),
        ladder=offer.ladder_id,
        after_entry=offer.after_entry,
        queue_card_id=None if offer.asker_id else offer.id,
        rematch_of=after or None,
    )
    return reporting.enter(ctx, entry)
