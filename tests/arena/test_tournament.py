"""Whole tournaments, on the smallest scenarios."""

import csv
import json
import multiprocessing
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from starseat.arena import Replay, playing
from starseat.arena.tournament import run_tournament, workers
from starseat.arena.tournament.config import settle_config
from starseat.arena.tournament.field import Field
from starseat.arena.tournament.results import Results, ScenarioGames
from starseat.arena.tournament.schedule import missing_rotations, seatings
from starseat.arena.tournament.standings import standings_of
from starseat.arena.tournament.store import STORE_FILE, open_store
from starseat.configs import shipped
from starseat.engine import GAMES
from starseat.engine.inputs import InputError

THREE = ["scripted", "raider", "random"]
SMALL = {"scenarios": "isis/skirmish", "agents": THREE, "games": 60, "replays": 0}


def run(folder, **changes):
    return run_tournament(folder, **SMALL | changes)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def outputs(folder):
    return {name: (folder / name).read_text("utf-8") for name in ("games.csv", "standings.json")}


def schedule(seats, played=None, **changes):
    return missing_rotations(settle_config(None, Path(), None, SMALL | changes, False), seats, played or {})


@pytest.mark.parametrize("game", GAMES)
def test_every_pair_plays_each_map_in_both_seats_and_a_sample_is_the_stored_game(tmp_path, game):
    standings = run(tmp_path, scenarios=f"{game}/skirmish", replays=1)
    games, by_map = rows(tmp_path / "games.csv"), defaultdict(list)
    for row in games:
        by_map[row["map"]].append((row["agent_0"], row["agent_1"]))
    assert all(first == second[::-1] for first, second in by_map.values())
    assert list(Counter(frozenset(pair[0]) for pair in by_map.values()).values()) == [10, 10, 10]
    assert (standings.games, standings.anchor, standings.agents[-1].name) == (60, "scripted", "random")
    assert sum(agent.wins.share * agent.games for agent in standings.agents) == pytest.approx(60)
    scores = standings.head_to_head
    assert scores["raider"]["scripted"].share + scores["scripted"]["raider"].share == pytest.approx(1)
    first_seat = np.mean([(1 + np.sign(int(row["rank_1"]) - int(row["rank_0"]))) / 2 for row in games])
    assert next(iter(standings.scenarios[0].seats.values())).share == pytest.approx(first_seat)

    (sample,) = standings.replays
    replay = Replay.load(tmp_path / sample.file)
    stored = next(row for row in games if [row["map"], row["agent_0"]] == [str(sample.map), replay.agents[0]])
    assert [str(replay.history.ranks[seat]) for seat in replay.seat_names] == [
        stored["rank_0"],
        stored["rank_1"],
    ]


def test_tables_are_mixed_paired_or_a_gauntlet():
    five = [*THREE, "warden", "idle"]
    tables = {rotation.table for rotation in schedule(4, agents=five)}
    assert (len(tables), {len(set(table)) for table in tables}) == (5, {4})
    assert {rotation.table for rotation in schedule(4, agents=["idle", "random"])} == {
        ("idle", "idle", "random", "random")
    }
    pairs = {rotation.table for rotation in schedule(4, tables="pairs")}
    assert (len(pairs), {max(Counter(table).values()) for table in pairs}) == (6, {3})
    gauntlet = Counter(rotation.table for rotation in schedule(2, agents=five, gauntlet="Idle", games=80))
    assert gauntlet == {("idle", rival): 10 for rival in five[:-1]}


def test_a_large_field_plays_the_games_asked_for_and_leaves_nobody_out():
    assert len(schedule(6, agents=["random"] * 14, games=600)) == 100
    assert len({name for table, _ in schedule(2, agents=["random"] * 14, games=1) for name in table}) == 14
    with pytest.raises(InputError, match="limit is 100,000"):
        schedule(8, agents=["random"] * 64)


def test_everyone_has_every_seat_and_changing_neighbours():
    places = seatings(np.arange(200), 4)
    assert (np.sort(places, axis=1) == np.arange(4)[:, None]).all()
    assert (np.sort(places, axis=2) == np.arange(4)).all()
    after_first = Counter(places[places[..., 0] == 0][:, 1].tolist())
    assert min(after_first[agent] for agent in (1, 2, 3)) > 45


def test_both_games_and_tables_of_four_share_one_rating(tmp_path):
    standings = run(tmp_path, scenarios=["isis/four", "jaehadar/skirmish"], games=48)
    assert [(scenario.games, len(scenario.seats)) for scenario in standings.scenarios] == [(24, 4), (24, 2)]
    assert standings.agents[-1].name == "random"
    assert len(rows(tmp_path / "games.csv")) == 48


