import json

import numpy as np
import pytest
from typer.testing import CliRunner

from starseat.agents import make_agent
from starseat.arena import Dataset, dataset, record_dataset
from starseat.arena.dataset_file import COLUMNS
from starseat.cli.main import app
from starseat.engine import GAMES
from starseat.engine.inputs import InputError
from starseat.envs import make_batch


def recorded(game, games=4, **options):
    return record_dataset(
        f"{game}/skirmish", [make_agent("scripted"), make_agent("random")], games, 3, **options
    )


@pytest.mark.parametrize("game", GAMES)
def test_the_recorded_actions_give_the_recorded_game(game, monkeypatch, tmp_path):
    monkeypatch.setattr(dataset, "_GAMES_AT_ONCE", 2)
    recorded(game, shaping=1.0).save(tmp_path / "games.npz")
    data, batch = Dataset.load(tmp_path / "games.npz"), make_batch(f"{game}/skirmish", 1, 3, shaping=1.0)
    seen, rewards, last = batch.reset(numbers=np.array([3])), np.zeros(len(data)), {}
    waiting = [iter(np.flatnonzero((data.game == 3) & (data.seat == seat))) for seat in range(2)]
    while not seen.over[0]:
        last |= {seat: next(waiting[seat]) for seat in seen.seat[0]}
        rows = [last[seat] for seat in seen.seat[0]]
        assert np.array_equal(data.observation[rows], seen.observation[0])
        assert np.array_equal(data.action_mask[rows], seen.action_mask[0])
        seen = batch.step(data.action[None, rows])
        rewards[list(last.values())] += seen.reward[0, list(last)]
    assert np.allclose(data.reward[data.game == 3], rewards[data.game == 3], atol=1e-6)
    assert np.flatnonzero(data.done & (data.game == 3)).tolist() == [last[0], last[1]]
    assert data.rank[[last[0], last[1]]].tolist() == seen.ranks[0].tolist()
    assert data.agent[data.done].tolist() == [0, 1, 1, 0, 0, 1, 1, 0]
    assert data.layout.bounds == batch.layout.bounds


def test_the_command_records_a_program_for_numpy_alone(tmp_path):
    program = """cmd:sh -c 'while read -r line; do echo "{\\"spells\\": []}"; done'"""
    arguments = ["record", "isis/skirmish", program, "idle", "--games", "2", "--out", str(tmp_path / "a.npz")]
    assert "48 decisions" in CliRunner().invoke(app, arguments).output
    with np.load(tmp_path / "a.npz", allow_pickle=False) as stored:
        assert json.loads(stored["header"].item())["agents"] == [program, "idle"]
        assert np.array_equal(stored["has_action"], stored["agent"] == 1)
    data = Dataset.load(tmp_path / "a.npz")
    assert data.orders == {row: {"spells": []} for row in np.flatnonzero(~data.has_action)}


def test_bad_files_are_refused(tmp_path):
    data, path = recorded("isis", 1), tmp_path / "games.npz"
    data.save(path)
    whole, arrays = path.read_bytes(), dict(np.load(path))
    later = np.array(json.dumps({"format": "starseat-dataset", "version": 2}).encode())
    for changed, cause in (
        ({name: arrays[name] for name in COLUMNS}, "is not a Starseat dataset"),
        (arrays | {"header": later}, "needs an upgrade"),
        (arrays | {"reward": np.array([print], object)}, "is damaged"),
        (arrays | {"action": data.action[1:]}, "action: must be int16 of shape"),
        ({name: array for name, array in arrays.items() if name != "rank"}, "rank: is missing"),
    ):
        np.savez(path, **changed)
        with pytest.raises(InputError, match=f"games.npz: .*{cause}"):
            Dataset.load(path)
    for damaged in (b"", whole[: len(whole) // 2], whole[:2000] + bytes(50) + whole[2050:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            Dataset.load(path)
    with pytest.raises(InputError, match="cannot be read"):
        Dataset.load(tmp_path / "absent.npz")


def test_too_large_a_dataset_is_refused_early():
    with pytest.raises(InputError, match="limit of 8,000,000,000 bytes"):
        recorded("isis", 1_000_000)
