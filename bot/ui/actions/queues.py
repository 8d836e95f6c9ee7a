"""Buttons about a queue."""

from bot.ui.actions.base import Action


class _OnQueue(Action):
    queue_id: int


class _AsMember(_OnQueue):
    call_id: int = 0  # The ready check's message that it stands on, or 0 for the queue's card.


class JoinQueue(_AsMember, name="queue-join"): ...


class LeaveQueue(_AsMember, name="queue-leave"): ...


class SayReady(_AsMember, name="queue-ready"): ...


class QueueAgain(Action, name="queue-again"): ...


class ManageQueue(_OnQueue, name="queue-manage"): ...


class ClearQueue(_OnQueue, name="queue-clear"): ...


class AskWhoLeavesQueue(_OnQueue, name="queue-ask-replace"): ...


class ReplaceInQueue(_OnQueue, name="queue-replace"): ...


class AskWhoLeavesTeams(Action, name="teams-ask-replace"):
    offer_id: int


class ReplaceInTeams(Action, name="teams-replace"):
    offer_id: int
