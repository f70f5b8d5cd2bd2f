"""Programs and Python bots: what they are told, and every way in which they can fail."""

import json
import os
import pickle
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from starseat.agents import host, make_agent, names_code, process
from starseat.arena import Seating, complete_orders, play_match, record_game
from starseat.cli import common
from starseat.engine import GAMES
from starseat.engine.inputs import InputError
from starseat.envs import make_batch

BOTS = Path(__file__).with_name("unruly_bots.py")
each_game = pytest.mark.parametrize("game", GAMES)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shell(script, **limits):
    return make_agent(f"cmd:sh -c {shlex.quote(script)}", **limits)


def each_line(script):
    return f"while read -r line; do {script}; done"


def logger():
    return shell(each_line('printf "%s\\n" "$line" >> $$.log; echo {}') + "; echo null >> $$.log")


def logs():
    return [list(map(json.loads, path.read_text().splitlines())) for path in Path().glob("*.log")]


def started(game="isis", games=1, **options):
    batch = make_batch(f"{game}/skirmish", games, **options)
    batch.reset()
    return batch


def causes(agent, game="isis"):
    replay = record_game(f"{game}/skirmish", [agent, make_agent("idle")], 0)
    assert replay.history.ranks
    return [fault["cause"] for fault in replay.faults]


def is_running(pid):
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return False
    return True


@each_game
def test_a_program_serves_one_seat_of_one_game_and_then_has_its_input_closed(game):
    batch, sent = started(game), []
    with logger() as agent:
        while batch.epochs[0] < 2 or batch.steps[0] < 2:
            sent += [batch.message(0, seat) for seat in batch.seen.seat[0]]
            batch.step(agent.act(batch))
    assert not agent.faults
    assert [(log[-1], len({message["seat"] for message in log[:-1]})) for log in logs()] == [(None, 1)] * 4
    assert sorted(json.dumps(line) for log in logs() for line in log[:-1]) == sorted(map(json.dumps, sent))


def test_act_carries_a_programs_orders():
    batch = started()
    with shell(each_line("""echo '{"fleets": {"1": {"scuttle": true}}}'""")) as agent:
        batch.step(agent.act(batch))
        assert [fleet["number"] for fleet in batch.position(0)["fleets"]] == [2, 2]
        assert not pickle.loads(pickle.dumps(agent))._sittings


@pytest.mark.parametrize(
    ("script", "cause", "count"),
    [
        ("echo broken >&2; exit 3", "ended with status 3, saying 'broken'", 1),
        ("kill -9 $$", "ended with status 137", 1),
        ("cat /dev/zero", "limit of 1,000,000 bytes", 1),
        ("yes ''", "limit of 1,000,000 bytes", 1),
        ("yes >&2", "on standard error", 1),
        ("yes {}", "more than one line", 3),
        (each_line("echo attack"), "not JSON", 3),
        (each_line(r"printf '\377\n'"), "not JSON", 3),
        (each_line("echo []"), "orders are an object", 3),
        (each_line("""echo '{"fleet": 1}'"""), "fleet: is not a known key", 3),
    ],
)
def test_a_failing_program_gets_faults_and_the_game_goes_on(script, cause, count, capsys):
    found = causes(shell(script))
    assert [cause in one for one in found] == [True] * count
    assert found[-1].endswith("for the rest of the game")
    assert len(capsys.readouterr().err) < 70_000


def test_a_late_answer_is_not_taken_for_the_next():
    late = "read -r line; while ! test -e go; do sleep 0.01; done; echo late; "
    batch = started()
    with shell(late + each_line("echo {}"), start_seconds=0, move_seconds=0.05) as agent:
        complete_orders(agent, batch, 0, 1)
        Path("go").touch()
        agent.move_seconds = 30
        complete_orders(agent, batch, 0, 1)
    assert agent.faults == [(0, 0, 1, 1, "gave no answer in 0.05 s")]


@pytest.mark.parametrize("name", ["cmd:sleep 60", f"py:{BOTS}:Hangs"])
def test_one_that_keeps_hanging_is_not_waited_for_again(name):
    agent = make_agent(name, start_seconds=0.1, move_seconds=0.05)
    assert play_match("isis/skirmish", agent, make_agent("idle"), 20).faults == len(agent.faults)
    assert sum("no answer" in fault.cause for fault in agent.faults) == 3
    assert len({(fault.number, fault.seat) for fault in agent.faults}) == 20


FAMILY = "sleep 60 & echo $! > pids; (setsid sleep 60 & echo $! >> pids); echo $$ >> pids; "
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can follow a daemon")


