"""What an import's preview says about how the file was read."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

from bot.figures import plain
from bot.formats import times
from bot.formats.files import units
from bot.formats.files.questions import Choice, Question
from bot.formats.files.reading import Source
from bot.formats.lineups import describe
from bot.ladder import names
from bot.ladder.facts import BEGINNING, RatingSet, RuleChange, SeasonEnd
from bot.language import Phrase, tr, tr_count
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
from bot.words import and_more, date_name, listed, with_label

MOST_DOUBTS = 10
MOST_LISTED = 20  # Guests, links or starting ratings.
MOST_PICKED = 25  # As many options as a Discord menu holds.
MOST_OFFERED_NAMES = 25
WHOLE_SHEET = 12  # Up to this many games are all shown. Of more, only the first two and the last two are.
MOST_IN_A_NIGHT = 60
_IF_ONE_PERSON: dict[Source, Phrase] = {
    "file": Phrase("If so, mend the file, import it again with same:Wrong=Right, or /player merge afterwards."),
    "form": Phrase("If so, correct the name, or /player merge afterwards."),
    "lichess": Phrase("If so, /player merge them afterwards."),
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
    return describe(game.lineup, plan.cast.name, game.score, game.title)[:200]


def _start(plan: Plan, player: int, rating: float) -> str:
    return tr("{name} starts at {rating}", name=plan.cast.name(player), rating=plain(rating))


def _and_more(count: int) -> list[str]:
    return [and_more(count)] if count > 0 else []


def night(ctx: Context, plan: Plan, event: str | None, on_a_board: Container[int]) -> Night | None:
    """Returns the import as a club night, or None unless it is a short list of one day's games and nothing else.

    The night takes the `event`'s name if any of its rows is `on_a_board` of that event.
    """
    if not plan.dated or plan.rulings or plan.reading.tournament or not 0 < len(plan.games) <= MOST_IN_A_NIGHT:
        return None
    days = {times.calendar_day(game.moment, ctx.server.zone) for game in plan.games}
    if len(days) > 1:
        return None
    event = event if any(game.key in on_a_board for game in plan.games) else None
    games = [
        tr("{result} (a friendly)", result=_sentence(plan, game))
        if event and game.key not in on_a_board
        else _sentence(plan, game)
        for game in plan.games
    ]
    return Night(event, date_name(days.pop()), games, ctx.system(plan.ladder).start, plan.newcomers)


def _first_and_last(ctx: Context, plan: Plan) -> list[str]:
    """Returns sample lines for the preview: the first and last games, all of a few, or else starting ratings."""
    games = sorted(plan.games, key=lambda game: game.moment.at)
    has_days = any(game.when for game in games)

    def line(game: Game) -> str:
        return (
            with_label(times.day_label(game.moment, ctx.server.zone), _sentence(plan, game))
            if has_days
            else _sentence(plan, game)
        )

    if len(games) <= (5 if plan.reading.may_skip else WHOLE_SHEET):
        starts = [r for _, r in plan.rulings if isinstance(r, RatingSet) and r.at == BEGINNING]
        return list(map(line, games)) or [_start(plan, r.player, r.rating) for r in (*starts[:2], *starts[2:][-1:])]
    between = tr_count("… {count} more …", "… {count} more …", len(games) - 4, context="counts games")
    return [*map(line, games[:2]), between, *map(line, games[-2:])]


def offer_of_names(ctx: Context, plan: Plan) -> list[Question]:
    """Returns an optional question about the new names that resemble a known player's, if there are any.

    A pair who play in the same game in the file is left out, since they are two people.
    """
    guests = [*plan.cast.guests, *plan.cast.seen_again]
    new = {guest.id for guest in guests}
    known = {player: name for player, name in people.known_names(ctx).items() if player not in new} if new else {}
    finder, choices = names.LookAlikesById(known), []
    for guest in guests[: MOST_NAME_COMPARISONS // len(known)] if known else ():
        for player in finder.of(guest.name, loosely=True)[:2]:
            has_met = any(guest.id in game.lineup.players and player in game.lineup.players for game in plan.games)
            if not has_met and not re.search("[;=]", guest.name + known[player]):
                label = tr("{guest} is {player}", guest=guest.name, player=known[player])
                choices.append(Choice(label, f"{guest.name}={known[player]}"))
        if len(choices) >= MOST_OFFERED_NAMES:
            break
    text = tr("These new names are like known players'. Unless you say so, each becomes a guest.")
    return [Question(tr("Is a new name a known player?"), text, "same", tuple(choices), many=True)] if choices else []


def contents(plan: Plan) -> dict[str, int]:
    """Counts what the import adds, by kind, for its log entry."""
    kinds = {"set_rating": RatingSet, "season": SeasonEnd, "rule_change": RuleChange}
    counts = {noun: sum(isinstance(ruling, kind) for _, ruling in plan.rulings) for noun, kind in kinds.items()}
    counts["set_rating"] += len(plan.newcomers)
    only_listed = len(plan.cast.guests) if not plan.games and len(plan.cast.guests) > counts["set_rating"] else 0
    titled = {"game_name": len(plan.added_titles)} if plan.added_titles else {}
    return {"match": len(plan.games), **counts, "member": len(plan.cast.members), "guest": only_listed, **titled}


def capped(lines: Sequence[str]) -> list[str]:
    return [*lines[:MOST_LISTED], *_and_more(len(lines) - MOST_LISTED)]


def _look_alikes(ctx: Context, guests: Sequence[Player], source: Source) -> list[str]:
    """Returns the preview's warnings about new guests whose names resemble another player's or each other's."""
    known = people.known_names(ctx)
    finder, new = names.LookAlikesById(known), {guest.id for guest in guests}
    checked = guests[: MOST_NAME_COMPARISONS // max(1, len(known))]
    pairs = [
        f"{known[player]} / {guest.name}"
        for guest in checked
        for player in finder.of(guest.name)
        if player < guest.id or player not in new
    ]
    advice = [str(_IF_ONE_PERSON[source])] if pairs else []
    if len(checked) < len(guests):
        advice.append(
            tr_count(
                "Only the first {count} new name was compared.",
                "Only the first {count} new names were compared.",
                len(checked),
            )
        )
    return [*pairs[:8], *_and_more(len(pairs) - 8), *advice]


def _cautions(ctx: Context, plan: Plan) -> list[str]:
    cautions = []
    seeded = [ruling.player for _, ruling in plan.rulings if isinstance(ruling, RatingSet) and ruling.at == BEGINNING]
    playing = trails.table_before(ctx.db, plan.ladder.id, seeded).values()
    if veterans := sum(standing.games > 0 for standing in playing):
        cautions.append(
            tr_count(
                "These are starting ratings, and {count} player here already played: their games "
                "will count on top. To set today's rating instead, use /fix rating.",
                "These are starting ratings, and {count} players here already played: their games "
                "will count on top. To set today's rating instead, use /fix rating.",
                veterans,
            )
        )
    return cautions


def _doubts(ctx: Context, plan: Plan, doubts: Sequence[tuple[Game, int]], taken_up: Container[int]) -> list[str]:
    """Returns a line for each row that the organiser is asked about, beside the stored match that it may be."""
    lines = []
    for game, number in doubts[:MOST_DOUBTS]:
        view = views.view_of(ctx, views.find_match(ctx, number))
        own = describe(game.lineup, plan.cast.name, game.score, game.title)
        other = describe(view.match.lineup, view.name, view.match.score, view.match.title)
        line = tr(
            "{row}, {result}, may be #{number}: {stored_result} ({status}, {when}).",
            row=units.heading(plan.reading.unit, game.key),
            result=own,
            number=number,
            stored_result=other,
            status=views.STATUS_NAMES[view.match.status],
            when=view.when,
        )
        becomes = [tr("That match becomes the event's game.")] if game.key in taken_up else []
        lines.append(" ".join([line, *becomes]))
    if len(doubts) > MOST_DOUBTS:
        lines.append(tr_count("And {count} more.", "And {count} more.", len(doubts) - MOST_DOUBTS))
    return [*lines, tr("No second match is added unless you count them too.")] if lines else []


def _titles(plan: Plan) -> list[str]:
    """Lists what was played, the commonest first, and says how many stored matches learn it from the file."""
    named = [*filter(None, (game.title for game in plan.games)), *plan.added_titles.values()]
    spelling = {names.title_key(title): title for title in reversed(named)}
    counts = Counter(map(names.title_key, named)).most_common()
    lines = [listed([f"{spelling[key]} ({count})" for key, count in counts], MOST_LISTED)] if named else []
    if plan.added_titles:
        lines.append(
            tr_count(
                "The file names the game of {count} stored match that had none.",
                "The file names the game of {count} stored matches that had none.",
                len(plan.added_titles),
                context="title",
            )
        )
    return lines


def repeats_to_pick(plan: Plan, repeats: Sequence[tuple[Game, int]]) -> list[PickedRepeat]:
    """Returns menu options for counting repeats one by one, or none if there is only one repeat."""
    options = []
    for game, number in repeats[:MOST_PICKED] if len(repeats) > 1 else ():
        row = units.heading(plan.reading.unit, game.key)
        label = tr("{row} is not #{number}: {result}", row=row, number=number, result=_sentence(plan, game))
        options.append(PickedRepeat(label, game.key, number))
    return options


def _when_played(ctx: Context, plan: Plan) -> str:
    if not plan.dated:
        return tr("No dates, so the games count now, in file order")
    zone = ctx.server.zone
    earliest, latest = (pick(plan.games, key=lambda game: game.moment.at) for pick in (min, max))
    first, last = times.calendar_day(earliest.moment, zone), times.calendar_day(latest.moment, zone)
    if first == last:
        return tr("Played {day} ({zone})", day=date_name(first), zone=zone.key)
    return tr(
        "Played {first_day} to {last_day} ({zone})", first_day=date_name(first), last_day=date_name(last), zone=zone.key
    )


def account(ctx: Context, plan: Plan, doubts: Sequence[tuple[Game, int]], taken_up: Container[int]) -> list[Section]:
    """Returns the sections of the preview. `taken_up` holds the rows whose stored match becomes an event's game."""
    reading = plan.reading
    read = [*reading.notes, _when_played(ctx, plan)] if plan.games else list(reading.notes)
    left_out = [
        with_label(why, reading.named(numbers)) for why, numbers in (*reading.left_out.items(), *plan.skipped.items())
    ]
    guests = [guest.name for guest in plan.cast.guests]
    starts = [_start(plan, player, rating) for player, rating in plan.newcomers.items()]
    return [
        (tr("Are these the same games?"), _doubts(ctx, plan, doubts, taken_up)),
        (tr("Games") if plan.games else tr("Ratings"), _first_and_last(ctx, plan)),
        (tr("What was played"), _titles(plan)),
        (tr("Left out"), left_out),
        (tr("Columns"), reading.columns),
        (tr("How it was read"), read),
        (
            tr_count("{count} new guest", "{count} new guests", len(guests)),
            [listed(guests, MOST_LISTED)] if guests else [],
        ),
        (tr("Starting ratings"), capped(starts)),
        (tr("Guests who are linked"), [listed([*plan.cast.links.values()], MOST_LISTED)] if plan.cast.links else []),
        *merging.grouped_by_heading(plan.cast.link_notes),
        (tr("May be one person"), _look_alikes(ctx, plan.cast.guests, reading.source)),
        (tr("Check", context="heads a warning"), _cautions(ctx, plan)),
    ]
