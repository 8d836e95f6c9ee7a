"""What trying other rules has shown."""

from discord import ButtonStyle

from bot.figures import fixed, whole
from bot.ladder.tuning import CLEAR_GAIN, Trial, Tuning
from bot.render.charts import calibration
from bot.storage.ladders import Ladder
from bot.ui import actions
from bot.ui.cards import AMBER, GREEN, Button, Reply, card, footer_of
from bot.words import counted


def _figures(trial: Trial) -> str:
    picked = "" if trial.picked is None else f"picked {whole(100 * trial.picked)}% of the winners · "
    return f"{picked}log loss **{fixed(trial.log_loss, 4)}**"


def _verdict(found: Tuning) -> list[str]:
    gain, best = fixed(found.gain, 1), found.best.system
    if found.is_worth_applying:
        return [
            f"**{best.title}, {best.parameters()}** forecasts your games clearly better.",
            f"Its gain is {gain} standard errors, where {CLEAR_GAIN:g} rules out luck.",
        ]
    if found.gain > CLEAR_GAIN:
        return ["**Your rules are fine.** No rules forecast these games clearly better than a coin would."]
    if found.gain <= 0:
        return ["**Your rules are fine.** What suited the earlier games best did no better on the later ones."]
    return [
        f"**Your rules are fine.** The best others gain {gain} standard errors, and under {CLEAR_GAIN:g} may be luck."
    ]


def tuning(ladder: Ladder, found: Tuning, proposal_id: int | None) -> Reply:
    fields = [
        ("Today's rules", [found.today.system.describe(), _figures(found.today)]),
        ("Elo, tuned", [found.tuned.system.parameters(), _figures(found.tuned)]),
        ("Other systems", [f"{trial.system.title}: {_figures(trial)}" for trial in found.others]),
        ("Did today's forecasts come true?", ["Dots on the dashed line did."] if found.bands else []),
    ]
    unseen = len(found.today.losses)
    judged = f"chosen on {counted(found.matches - unseen, 'match')}, and judged on the last {unseen}"
    footer = footer_of(ladder.name, judged, "a lower log loss is better, and a coin's is 0.6931")
    buttons = []
    if proposal_id:
        if found.best.system.key == found.today.system.key:
            buttons.append(Button("Apply from now", actions.AdoptRules(proposal_id, False), ButtonStyle.success))
        buttons.append(Button("Apply to all history", actions.AdoptRules(proposal_id, True), ButtonStyle.success))
    embed = card("Tuning", _verdict(found), fields, footer=footer, colour=AMBER if proposal_id else GREEN)
    return Reply(embed, [buttons], private=True, picture=calibration(found.bands) if found.bands else None)
