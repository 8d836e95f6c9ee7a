"""simcord's clock stands still while a command works, so here every command is acknowledged at once."""

import pytest

from bot.ui.responding import Responder


@pytest.fixture(autouse=True)
def slow(monkeypatch):
    responder = Responder.__init__
    monkeypatch.setattr(Responder, "__init__", lambda self, *args: (responder(self, *args), self._begin_waiting())[1])


async def test_a_late_refusal_is_private_and_a_late_report_is_public(club):
    (await club("Ann: /report @Ann win")).refuses("twice")
    report = await club("Ann: /report @Bob win")
    assert (report.private, len(report.messages)) == (False, 1)
    assert [user.name for user in report.message.mentions] == ["Bob"]
    assert (await club("Cy: Confirm")).result.followups[0].ephemeral
    await club("Bob: Confirm")
    assert "The ladder now" in club.now_showing(report)
    assert [r.json["type"] for r in club.env.http_requests if r.path.endswith("/callback")] == [5, 5, 6, 6]
