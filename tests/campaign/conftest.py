import pytest
from game_master import GameMaster


@pytest.fixture(autouse=True)
def known_secret(monkeypatch):
    monkeypatch.setattr("starseat.campaign.campaign.new_secret", lambda: "5eed" * 16)


@pytest.fixture
def gm(tmp_path):
    return GameMaster(tmp_path)