def test_workers_change_nothing_and_do_not_outlive_a_stop(tmp_path, monkeypatch):
    monkeypatch.setattr(playing, "_SEATS_AT_ONCE", 24)
    run(tmp_path / "one")

    def stop_midway(played, total):
        if played >= total - 12:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "two", workers=2, on_progress=stop_midway)
    assert multiprocessing.active_children() == []
    run_tournament(tmp_path / "two")
    assert outputs(tmp_path / "one") == outputs(tmp_path / "two")


def test_a_killed_worker_loses_no_game_and_counts_none_twice(tmp_path, monkeypatch):
    monkeypatch.setattr(playing, "_SEATS_AT_ONCE", 12)
    counts = []

    def kill_both_workers(played, total):
        counts.append(played)
        if played == 6:
            first, second = multiprocessing.active_children()
            os.kill(first.pid, signal.SIGKILL)
            os.kill(second.pid, signal.SIGKILL)

    run(tmp_path / "killed", workers=2, on_progress=kill_both_workers)
    assert (counts, multiprocessing.active_children()) == (list(range(0, 61, 6)), [])
    run(tmp_path / "whole")
    assert outputs(tmp_path / "killed") == outputs(tmp_path / "whole")


def test_games_that_kill_every_worker_end_the_tournament_with_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "ATTEMPTS", 2)
    # The program's parent is its keeper, and the keeper's is the worker.
    (bot := tmp_path / "bot.sh").write_text("read _ _ _ worker _ < /proc/$PPID/stat; kill -9 $worker")
    agents = ["idle", {"name": "killer", "source": f"cmd:sh {bot}"}]
    with pytest.raises(ChildProcessError, match=r"2 times on the same games of isis/skirmish \(idle, killer"):
        run(tmp_path / "out", agents=agents, games=16, workers=2)
    assert multiprocessing.active_children() == []


def test_ray_that_is_not_installed_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    with pytest.raises(InputError, match="ray extra"):
        run(tmp_path / "out", ray="127.0.0.1:6379")
    assert list(tmp_path.iterdir()) == []


