import pytest

from tests.standin import StandIn


@pytest.fixture
async def discord():
    async with StandIn() as standin:
        yield standin


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ladder.db"