@linux_only
@pytest.mark.parametrize(
    "end", ["exit", each_line("echo {}"), each_line("echo {}") + "; trap '' TERM; sleep 60"]
)
def test_no_process_is_left_behind(end):
    causes(shell(FAMILY + end))
    assert list(map(is_running, Path("pids").read_text().split())) == [False] * 3


@linux_only
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_nor_when_starseat_is_interrupted_or_killed(blow):
    script = (
        "import runpy, signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "program = runpy.run_path(sys.argv[1])['Process'](['sh', '-c', sys.argv[2]], len); "
        "program.ask(b'', 60); print(flush=True); program.ask(b'', 60)"
    )
    command = [sys.executable, "-c", script, process.__file__, FAMILY + "echo {}; sleep 60"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as starseat:
        starseat.stdout.readline()
        pids = Path("pids").read_text().split()
        assert list(map(is_running, pids)) == [True] * 3
        starseat.send_signal(blow)
    deadline = time.monotonic() + 20
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_python_bot_may_print_and_raise(capsys):
    assert causes(make_agent(f"py:{BOTS}:Chatty")) == ["raised KeyError('oops')"]
    assert "thinking" in capsys.readouterr().err


def test_a_python_bot_is_new_in_each_game_and_its_luck_repeats():
    batch = started()
    with make_agent(f"py:{BOTS}:Reports") as agent:
        for seed in (1, 2, 1):
            batch.reset(seed)
            complete_orders(agent, batch, 0, 0)
    pids, asked, drawn = zip(*(fault.cause[20:-1].split(", ") for fault in agent.faults), strict=True)
    assert (len(set(pids)), asked) == (1, ("1",) * 3)
    assert drawn[0] == drawn[2] != drawn[1]
    assert not is_running(pids[0])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cmd:", "names no command"),
        ("cmd:sh 'open", "no closing quotation"),
        ("cmd:./absent", "not an executable"),
        ("py:bots", "write it as"),
        ("py:absent.py:Bot", "no file"),
        ("py:absent.inner:Bot", "no module"),
        ("py:json:Bot", "no class 'Bot'"),
        ("py:json:JSONDecoder", "no method orders"),
    ],
)
def test_a_wrong_name_is_the_users_error(name, cause):
    assert names_code(name)
    with pytest.raises(InputError, match=cause):
        make_agent(name)


def test_names_code_agrees_with_make_agent():
    assert names_code(" CMD:true")
    assert make_agent(" CMD:true").games_at_once
    assert not any(map(names_code, ["scripted", "runs/py:1", Path("cmd:true")]))
    with pytest.raises(InputError, match="unknown agent"):
        make_agent(Path("cmd:true"))


def test_a_large_batch_starts_no_swarm():
    with pytest.raises(InputError, match="limit of 128 seats"):
        shell("touch $$.log").act(started(games=65))
    assert not logs()


def test_a_module_that_seats_itself_is_stopped(monkeypatch):
    Path("eager.py").write_text(f"import os; raise SystemExit(os.environ['{host.IMPORTING}'])")
    assert "saying 'eager'" in causes(make_agent("py:eager:Bot"))[0]
    monkeypatch.setenv(host.IMPORTING, "eager")
    with pytest.raises(InputError, match="only under `if __name__"):
        make_agent("py:eager:Bot")


def test_time_limits():
    agent = make_agent("cmd:true")
    assert (agent.start_seconds, agent.move_seconds) == (common.START_SECONDS, common.MOVE_SECONDS) == (10, 5)
    for seconds in (0, np.nan, np.inf):
        with pytest.raises(InputError, match="finite time"):
            make_agent("cmd:true", move_seconds=seconds)


def test_a_program_can_be_sent_its_past():
    batch, past = started(), []
    for _ in range(3):
        past.append(batch.message(0, 1))
        batch.step(batch.sample_actions())
    with logger() as agent:
        agent.recall(batch, 0, 1, past)
        assert complete_orders(agent, batch, 0, 1) == {}
    assert logs() == [[*past, batch.message(0, 1), None]]


@each_game
def test_complete_orders_do_what_the_agent_would(game):
    by_choices, by_orders = (started(game, 2, autoreset=False) for _ in range(2))
    agent, history = make_agent("scripted"), by_choices.watch(1)
    for turn in range(1, 6):
        by_orders.restore(by_choices.clone())
        orders = {(1, seat): complete_orders(agent, by_orders, 1, seat) for seat in by_orders.seen.seat[1]}
        by_orders.step(by_orders.default_actions(), orders)
        while len(history.turns) < turn:
            Seating(by_choices, [agent], np.zeros((2, 2), int)).step()
        assert by_orders.position(1) == by_choices.position(1)
