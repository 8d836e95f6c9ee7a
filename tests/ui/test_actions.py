import pytest

from bot.ui import actions


@pytest.mark.parametrize(
    ("released", "action"),
    [
        ("confirm:12:0", actions.Confirm(12, 0)),
        ("played:3:2", actions.Played(3, "loss")),
        ("change-to:7:1", actions.ChangeTo(7, "draw")),
        ("my-working:7", actions.Working(7)),
        ("leaderboard:2:0:3", actions.TurnLeaderboard(2, 0, 3)),
        ("sheet:1:1767225600000", actions.SubmitSheet(1, 1767225600000)),
    ],
)
def test_released_ids_keep_their_meaning(released, action):
    assert actions.Action.parse(released) == action == actions.Action.parse(action.custom_id)
    assert action.custom_id.startswith(released)


def test_a_duplicate_name_fails_at_once():
    with pytest.raises(TypeError, match="Two actions"):

        class Again(actions.Action, name="confirm"): ...
