"""What trying other rules has shown."""

from discord import ButtonStyle

from bot.figures import fixed, general, whole
from bot.ladder.tuning import CLEAR_GAIN, Trial, Tuning
from bot.language import tr
from bot.render.charts import calibration
from bot.storage.ladders import Ladder
from bot.ui import actions
from bot.ui.cards import AMBER, GREEN, Button, Reply, card, footer_of
from bot.words import with_label


def _figures(trial: Trial) -> str:
    loss = tr("log loss **{loss}**", loss=fixed(trial.log_loss, 4))
    if trial.picked is None:
        return loss
    picked = tr("picked {percent}% of the winners", percent=whole(100 * trial.picked))
    return f"{picked} · {loss}"


def _verdict(found: Tuning) -> list[str]:
    games, best = len(found.today.losses), found.best.system
    if found.is_worth_applying:
        return [
            tr(
                "**{system}, {rules}** forecasts your games clearly better.", system=best.title, rules=best.parameters()
            ),
            tr(
                "It gave truer odds than your rules on your last {games} games, by more than luck explains.",
                games=games,
            ),
        ]
    if found.gain > CLEAR_GAIN:
        return [tr("**Your rules are fine.** No rules forecast these games clearly better than a coin would.")]
    if found.gain <= 0:
        return [
            tr(
                "**Your rules are fine.** What suited your earlier games best gave no truer odds on the last "
                "{games} games.",
                games=games,
            )
        ]
    return [
        tr(
            "**Keep your rules for now.** Others gave truer odds on your last {games} games, but that may be luck.",
            games=games,
        )
    ]


def _applying(found: Tuning, proposal_id: int | None) -> list[Button]:
    if not proposal_id:
        return []
    whole_history = Button(tr("Apply to all history"), actions.AdoptRules(proposal_id, True), ButtonStyle.success)
    from_now = Button(tr("Apply from now"), actions.AdoptRules(proposal_id, False), ButtonStyle.success)
    return [from_now, whole_history] if found.best.system.key == found.today.system.key else [whole_history]


def verdict(ladder: Ladder, found: Tuning, proposal_id: int | None) -> Reply:
    buttons = [*_applying(found, proposal_id), Button(tr("The figures"), actions.Tune(ladder.id, True))]
    embed = card(tr("Tuning"), _verdict(found), footer=ladder.name, colour=AMBER if proposal_id else GREEN)
    return Reply(embed, [buttons], private=True)


def figures(ladder: Ladder, found: Tuning, proposal_id: int | None) -> Reply:
    lines = [
        *_verdict(found),
        tr("That goes by the log loss, which weighs how sure each forecast was, and not by the winners picked."),
        tr(
            "The rules that suited the earlier games best gain {gain} standard errors on the later ones.",
            gain=fixed(found.gain, 2),
        ),
        tr("Only a gain above {gain} rules out luck.", gain=general(CLEAR_GAIN)),
    ]
    fields = [
        (tr("Today's rules"), [found.today.system.describe(), _figures(found.today)]),
        *(
            (tr("{system}, tuned", system=trial.system.title), [trial.system.parameters(), _figures(trial)])
            for trial in found.tuned
        ),
        (tr("Other systems, untuned"), [with_label(trial.system.title, _figures(trial)) for trial in found.others]),
        (tr("Did today's forecasts come true?"), [tr("Dots on the dashed line did.")] if found.bands else []),
    ]
    unseen = len(found.today.losses)
    judged = tr(
        "chosen on {earlier} matches, and judged on the last {later}", earlier=found.matches - unseen, later=unseen
    )
    footer = footer_of(ladder.name, judged, tr("a lower log loss is better, and a coin's is 0.6931"))
    embed = card(tr("Tuning"), lines, fields, footer=footer, colour=AMBER if proposal_id else GREEN)
    picture = calibration(found.bands) if found.bands else None
    return Reply(embed, [_applying(found, proposal_id)], private=True, picture=picture)
