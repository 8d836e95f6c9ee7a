"""What an import's preview says about how the file was read."""

import re
from collections.abc import Sequence

from bot.formats import times
from bot.formats.files.reading import Reading
from bot.formats.lineups import describe
from bot.ladder import names
from bot.ladder.facts import BEGINNING, RatingSet, RuleChange, SeasonEnd
from bot.ratings.figures import counted, listed
from bot.services import people
from bot.services.changes import Remark
from bot.services.context import Context
from bot.services.imports.plan import Plan
from bot.services.matches import views
from bot.storage import players, trails
from bot.storage.players import Player

MOST_DOUBTS = 10


def contents(plan: Plan) -> dict[str, int]:
    kinds = {"set_rating": RatingSet, "season": SeasonEnd, "rule_change": RuleChange}
    counts = {noun: sum(isinstance(ruling, kind) for _, ruling in plan.rulings) for noun, kind in kinds.items()}
    return {"match": len(plan.games), **counts}


def _runs(numbers: Sequence[int]) -> list[str]:
    """2, 3, 4, 9 as 2–4, 9."""
    present = set(numbers)
    starts, ends = ([n for n in sorted(present) if n + step not in present] for step in (-1, 1))
    return [str(start) if start == end else f"{start}–{end}" for start, end in zip(starts, ends, strict=True)]


def _look_alikes(ctx: Context, guests: Sequence[Player]) -> list[str]:
    known = players.present(ctx.db, ctx.server.id)
    finder, new = names.LookAlikes([p.name for p in known]), {guest.id for guest in guests}
    checked = guests[: people.MOST_NAME_COMPARISONS // max(1, len(known))]
    pairs = [
        f"{known[i].name} / {guest.name}"
        for guest in checked
        for i in finder.of(guest.name)
        if known[i].id < guest.id or known[i].id not in new
    ]
    advice = ["If so, mend the names now, or use /player merge or /player link afterwards."] if pairs else []
    partly = [f"Only the first {len(checked)} new names were compared."] if len(checked) < len(guests) else []
    return [*pairs[:8], *([f"and {len(pairs) - 8} more"] if len(pairs) > 8 else []), *advice, *partly]


def _cautions(ctx: Context, plan: Plan) -> list[str]:
    cautions = []
    if pairs := [guest.name for guest in plan.guests if re.search("[&/]", guest.name)]:
        cautions.append(f"Each of these is one player: {listed(pairs, 3)}. Write partners as Ann + Bob.")
    seeded = [ruling.player for _, ruling in plan.rulings if isinstance(ruling, RatingSet) and ruling.at == BEGINNING]
    playing = trails.table_before(ctx.db, plan.ladder.id, seeded).values()
    if veterans := sum(standing.games > 0 for standing in playing):
        cautions.append(
            f"These are starting ratings, and {counted(veterans, 'player')} here already played: their games "
            "will count on top. To set today's rating instead, use /fix rating."
        )
    return cautions


def _doubts(ctx: Context, unit: str, plan: Plan) -> list[str]:
    lines = []
    for game, number in plan.doubts[:MOST_DOUBTS]:
        view = views.view_of(ctx, views.find_match(ctx, number))
        own = describe(game.lineup, plan.names.__getitem__, game.score)
        other = describe(view.match.lineup, view.name, view.match.score)
        lines.append(f"{unit} {game.key}, {own}, may be #{number}: {other} ({view.match.status}, {view.when}).")
    if len(plan.doubts) > MOST_DOUBTS:
        lines.append(f"And {len(plan.doubts) - MOST_DOUBTS} more.")
    return [*lines, "They are left out unless you count them too."] if lines else []


def account(ctx: Context, reading: Reading, plan: Plan) -> list[Remark]:
    read, zone = list(reading.notes), ctx.server.zone
    if plan.games and plan.dated:
        earliest, latest = (pick(plan.games, key=lambda game: game.moment.at) for pick in (min, max))
        first, last = times.day_label(earliest.moment, zone), times.day_label(latest.moment, zone)
        read.append(f"Played {first if first == last else f'{first} to {last}'} ({zone.key})")
    elif plan.games:
        read.append("No dates, so the games count now, in file order")
    unit = reading.unit.lower()
    reasons = [(reason, len(labels), labels) for reason, labels in reading.left_out.items()]
    reasons += [(reason, len(numbers), _runs(numbers)) for reason, numbers in plan.skipped.items()]
    guests = [guest.name for guest in plan.guests]
    return [
        ("Are these the same games?", _doubts(ctx, reading.unit, plan)),
        ("How it was read", read),
        ("Left out", [f"{why}: {unit}{'s' * (count > 1)} {listed(labels, 15)}" for why, count, labels in reasons]),
        (counted(len(guests), "new guest"), [listed(guests, 20)] if guests else []),
        ("May be one person", _look_alikes(ctx, plan.guests)),
        ("Check", _cautions(ctx, plan)),
    ]
