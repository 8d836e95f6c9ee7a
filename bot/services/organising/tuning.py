"""Trying other rules on a ladder's history, and adopting the best."""

from dataclasses import asdict, replace

from bot.ladder import tuning
from bot.ladder.facts import FOUNDING
from bot.ladder.tuning import Tuning
from bot.ratings.elo import Elo
from bot.ratings.system import System
from bot.services.core import costs
from bot.services.core.changes import ChangeResult
from bot.services.core.context import Context, LadderChoice
from bot.services.organising.settings import ChangeLadder
from bot.storage import history
from bot.storage.ladders import Ladder


def tune(ctx: Context, choice: LadderChoice) -> tuple[Ladder, Tuning]:
    ctx.require_organiser("tune a ladder")
    ladder = ctx.ladder(choice)
    ctx.expect(costs.IN_A_WORKER + history.replay_length(ctx.db, ladder.id, FOUNDING) * costs.TUNED_MATCH)
    facts = list(history.facts_since(ctx.db, ladder, FOUNDING))
    return ladder, tuning.tune(facts, ctx.system(ladder), ctx.caller.progress)


class AdoptRules(ChangeLadder):
    """Changes a ladder's rules to those that tuning found. It is always previewed, since nobody typed them."""

    @classmethod
    def of(cls, ladder: Ladder, system: System) -> "AdoptRules":
        parameters = asdict(system) if isinstance(system, Elo) else {}
        return cls.model_validate(parameters | {"ladder": ladder.id, "system": system.key})

    def make(self, ctx: Context) -> ChangeResult:
        return replace(super().make(ctx), needs_preview=True)
