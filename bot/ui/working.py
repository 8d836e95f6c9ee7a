"""The one renderer of a calculation's steps."""

from collections.abc import Sequence

from bot.ratings.steps import Step, Working
from bot.ui.cards import Reply, card
from bot.words import with_label


def step_lines(steps: Sequence[Step], *, numbered: bool = False) -> list[str]:
    """Numbered steps take two lines each, for a calculation that is the whole message."""
    lines = []
    for number, (label, formula, result, remark, _) in enumerate(steps, 1):
        arithmetic = f"{formula} = **{result}**" if formula else f"**{result}**"
        if remark:
            arithmetic += f" ({remark})"
        lines += [f"**{number} · {label}**", arithmetic] if numbered else [with_label(label, arithmetic)]
    return lines


def calculation(working: Working, private: bool) -> Reply:
    lines = [f"## {working.headline}", *step_lines(working.steps, numbered=True)]
    if working.notes:
        lines += ["", *working.notes]
    return Reply(card(working.title, lines, working.tables, footer=working.method), private=private)
