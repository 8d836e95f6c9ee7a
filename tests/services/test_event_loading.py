"""How often a use case reads an event, which is most of what a large one costs."""

from unittest.mock import Mock

import pytest

from bot.pairing.registry import FORMATS
from bot.services.events import loading
from bot.services.matches import event_results
from bot.services.matches.event_results import SetResult
from bot.storage import pairings
from tests.pairing.test_contract import Event


@pytest.mark.parametrize(("kind", "whole_reads"), [("boxes", 0), ("swiss", 0), ("knockout", 1)])
async def test_a_result_reads_the_roster_once_and_all_pairings_only_for_a_bracket(
    database, monkeypatch, kind, whole_reads
):
    event = Event(database, 0)
    state = await event.begin(FORMATS[kind])
    white, black = map(state.name, state.unplayed[0].entrants)
    with monkeypatch.context() as counting:
        counting.setattr(loading, "read_roster", rosters := Mock(wraps=loading.read_roster))
        counting.setattr(pairings, "of_event", wholes := Mock(wraps=pairings.of_event))
        await event.runner().write(event_results.enter, SetResult(player=white, opponent=black, result="win"))
    assert (rosters.call_count, wholes.call_count) == (1, whole_reads)
    assert [pairing.ending for pairing in (await event.state()).posted if pairing.game] == ["win"]
