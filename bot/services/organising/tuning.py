"""Trying other rules on a ladder's history, and adopting the best."""

from dataclasses import asdict, replace

from bot.errors import Refusal, quoted
from bot.ladder import tuning
from bot.ladder.facts import FOUNDING
from bot.ladder.tuning import Tuning
from bot.language import tr
from bot.ratings.system import System
from bot.services.core import costs
from bot.services.core.changes import ChangeResult
from bot.services.core.context import Context, LadderChoice
from bot.services.organising.settings import SWITCH_TO, USUAL_RULES, ChangeLadder
from bot.storage import history
from bot.storage.ladders import Ladder
from bot.words import listed

# A little over a full server. It is expected to take under half of the ten minutes after which a worker is stopped.
LONGEST_HISTORY = 600_000


def tune(ctx: Context, choice: LadderChoice) -> tuple[Ladder, Tuning]:
    ctx.require_organiser(tr("Only an organiser can tune a ladder."))
    ladder = ctx.ladder(choice)
    length = history.replay_length(ctx.db, ladder.id, FOUNDING)
    if length > LONGEST_HISTORY:
        raise Refusal(
            tr(
                "{ladder} is too long to tune in the time that Discord allows: the most is {most} matches "
                "of two players, or fewer with large matches or many seasons. Import its recent matches into a new "
                "ladder, and tune that.",
                ladder=ladder.name,
                most=LONGEST_HISTORY,
            )
        )
    ctx.expect(costs.IN_A_WORKER + length * costs.TUNED_MATCH)
    facts = list(history.facts_since(ctx.db, ladder, FOUNDING))
    return ladder, tuning.tune(facts, ctx.system(ladder), ctx.caller.progress)


class AdoptRules(ChangeLadder):
    """Changes a ladder's rules to those that tuning found. It is always previewed, since nobody typed them."""

    @classmethod
    def of(cls, ladder: Ladder, system: System) -> "AdoptRules":
        """Gives every rule that can be set, so that one which tuning turned off is not kept from the old rules."""
        return cls.model_validate(asdict(system) | {"ladder": ladder.id, "system": system.key})

    def make(self, ctx: Context) -> ChangeResult:
        old = ctx.system(ctx.ladder(self.ladder))
        done = super().make(ctx)
        switch = [] if self.system == old.key else [SWITCH_TO.format(system=old.title)]
        way_back = tr(
            "Your rules were {rules}. /ladder settings changes each, and its first menu has {choices}.",
            rules=old.describe(),
            choices=listed([quoted(choice) for choice in (*switch, str(USUAL_RULES))]),
        )
        return replace(done, needs_preview=True, notes=[*done.notes, (tr("If you change your mind"), [way_back])])
