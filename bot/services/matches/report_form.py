"""The Report form, with which a player enters a game without a command."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.errors import Refusal
from bot.ladder.styles import Style
from bot.ratings.games import SCORES, Result
from bot.ratings.shape import places_for
from bot.services.core import people
from bot.services.core.context import Context, LadderChoice, Who
from bot.services.matches import reporting
from bot.services.matches.entries import Entry
from bot.services.matches.reporting import Entered
from bot.words import counted

_PARTNER_MARK = "with "  # A form has only five fields, so one takes the guests of both sides.


class BlankForm(NamedTuple):
    ladder_id: int
    style: Style


class FilledForm(NamedTuple):
    opponents: Sequence[Who]
    guests: str
    partners: Sequence[Who]
    result: Result
    score: str


def blank(ctx: Context, choice: LadderChoice) -> BlankForm:
    """Refuses now, before anyone has filled the form in."""
    ladder = ctx.ladder(choice, in_play=True)
    people.check_caller(ctx)
    return BlankForm(ladder.id, ctx.style(ladder))


def _guests(ctx: Context, typed: str) -> tuple[list[str], list[str]]:
    """Returns the guests who were opponents, and those from the word "with" onwards, who were partners."""
    found = people.typed_names(ctx, typed)
    for index, name in enumerate(found):
        if name.casefold().startswith(_PARTNER_MARK) and not people.by_typed_name(ctx, name):
            return found[:index], [name[len(_PARTNER_MARK) :].strip(), *found[index + 1 :]]
    return found, []


def enter(ctx: Context, choice: LadderChoice, form: FilledForm) -> Entered:
    guest_opponents, guest_partners = _guests(ctx, form.guests)
    own, other = (ctx.person, *form.partners, *guest_partners), (*form.opponents, *guest_opponents)
    if not other:
        raise Refusal("Say whom you played: choose a member, or type a guest's name. Press Report again.")
    if len(own) != len(other):
        raise Refusal(
            f"That is {counted(len(own), 'player')} on your side, against {len(other)}. Press Report again, and name "
            "each player once. For uneven sides, or more than two, use /report-group."
        )
    entry = Entry(
        sides=(own, other),
        places=places_for(SCORES[form.result]),
        score=form.score.strip() or None,
        ladder=choice,
        asks_side=True,
        expects_guests=True,
    )
    return reporting.enter(ctx, entry)
