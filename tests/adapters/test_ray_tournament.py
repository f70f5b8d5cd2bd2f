"""Tournaments on a real Ray cluster. It and every driver run in a network that has only loopback."""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from subprocess import PIPE

import pytest

from starseat.agents.checkpoint import save_policy
from starseat.agents.network import new_policy
from starseat.arena.tournament import run_tournament
from starseat.configs import shipped

UNSHARE = ["unshare", "--map-root-user", "--net", "--mount"]
CLI = "from starseat.cli.main import main; main()"
PASSING = "while read -r message; do echo '{}'; done"
# A program's parent is its keeper, and the keeper's is the worker.
KILLING = "read _ _ _ worker _ < /proc/$PPID/stat; kill -9 $worker"


class Cluster:
    def __init__(self, home):
        self.unseen = home / "unseen"  # the nodes find it empty, as other machines would
        self.unseen.mkdir()
        # Without conftest's settings for Ray, so that drivers have only Starseat's own.
        inherited = (name for name in os.environ if not re.search("^RAY_|_PROXY$", name.upper()))
        self.environment = {name: os.environ[name] for name in inherited} | {
            "RAY_TMPDIR": str(home),
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(),
        }
        isolate = 'ip link set lo up && mount -t tmpfs none "$0" && exec "$@"'
        script = Path(__file__).with_name("ray_cluster.py")
        self.process = self._start(*UNSHARE, "sh", "-c", isolate, self.unseen, sys.executable, script)
        self.address = self.process.stdout.readline().strip()

    def _start(self, *command, **options):
        return subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True, env=self.environment, **options)

    def python(self, *arguments):
        enter = ["nsenter", f"--target={self.process.pid}", "--user", "--net", "--preserve-credentials"]
        return self._start(*enter, sys.executable, "-c", *arguments, stderr=PIPE)

    def tournament(self, *words, address=None, before=""):
        options = ["--replays", "0", "--json", "--ray", address or self.address]
        return self.python(f"{before}\n{CLI}", "tournament", *words, *options)

    def replace_a_node(self):
        print(file=self.process.stdin, flush=True)
        assert self.process.stdout.readline() == "replaced\n"


@pytest.fixture(scope="module")
def cluster():
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"], check=False).returncode:
        pytest.skip("Ray is started only in a private network namespace, and none can be made here")
    with tempfile.TemporaryDirectory() as home:  # short, for Ray's sockets
        cluster = Cluster(Path(home))
        try:
            assert cluster.address.startswith("127.0.0.1:")
            yield cluster
        finally:
            cluster.process.communicate(timeout=60)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def finish(process, status=0):
    output, errors = process.communicate(timeout=300)
    assert process.returncode == status, errors
    assert "Traceback" not in errors
    return json.loads(output) if status == 0 else errors


def assert_same_as_local(scenario, agents, games):
    run_tournament("local", scenarios=scenario, agents=agents, games=games, replays=0, workers=2)
    for name in ("games.csv", "standings.json"):
        assert Path("out", name).read_bytes() == Path("local", name).read_bytes()


def test_nodes_need_neither_the_scenario_nor_the_checkpoint(cluster):
    scenario = str(shutil.copy(shipped("scenarios")["isis/skirmish"], cluster.unseen / "map.toml"))
    save_policy(policy := cluster.unseen / "policy.safetensors", "isis", new_policy("isis", 8), {})
    agents = [str(policy), "raider", "random"]
    assert finish(cluster.tournament(scenario, *agents, "--games", "60", "--out", "out"))["games"] == 60
    assert_same_as_local(scenario, agents, 60)


