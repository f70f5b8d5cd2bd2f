"""Replays: saving, reopening, verifying, and refusing what is damaged."""

import json
import lzma
import re
import sys

import numpy as np
import pytest
from PIL import Image
from recorded import recorded

from starseat.agents import make_agent
from starseat.arena import Seating, replay_file
from starseat.arena.replay import Replay, record_game
from starseat.cli.main import main
from starseat.engine import GAMES, InputError
from starseat.envs import make_batch
from starseat.envs.history import History

each_game = pytest.mark.parametrize("game", GAMES)


@pytest.fixture
def path(tmp_path):
    recorded("isis").save(path := tmp_path / "game.replay")
    return path


@each_game
@pytest.mark.parametrize("name", ["game.replay", "game.HTML", "game.json"])
def test_a_saved_replay_reopens_the_same(tmp_path, game, name):
    replay = recorded(game)
    replay.faults.append({"seat": 1, "turn": 2, "cause": "no answer in 5 s"})
    replay.save(tmp_path / name)
    assert Replay.load(tmp_path / name) == replay
    assert [file.name for file in tmp_path.iterdir()] == [name]


@each_game
@pytest.mark.parametrize("turns", [0, 2])
def test_an_unfinished_game_opens_and_verifies(tmp_path, game, turns):
    replay = recorded(game)
    replay.history = History(replay.history.position_after(turns - 1), replay.history.turns[:turns])
    replay.save(tmp_path / "game.html")
    loaded = Replay.load(tmp_path / "game.html")
    loaded.verify()
    assert (len(loaded.history.turns), loaded.history.ranks) == (turns, None)


@each_game
def test_a_recorded_game_is_that_game_of_a_batch(game):
    agent, batch = make_agent("scripted"), make_batch(f"{game}/random", 3, 7, autoreset=False)
    batch.reset()
    history = batch.watch(2)
    Seating(batch, [agent], np.zeros((3, batch.seats), np.int64)).play_out()
    replay = record_game(f"{game}/random", [agent], seed=7, number=2)
    replay.verify()
    assert replay.history == history


@each_game
def test_verify_refuses_changed_ranks(game):
    replay = recorded(game)
    replay.history.ranks[replay.seat_names[0]] = 5
    with pytest.raises(InputError, match=r"ranks: .*: the replay has 5, but the rules give \d"):
        replay.verify()


def test_verify_names_the_turn_and_the_place():
    replay = recorded("isis")
    replay.history.turns[2]["position"]["empires"][1]["score"] = 99
    with pytest.raises(InputError, match="turn 2: position: 'empires': entry 2: 'score': the replay has 99"):
        replay.verify()


def test_a_replay_of_other_rules_opens_but_does_not_verify(path):
    replay = recorded("isis")
    replay.rules_version += 1
    replay.save(path)
    with pytest.raises(InputError, match="rules version"):
        Replay.load(path).verify()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "is not a Starseat replay"),
        (lambda data: b"<html></html>", "is not a Starseat replay"),
        (lambda data: b'{"game": "isis"}', "is not a Starseat replay"),
        (lambda data: data[:-30], "is damaged"),
        (lambda data: data[:200] + b"\0\1" + data[202:], "is damaged"),
        (lambda data: lzma.compress(b"[" * 100_000), "is damaged"),
    ],
)
def test_a_damaged_file_is_refused(path, damage, message):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=re.escape(f"{path}: {message}")):
        Replay.load(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "turns": "new"}, "version: this Starseat reads versions up to 1"),
        ({"game": "os"}, "game: unknown game 'os'"),
        ({"agents": ["one"]}, "agents: must name one agent for each of the 2 seats"),
        ({"faults": [{"seat": 2, "turn": 1, "cause": ""}]}, "faults: the seats are 0 to 1"),
        ({"ranks": {"Isis": 1}}, "ranks: must give one rank to each seat"),
        ({"turns": [{"position": {}, "orders": {}}]}, "turn 1: position: game: is missing"),
    ],
)
def test_wrong_content_is_refused(path, change, message):
    path.write_text(json.dumps(json.loads(lzma.decompress(path.read_bytes())) | change))
    with pytest.raises(InputError, match=re.escape(f"{path}: {message}")):
        Replay.load(path)


def test_turns_that_cannot_be_drawn_leave_the_old_file(tmp_path):
    replay = recorded("isis")
    del replay.history.turns[0]["reports"]
    (page := tmp_path / "game.html").write_text("old")
    with pytest.raises(InputError, match="cannot be drawn"):
        replay.save(page)
    assert page.read_text() == "old"


def test_a_small_file_may_not_unpack_past_the_limit(path, monkeypatch):
    monkeypatch.setattr(replay_file, "MAX_REPLAY_BYTES", 2 * path.stat().st_size)
    with pytest.raises(InputError, match="larger than the limit"):
        Replay.load(path)


def test_a_file_that_cannot_be_written_is_named(path):
    with pytest.raises(InputError, match=r"game\.replay/inside: cannot be written"):
        recorded("isis").save(path / "inside")


def test_the_command_verifies_and_converts(path, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["starseat", "replay", str(path), *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    png = path.with_suffix(".png")
    status, output = run("--verify", "--out", png, "--turn", 2, "--seat", "xi")
    assert (status, "Verified" in output, "Xi (random): rank" in output) == (0, True, True)
    with Image.open(png) as written:
        assert (
            written.tobytes()
            == recorded("isis").picture(2, "Xi").tobytes()
            != recorded("isis").picture(2).tobytes()
        )
    assert "unknown seat 'Ra'" in run("--out", png, "--seat", "Ra")[1]
    assert "has turns 0 to" in run("--out", png, "--turn", 99)[1]
