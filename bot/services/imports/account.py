"""What an import's preview says about how the file was read."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

from bot.figures import plain
from bot.formats import times
from bot.formats.files.questions import Choice, Question
from bot.formats.files.reading import Source
from bot.formats.lineups import describe
from bot.ladder import names
from bot.ladder.facts import BEGINNING, RatingSet, RuleChange, SeasonEnd
from bot.services.core import people
from bot.services.core.changes import Section
from bot.services.core.context import Context
from bot.services.core.guests import MOST_NAME_COMPARISONS
from bot.services.imports.plan import Plan
from bot.services.matches import views
from bot.services.matches.same_game import Game
from bot.services.organising import merging
from bot.storage import trails
from bot.storage.players import Player
from bot.words import counted, listed

MOST_DOUBTS = 10
MOST_LISTED = 20  # Guests, links or starting ratings.
MOST_PICKED = 25  # As many options as a Discord menu holds.
MOST_OFFERED_NAMES = 25
WHOLE_SHEET = 12  # Up to this many games are all shown. Of more, only the first two and the last two are.
MOST_IN_A_NIGHT = 60
_IF_ONE_PERSON: dict[Source, str] = {
    "file": "If so, mend the file, import it again with same:Wrong=Right, or /player merge afterwards.",
    "form": "If so, correct the name, or /player merge afterwards.",
    "lichess": "If so, /player merge them afterwards.",
}


class Night(NamedTuple):
    """An import of one day's games, which is announced as a list of results."""

    name: str | None  # The event's name, if some of the games belong to one.
    day: str
    games: list[str]
    start: float  # The ladder's starting rating, from which a newcomer's change is measured.
    own_starts: dict[int, float]  # By player: a starting rating from the sheet, which is used instead.


class PickedRepeat(NamedTuple):
    """A menu option with which the organiser can say that a row is not the stored match that it looks like."""

    label: str
    row: int
    match_number: int


def _sentence(plan: Plan, game: Game) -> str:
    return describe(game.lineup, plan.names.__getitem__, game.score, game.title)[:200]


def night(ctx: Context, plan: Plan, event: str | None, on_a_board: Container[int]) -> Night | None:
    """Returns the import as a club night, or None unless it is a short list of one day's games and nothing else.

    The night takes the `event`'s name if any of its rows is `on_a_board` of that event.
    """
    if not plan.dated or plan.rulings or plan.reading.tournament or not 0 < len(plan.games) <= MOST_IN_A_NIGHT:
        return None
    days = {times.day_label(game.moment, ctx.server.zone) for game in plan.games}
    event = event if any(game.key in on_a_board for game in plan.games) else None
    games = [_sentence(plan, g) + (" (a friendly)" if event and g.key not in on_a_board else "") for g in plan.games]
    return Night(event, days.pop(), games, ctx.system(plan.ladder).start, plan.newcomers) if len(days) == 1 else None


def _first_and_last(ctx: Context, plan: Plan) -> list[str]:
    """Returns sample lines for the preview: the first and last games, all of a few, or else starting ratings."""
    games = sorted(plan.games, key=lambda game: game.moment.at)
    has_days = any(game.when for game in games)

    def line(game: Game) -> str:
        return (
            f"{times.day_label(game.moment, ctx.server.zone)}: {_sentence(plan, game)}"
            if has_days
            else _sentence(plan, game)
        )

    if len(games) <= (5 if plan.reading.may_skip else WHOLE_SHEET):
        ratings = [
            f"{plan.names[r.player]} starts at {plain(r.rating)}"
            for _, r in plan.rulings
            if isinstance(r, RatingSet) and r.at == BEGINNING
        ]
        return list(map(line, games)) or [*ratings[:2], *ratings[2:][-1:]]
    return [*map(line, games[:2]), f"… {len(games) - 4} more …", *map(line, games[-2:])]