def test_a_killed_node_loses_no_game_and_counts_none_twice(cluster):
    agents = ["scripted", "raider", "random"]
    driver = cluster.python(
        "import sys; from starseat.arena.tournament import run_tournament\n"
        f"run_tournament('out', scenarios='isis/duel', agents={agents}, games=12_000, replays=0,\n"
        f"    ray={cluster.address!r}, on_progress=lambda played, total: print(played, flush=True))"
    )
    counts = (int(line) for line in driver.stdout if line.strip().isdecimal())
    assert next(count for count in counts if count > 2000) < 4000
    cluster.replace_a_node()
    assert list(counts)[-1] == 12_000
    assert driver.wait() == 0
    assert_same_as_local("isis/duel", agents, 12_000)


def test_a_worker_killed_in_a_game_plays_it_again(cluster):
    Path("bot.sh").write_text(f"if mkdir killed 2>/dev/null; then {KILLING}; fi; {PASSING}")
    Path("bots.py").write_text("class Passer:\n    def orders(self, message):\n        return {}")
    agents = ["cmd:sh bot.sh", "py:bots:Passer", "raider"]
    standings = finish(cluster.tournament("isis/skirmish", *agents, "--games", "24", "--out", "out"))
    assert (standings["games"], standings["faults"], Path("killed").exists()) == (24, 0, True)
    assert_same_as_local("isis/skirmish", agents, 24)


def test_games_that_kill_every_worker_end_with_an_error(cluster):
    Path("bot.sh").write_text(f"echo >> kills; {KILLING}")
    errors = finish(cluster.tournament("isis/skirmish", "cmd:sh bot.sh", "idle", "--games", "2"), 1)
    assert "Error: a worker: ended unexpectedly 4 times on the same games" in errors
    assert Path("kills").read_text() == "\n" * 4


def test_ctrl_c_stops_the_workers_and_the_tournament_resumes(cluster):
    Path("bot.sh").write_text(f"echo >> starts; {PASSING}")
    (starts := Path("starts")).touch()
    agents = ["cmd:sh bot.sh", "raider"]
    driver = cluster.tournament("isis/skirmish", *agents, "--games", "120", "--out", "out")
    while driver.poll() is None and starts.stat().st_size < 40:
        time.sleep(0.05)
    driver.send_signal(signal.SIGINT)
    assert f"To go on: starseat tournament out --ray {cluster.address}" in finish(driver, 130)
    time.sleep(1)
    before = starts.stat().st_size
    time.sleep(1)
    assert starts.stat().st_size == before
    assert finish(cluster.tournament("out", "--allow-code", address="auto"))["games"] == 120
    assert starts.stat().st_size - before < 120
    assert_same_as_local("isis/skirmish", agents, 120)


@pytest.mark.parametrize(("agent", "cause"), [("py:{}:Bot", "there is no file"), ("cmd:sh {}", "is missing")])
def test_a_bot_that_the_nodes_lack_is_named(cluster, agent, cause):
    (bot := cluster.unseen / "bot.py").write_text("class Bot:\n    def orders(self, message): ...")
    errors = finish(cluster.tournament("isis/skirmish", agent.format(bot), "idle", "--games", "2"), 2)
    assert all(text in errors for text in ("the Ray worker on", cause, "put them on every node"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("parcel.build = lambda: 'Starseat 9 (code 0)'", "install Starseat 9 (code 0) on every node"),
        ("parcel.__name__ = 'absent'", "No module named 'absent'; install Starseat"),
    ],
)
def test_a_node_with_another_starseat_or_none_is_refused(cluster, change, cause):
    before = f"from starseat.arena.tournament import parcel; {change}"
    assert cause in finish(cluster.tournament("isis/skirmish", "idle", "random", before=before), 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"address": "127.0.0.1:1"}, "cannot reach 127.0.0.1:1: Connection refused"),
        ({"before": "import os; os.environ['RAY_AUTH_TOKEN'] = 'another'"}, "cannot join the cluster"),
    ],
)
def test_a_cluster_that_cannot_be_joined_is_named_and_leaves_nothing_behind(cluster, options, cause):
    assert cause in finish(cluster.tournament("isis/skirmish", "idle", "random", **options), 2)
    assert list(Path().iterdir()) == []
