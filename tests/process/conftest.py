import pytest

from tests.forking import start_forked
from tests.standin import StandIn


@pytest.fixture
async def discord(monkeypatch):
    monkeypatch.setenv("UNTRANSLATED_COMMANDS", "1")  # Reading the catalogues would be a quarter of each start.
    async with StandIn(start=start_forked) as standin:
        yield standin


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ladder.db"
