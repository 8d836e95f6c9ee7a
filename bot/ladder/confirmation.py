"""Who still has to agree before a report counts."""

from collections.abc import Sequence

from bot.ladder.facts import Lineup

Answers = Sequence[bool | None]  # One a seat: confirmed, disputed, or silent.


def awaited(lineup: Lineup, answers: Answers) -> list[int]:
    """Whoever disputes it, and everyone on a side that has not confirmed. When nobody is left, it counts."""
    return [
        player
        for side, said in zip(lineup.sides, lineup.shape.split(answers), strict=True)
        for player, answer in zip(side, said, strict=True)
        if (answer is not None and not answer) or not any(said)
    ]


def disputers(lineup: Lineup, answers: Answers) -> list[int]:
    return [player for player, answer in zip(lineup.players, answers, strict=True) if answer is not None and not answer]