def test_a_killed_tournament_resumes_with_no_game_lost_or_repeated(tmp_path):
    script = (
        "import os; from starseat.arena.tournament import run_tournament\n"
        f"run_tournament({str(tmp_path / 'killed')!r}, **{SMALL | {'games': 1500}!r},\n"
        "    on_progress=lambda played, total: played and os.kill(os.getpid(), 9))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -signal.SIGKILL
    counts = []
    run_tournament(tmp_path / "killed", on_progress=lambda played, total: counts.append(played))
    assert counts == [1024, 1500]
    run(tmp_path / "whole", games=1500)
    assert outputs(tmp_path / "killed") == outputs(tmp_path / "whole")


def test_an_added_agent_plays_as_much_as_the_others_and_as_if_it_had_begun(tmp_path):
    run(tmp_path / "grown")
    counts = []
    run_tournament(tmp_path / "grown", agents="warden", on_progress=lambda *count: counts.append(count))
    assert counts[0][0] == 60
    assert 114 <= counts[0][1] <= 120
    run(tmp_path / "whole", agents=["warden", *THREE], games=counts[0][1])
    assert outputs(tmp_path / "grown") == outputs(tmp_path / "whole")


def test_a_changed_scenario_seed_or_checkpoint_is_refused(tmp_path, monkeypatch):
    from starseat.agents.checkpoint import save_policy
    from starseat.agents.network import new_policy

    monkeypatch.chdir(tmp_path)
    scenario, policy = Path(shutil.copy(shipped("scenarios")["isis/skirmish"], "map.toml")), Path("policy.st")
    save_policy(policy, "isis", new_policy("isis", 8), {})
    first = run("out", scenarios="map.toml", agents=["./policy.st", "idle"], games=8)
    text, before = scenario.read_text(), outputs(Path("out"))
    scenario.write_text(f"# A comment is no change.\n{text}")
    monkeypatch.chdir("out")
    assert run_tournament(".", agents="../policy.st") == first
    monkeypatch.chdir(tmp_path)

    for change, cause in [({"seed": 1}, "the seed 0"), ({"scenarios": "isis/duel"}, "on map.toml")]:
        with pytest.raises(InputError, match=cause):
            run_tournament("out", **change)
    with pytest.raises(InputError, match="unknown isis script 'spoiler'"):
        run_tournament("out", agents="spoiler")
    scenario.write_text(text.replace("Xi", "Chi"))
    with pytest.raises(InputError, match=r"scenario 'map\.toml' has changed"):
        run_tournament("out")
    scenario.write_text(text)
    assert run_tournament("out") == first
    save_policy(policy, "isis", new_policy("isis", 8), {})
    with pytest.raises(InputError, match=r"agent 'policy\.st' has changed"):
        run_tournament("out")
    assert outputs(Path("out")) == before


def test_code_in_a_file_needs_consent_and_its_faults_are_counted(tmp_path):
    ran, out, config = tmp_path / "ran", tmp_path / "out", tmp_path / "config.toml"
    bot = f"cmd:touch {ran}"
    config.write_text(f'scenarios = "isis/skirmish"\nagents = ["idle", "{bot}"]\ngames = 4\nreplays = 0')
    with pytest.raises(InputError, match=r"config\.toml: agents: .* --allow-code"):
        run_tournament(out, config)
    assert sorted(tmp_path.iterdir()) == [config]

    standings = run_tournament(out, config, allow_code=True)
    faults = {agent.name == "idle": agent.faults for agent in standings.agents}
    assert (faults, standings.faults) == ({True: 0, False: 4}, 4)
    for row in rows(out / "games.csv"):
        assert row["faults_0"] == ("0" if row["agent_0"] == "idle" else "1")
    with pytest.raises(InputError, match="--allow-code"):
        run_tournament(out)
    assert run_tournament(out, agents=bot) == standings


def test_a_replay_that_ends_otherwise_is_not_shown(tmp_path, monkeypatch):
    record = Field.record
    monkeypatch.setattr(
        Field, "record", lambda self, on, names, number: record(self, on, names[::-1], number)
    )
    standings = run(tmp_path, agents=["scripted", "idle"], games=8, replays=1)
    assert (standings.replays, (tmp_path / "replays").exists()) == ([], False)
    assert "ended otherwise" in standings.warnings[-1]


@pytest.mark.parametrize(("chance", "circles"), [(0.75, 1), (0.52, 0)])
def test_only_a_clear_circle_is_warned_of(chance, circles):
    places = np.repeat([[0, 1], [1, 2], [2, 0]], 100, axis=0)
    ranks = np.where((np.arange(300) % 100 < 100 * chance)[:, None], [1, 2], [2, 1])
    games = ScenarioGames("x", ("a", "b"), np.arange(300), places, ranks, 0 * ranks, np.ones(300, int))
    standings = standings_of(Results(0, ["paper", "rock", "scissors"], [games], {}), "rock")
    assert len(standings.circles) == circles
    assert ("paper beats rock beats scissors beats paper" in "".join(standings.warnings)) == bool(circles)


def test_names_stay_text_in_csv(tmp_path):
    names = ["=1+1", '</script><b>,"x"', "@a", "Žofie"]
    run(tmp_path, agents=[{"name": name, "source": "random"} for name in names], games=12)
    expected = {"'=1+1", '</script><b>,"x"', "'@a", "Žofie"}
    for file, column in [("standings", "agent"), ("head_to_head", "rival")]:
        assert {row[column] for row in rows(tmp_path / f"{file}.csv")} == expected
    assert {row["agent_0"] for row in rows(tmp_path / "games.csv")} == expected
    assert set(json.loads((tmp_path / "standings.json").read_text())["head_to_head"]) == set(names)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"agents": ["idle"]}, "at least two"),
        ({"agents": ["idle", "raidr"]}, "did you mean 'raider'"),
        ({"agents": ["idle", {"name": "Idle", "source": "random"}]}, "given twice"),
        ({"agents": ["idle"] * 65}, "at most 64"),
        ({"scenarios": []}, "at least one"),
        ({"anchor": "warden"}, "anchor: unknown agent"),
        ({"gauntlet": "raidr"}, "gauntlet: unknown agent"),
        ({"games": 10**12}, "games: .* 2000000"),
        ({"workers": 0}, "workers"),
        ({"ray": "local"}, "HOST:PORT"),
        ({"ray": "127.0.0.1:99999"}, "HOST:PORT"),
        ({"gamez": 1}, "gamez: is not a known key"),
    ],
)
def test_bad_settings_are_named_and_leave_nothing_behind(tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        run(tmp_path / "out", **changes)
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_is_foreign_busy_later_or_damaged_is_left_alone(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        run(tmp_path)
    run(out := tmp_path / "out")
    with open_store(out), pytest.raises(InputError, match="in use"):
        run(out)
    for change, cause in [
        ("UPDATE rotations SET games = x'00'", "damaged"),
        ("PRAGMA user_version = 2", "Upgrade"),
    ]:
        with closing(sqlite3.connect(out / STORE_FILE)) as database:
            database.executescript(change)
        with pytest.raises(InputError, match=cause):
            run(out)
    (out / STORE_FILE).write_text("not a database, " * 20)
    with pytest.raises(InputError, match="cannot be used"):
        run(out)


@pytest.mark.parametrize(
    "path", sorted(shipped("scenarios")["isis/duel"].parents[2].glob("tournaments/*.toml"))
)
def test_the_shipped_configs_load(path):
    assert len(Field(settle_config(None, Path(), path, {}, False)).agents) > 2
