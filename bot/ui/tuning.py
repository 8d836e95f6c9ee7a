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
    games, best = counted(len(found.today.losses), "game"), found.best.system
    if found.is_worth_applying:
        return [
            f"**{best.title}, {best.parameters()}** forecasts your games clearly better.",
            f"It gave truer odds than your rules on your last {games}, by more than luck explains.",
        ]
    if found.gain > CLEAR_GAIN:
        return ["**Your rules are fine.** No rules forecast these games clearly better than a coin would."]
    if found.gain <= 0:
        return [f"**Your rules are fine.** What suited your earlier games best gave no truer odds on the last {games}."]
    return [f"**Keep your rules for now.** Others gave truer odds on your last {games}, but that may be luck."]


def _applying(found: Tuning, proposal_id: int | None) -> list[Button]:
    if not proposal_id:
        return []
    whole_history = Button("Apply to all history", actions.AdoptRules(proposal_id, True), ButtonStyle.success)
    from_now = Button("Apply from now", actions.AdoptRules(proposal_id, False), ButtonStyle.success)
    return [from_now, whole_history] if found.best.system.key == found.today.system.key else [whole_history]


def verdict(ladder: Ladder, found: Tuning, proposal_id: int | None) -> Reply:
    buttons = [*_applying(found, proposal_id), Button("The figures", actions.Tune(ladder.id, True))]
    embed = card("Tuning", _verdict(found), footer=ladder.name, colour=AMBER if proposal_id else GREEN)
    return Reply(embed, [buttons], private=True)


def figures(ladder: Ladder, found: Tuning, proposal_id: int | None) -> Reply:
    lines = [
        *_verdict(found),
        "That goes by the log loss, which weighs how sure each forecast was, and not by the winners picked.",
        f"The rules that suited the earlier games best gain {fixed(found.gain, 2)} standard errors on the later ones.",
        f"Only a gain above {CLEAR_GAIN:g} rules out luck.",
    ]
    fields = [
        ("Today's rules", [found.today.system.describe(), _figures(found.today)]),
        *((f"{trial.system.title}, tuned", [trial.system.parameters(), _figures(trial)]) for trial in found.tuned),
        ("Other systems, untuned", [f"{trial.system.title}: {_figures(trial)}" for trial in found.others]),
        ("Did today's forecasts come true?", ["Dots on the dashed line did."] if found.bands else []),
    ]
    unseen = len(found.today.losses)
    judged = f"chosen on {counted(found.matches - unseen, 'match')}, and judged on the last {unseen}"
    footer = footer_of(ladder.name, judged, "a lower log loss is better, and a coin's is 0.6931")
    embed = card("Tuning", lines, fields, footer=footer, colour=AMBER if proposal_id else GREEN)
    picture = calibration(found.bands) if found.bands else None
    return Reply(embed, [_applying(found, proposal_id)], private=True, picture=picture)