def offer_of_names(ctx: Context, plan: Plan) -> list[Question]:
    """Returns an optional question about the new names that resemble a known player's, if there are any.

    A pair who play in the same game in the file is left out, since they are two people.
    """
    guests = [*plan.guests, *plan.seen_again]
    new = {guest.id for guest in guests}
    known = [player for player in people.known(ctx) if player.id not in new] if new else []
    finder, choices = names.LookAlikes([player.name for player in known]), []
    for guest in guests[: MOST_NAME_COMPARISONS // len(known)] if known else ():
        for player in (known[index] for index in finder.of(guest.name, loosely=True)[:2]):
            has_met = any({guest.id, player.id} <= set(game.lineup.players) for game in plan.games)
            if not has_met and not re.search("[;=]", guest.name + player.name):
                choices.append(Choice(f"{guest.name} is {player.name}", f"{guest.name}={player.name}"))
        if len(choices) >= MOST_OFFERED_NAMES:
            break
    text = "These new names are like known players'. Unless you say so, each becomes a guest."
    return [Question("Is a new name a known player?", text, "same", tuple(choices), many=True)] if choices else []


def contents(plan: Plan) -> dict[str, int]:
    """Counts what the import adds, by kind, for its log entry."""
    kinds = {"set_rating": RatingSet, "season": SeasonEnd, "rule_change": RuleChange}
    counts = {noun: sum(isinstance(ruling, kind) for _, ruling in plan.rulings) for noun, kind in kinds.items()}
    counts["set_rating"] += len(plan.newcomers)
    only_listed = len(plan.guests) if not plan.games and len(plan.guests) > counts["set_rating"] else 0
    titled = {"game_name": len(plan.added_titles)} if plan.added_titles else {}
    return {"match": len(plan.games), **counts, "member": len(plan.members), "guest": only_listed, **titled}


def capped(lines: Sequence[str]) -> list[str]:
    return [*lines[:MOST_LISTED], *([f"and {len(lines) - MOST_LISTED} more"] if len(lines) > MOST_LISTED else [])]


def _look_alikes(ctx: Context, guests: Sequence[Player], source: Source) -> list[str]:
    """Returns the preview's warnings about new guests whose names resemble another player's or each other's."""
    known = people.known(ctx)
    finder, new = names.LookAlikes([p.name for p in known]), {guest.id for guest in guests}
    checked = guests[: MOST_NAME_COMPARISONS // max(1, len(known))]
    pairs = [
        f"{known[i].name} / {guest.name}"
        for guest in checked
        for i in finder.of(guest.name)
        if known[i].id < guest.id or known[i].id not in new
    ]
    advice = [_IF_ONE_PERSON[source]] if pairs else []
    partly = [f"Only the first {len(checked)} new names were compared."] if len(checked) < len(guests) else []
    return [*pairs[:8], *([f"and {len(pairs) - 8} more"] if len(pairs) > 8 else []), *advice, *partly]


def _cautions(ctx: Context, plan: Plan) -> list[str]:
    cautions = []
    seeded = [ruling.player for _, ruling in plan.rulings if isinstance(ruling, RatingSet) and ruling.at == BEGINNING]
    playing = trails.table_before(ctx.db, plan.ladder.id, seeded).values()
    if veterans := sum(standing.games > 0 for standing in playing):
        cautions.append(
            f"These are starting ratings, and {counted(veterans, 'player')} here already played: their games "
            "will count on top. To set today's rating instead, use /fix rating."
        )
    return cautions


def _doubts(ctx: Context, unit: str, plan: Plan, taken_up: Container[int]) -> list[str]:
    """Returns a line for each row that the organiser is asked about, beside the stored match that it may be."""
    lines = []
    for game, number in plan.doubts[:MOST_DOUBTS]:
        view = views.view_of(ctx, views.find_match(ctx, number))
        own = describe(game.lineup, plan.names.__getitem__, game.score, game.title)
        other = describe(view.match.lineup, view.name, view.match.score, view.match.title)
        line = f"{unit} {game.key}, {own}, may be #{number}: {other} ({view.match.status}, {view.when})."
        lines.append(f"{line} That match becomes the event's game." if game.key in taken_up else line)
    if len(plan.doubts) > MOST_DOUBTS:
        lines.append(f"And {len(plan.doubts) - MOST_DOUBTS} more.")
    return [*lines, "No second match is added unless you count them too."] if lines else []


def _titles(plan: Plan) -> list[str]:
    """Lists what was played, the commonest first, and says how many stored matches learn it from the file."""
    named = [*filter(None, (game.title for game in plan.games)), *plan.added_titles.values()]
    spelling = {names.title_key(title): title for title in reversed(named)}
    counts = Counter(map(names.title_key, named)).most_common()
    lines = [listed([f"{spelling[key]} ({count})" for key, count in counts], MOST_LISTED)] if named else []
    if plan.added_titles:
        lines.append(f"The file names the game of {counted(len(plan.added_titles), 'stored match')} that had none.")
    return lines


def repeats_to_pick(plan: Plan, repeats: Sequence[tuple[Game, int]]) -> list[PickedRepeat]:
    """Returns menu options for counting repeats one by one, or none if there is only one repeat."""
    unit, first = plan.reading.unit, repeats[:MOST_PICKED] if len(repeats) > 1 else ()
    return [PickedRepeat(f"{unit} {game.key} is not #{n}: {_sentence(plan, game)}", game.key, n) for game, n in first]


def account(ctx: Context, plan: Plan, taken_up: Container[int]) -> list[Section]:
    """Returns the sections of the preview. `taken_up` holds the rows whose stored match becomes an event's game."""
    reading = plan.reading
    read, zone = list(reading.notes), ctx.server.zone
    if plan.games and plan.dated:
        earliest, latest = (pick(plan.games, key=lambda game: game.moment.at) for pick in (min, max))
        first, last = times.day_label(earliest.moment, zone), times.day_label(latest.moment, zone)
        read.append(f"Played {first if first == last else f'{first} to {last}'} ({zone.key})")
    elif plan.games:
        read.append("No dates, so the games count now, in file order")
    left_out = [f"{why}: {reading.named(numbers)}" for why, numbers in (reading.left_out | plan.skipped).items()]
    guests = [guest.name for guest in plan.guests]
    starts = [f"{plan.names[player]} starts at {plain(rating)}" for player, rating in plan.newcomers.items()]
    return [
        ("Are these the same games?", _doubts(ctx, reading.unit, plan, taken_up)),
        ("Games" if plan.games else "Ratings", _first_and_last(ctx, plan)),
        ("What was played", _titles(plan)),
        ("Left out", left_out),
        ("Columns", reading.columns),
        ("How it was read", read),
        (counted(len(guests), "new guest"), [listed(guests, MOST_LISTED)] if guests else []),
        ("Starting ratings", capped(starts)),
        ("Guests who are linked", [listed([*plan.links.values()], MOST_LISTED)] if plan.links else []),
        *merging.grouped_by_heading(plan.link_notes),
        ("May be one person", _look_alikes(ctx, plan.guests, reading.source)),
        ("Check", _cautions(ctx, plan)),
    ]
