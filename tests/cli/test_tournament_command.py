import json

from typer.testing import CliRunner

from starseat.cli.main import app


def starseat(*words):
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_a_tournament_starts_from_a_file_and_grows_from_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(
        'scenarios = "isis/skirmish"\nagents = ["idle", {name = "[red]x", source = "raider"}]\nreplays = 0'
    )
    table = starseat("tournament", "mine.toml", "--games", "20")
    assert all(
        text in table for text in ("20 games", "[red]x", "Wins by seat", "runs/tournament-1/report.html")
    )
    grown = json.loads(starseat("tournament", "runs/tournament-1", "random", "--json"))
    assert grown == json.loads((tmp_path / "runs/tournament-1/standings.json").read_text())
    assert {agent["name"] for agent in grown["agents"]} == {"idle", "[red]x", "random"}


def test_a_tournament_from_arguments_numbers_an_agent_named_twice(tmp_path):
    words = ("isis/skirmish", "random", "random", "--games", "10", "--replays", "0", "--out", str(tmp_path))
    result = json.loads(starseat("tournament", *words, "--json"))
    assert (result["games"], set(result["head_to_head"])) == (10, {"random", "random #2"})
    assert json.loads(starseat("tournament", *words, "--json")) == result


def test_only_a_sequential_match_has_a_verdict():
    words = ("match", "isis/skirmish", "scripted", "idle", "--games", "201")
    plain = json.loads(starseat(*words, "--json"))
    assert (plain["games"], "verdict" in plain) == (201, False)
    assert "scripted is stronger than idle." in starseat(*words, "--sequential")


def test_ray_and_workers_are_not_both_taken():
    words = ["tournament", "isis/skirmish", "idle", "random", "--ray", "127.0.0.1:6379", "--workers", "2"]
    result = CliRunner().invoke(app, words)
    assert (result.exit_code, "leave out --workers" in result.output) == (2, True)
