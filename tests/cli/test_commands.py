import json
import subprocess
import sys
from pathlib import Path

import pytest

from starseat.cli.main import main
from starseat.engine import GAMES, adjudicate

CASES = Path(__file__).parents[1] / "engine" / "cases"


@pytest.fixture
def starseat(monkeypatch, capsys, tmp_path):
    """Runs a command. Returns its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["starseat", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("game", GAMES)
def test_adjudicate_prints_the_result(starseat, tmp_path, game):
    case = json.loads((CASES / f"{game}.jsonl").read_text().splitlines()[30])["case"]
    (tmp_path / "case.json").write_text(json.dumps(case))
    code, output, _ = starseat("adjudicate", "case.json")
    assert (code, json.loads(output)) == (0, adjudicate(case))


@pytest.mark.parametrize("game", GAMES)
def test_match_prints_one_object_and_is_repeatable(starseat, game):
    command = ("match", f"{game}/skirmish", "scripted", "random", "--games", 21, "--seed", 3, "--json")
    _, output, _ = starseat(*command)
    result = json.loads(output)
    assert (result["games"], result["faults"]) == (21, 0)
    assert 0.5 < result["interval"][0] < result["win_share"] <= result["interval"][1] <= 1
    assert sum(result["seat_shares"]) == pytest.approx(1)
    assert starseat(*command)[1] == output


@pytest.mark.parametrize("game", GAMES)
def test_play_tells_the_game_and_writes_a_viewer(starseat, tmp_path, game):
    code, output, _ = starseat("play", f"{game}/skirmish", "scripted", "idle", "--replay", "game.html")
    assert code == 0
    assert output.splitlines()[-3].startswith("1. ")
    assert output.splitlines()[-3].endswith("(scripted)")
    assert "<html" in (tmp_path / "game.html").read_text()


def test_the_demo_trains_compares_and_writes_replays(starseat, tmp_path):
    code, output, _ = starseat("demo", "--minutes", 0.001, "--games", 2)
    assert code == 0
    for game in GAMES:
        assert f"{game}/duel: 2 games each" in output
        assert (tmp_path / "runs" / "demo-1" / game / "replay.html").exists()
    assert starseat("match", "isis/skirmish", "runs/demo-1/isis", "idle", "--games", 2)[0] == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("match", "isis/dual", "idle", "idle"), "did you mean 'isis/duel'"),
        (("match", "isis/duel", "scriptd", "idle"), "did you mean 'scripted'"),
        (("match", "isis/duel", ".", "idle"), "policy.safetensors: does not exist"),
        (("play", "isis/four", "idle", "idle"), "has 4 seats"),
        (("adjudicate", "missing.json"), "missing.json: cannot be read"),
        (("train", "isis/duel", "--minutes", "0"), "minutes: should be greater than 0"),
        (("train", "isis/duel", "--device", "abacus"), "torch cannot use 'abacus'"),
    ],
)
def test_bad_input_gets_a_message_and_no_traceback(starseat, words, message):
    code, output, errors = starseat(*words)
    assert (code, output) == (2, "")
    assert message in errors


def test_a_match_of_scripts_does_not_import_torch():
    script = (
        "import sys, starseat\n"
        "batch = starseat.envs.make_batch('isis/skirmish', 2)\n"
        "batch.reset(), batch.step(starseat.agents.make_agent('scripted').act(batch))\n"
        "import starseat.cli.main, starseat.arena\n"
        "print('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_exploit_starts_from_the_shipped_weights_and_keeps_its_run(starseat):
    command = ("exploit", "learned", "--scenario", "jaehadar/skirmish", "--minutes", 1e-6, "--games", 10)
    code, output, _ = starseat(*command, "--out", "run", "--threads", 1, "--json")
    result = json.loads(output)
    assert (code, result["games"], result["gain"]) == (0, 10, result["win_share"] - 0.5)
    assert "already holds a run" in starseat(*command, "--out", "run")[2]
