"""The Report form, with which a player enters a game without a command."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.errors import Refusal
from bot.ladder.styles import Style
from bot.language import Language, speaking, tr, tr_count
from bot.ratings.games import SCORES, Result
from bot.ratings.shape import places_for
from bot.services.core import guests, people, titles
from bot.services.core.context import Context, LadderChoice, Who
from bot.services.matches import reporting, table_results
from bot.services.matches.entries import Entry
from bot.services.matches.reporting import Entered

_EXAMPLES = 3  # A form has no suggestions, so it shows the latest titles as examples.


class BlankForm(NamedTuple):
    ladder_id: int
    style: Style
    recent_titles: Sequence[str]


class FilledForm(NamedTuple):
    opponents: Sequence[Who]
    guests: str
    partners: Sequence[Who]
    result: Result
    score: str
    title: str
    language: Language  # That of the form's hint. The server's may have changed while it was open.


def blank(ctx: Context, choice: LadderChoice) -> BlankForm:
    """Returns what the empty form needs. Refuses an archived ladder or a suspended caller, so nobody types in vain."""
    ladder = ctx.ladder(choice, in_play=True)
    people.check_caller(ctx)
    return BlankForm(ladder.id, ctx.style(ladder), titles.recent(ctx, _EXAMPLES))


def partner_word() -> str:
    """Returns the word that marks partners among the guests, who share one of a form's five fields."""
    return tr("with", context="typed before a partner's name")


def _guests(ctx: Context, form: FilledForm, word: str) -> tuple[list[str], list[str]]:
    """Returns the guests who were opponents, and those after "with" or `word`, who were partners."""
    typed = form.guests.strip()
    if people.by_typed_name(ctx, typed):
        return [typed], []
    against, *rest = re.split(rf"(?i)(?:^|(?<=[\s,]))(?:with|{re.escape(word)})\s", typed, maxsplit=1)
    opponents, partners = people.typed_names(ctx, against), people.typed_names(ctx, "".join(rest))
    is_singles = not (form.opponents or form.partners or partners)
    if is_singles and len(opponents) == 2 and "," in typed and all(guests.is_unknown(ctx, part) for part in opponents):
        return [typed], []  # As in "Lee, Ann".
    return opponents, partners


def enter(ctx: Context, choice: LadderChoice, form: FilledForm) -> Entered:
    with speaking(form.language):  # Other languages' words are not read, since Con and Mit are names too.
        word = partner_word()
    guest_opponents, guest_partners = _guests(ctx, form, word)
    own, other = (ctx.person, *form.partners, *guest_partners), (*form.opponents, *guest_opponents)
    if not other:
        raise Refusal(tr("Say whom you played: choose a member, or type a guest's name. Press Report again."))
    if len(own) == 1 < len(other) and ctx.style(ctx.ladder(choice)).most_partners > 1:
        return table_results.ask_about_friendly(ctx, choice, other, form.title)
    if len(own) != len(other):
        raise Refusal(
            tr_count(
                "That is {count} player on your side, against {others}. Press Report again, and name "
                "each player once. For uneven sides, or more than two, use /report-group.",
                "That is {count} players on your side, against {others}. Press Report again, and name "
                "each player once. For uneven sides, or more than two, use /report-group.",
                len(own),
                others=len(other),
            )
        )
    entry = Entry(
        sides=(own, other),
        places=places_for(SCORES[form.result]),
        score=form.score.strip() or None,
        title=form.title,
        ladder=choice,
        asks_side=True,
        expects_guests=True,
    )
    return reporting.enter(ctx, entry)
