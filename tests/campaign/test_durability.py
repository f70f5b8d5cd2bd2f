"""A campaign is whole, at the old turn or the new, whatever happens to a command."""

import multiprocessing
import os
import resource
import signal
import sqlite3
from contextlib import closing
from functools import partial

import pytest
from game_master import ISIS, JAEHADAR

from starseat.engine import InputError

# A forked child has the game compiled already, so there can be many.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def forked(work):
    def run():
        try:
            work()
        except InputError:
            os._exit(2)

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    return process


def exit_code(process):
    process.join(60)
    return process.exitcode


def _dying_at(statement, work):
    """Killed just before its n-th SQL statement, with every change so far already spilled into the file."""
    connect, count = sqlite3.connect, iter(range(10**6))

    def traced(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA cache_size = 0")
        database.set_trace_callback(
            lambda sql: next(count) == statement and os.kill(os.getpid(), signal.SIGKILL)
        )
        return database

    sqlite3.connect = traced
    work()


def test_killed_at_every_statement_of_a_resolve(gm):
    gm.new(JAEHADAR, "scripted", "human")
    gm.resolve("--dry-run")
    old, statement = gm.now, 0
    while code := exit_code(forked(partial(_dying_at, statement, lambda: gm.run("resolve", "--turn", 1)))):
        assert (code, gm.now) == (-signal.SIGKILL, old)
        statement += 1
    assert statement > 10
    assert "give 1 turn" in gm.run("verify")


@pytest.mark.parametrize("statement", [1, 5, 9, 12])
def test_killed_while_it_is_made(gm, statement):
    killed = forked(partial(_dying_at, statement, lambda: gm.new(JAEHADAR, "human")))
    assert exit_code(killed) == -signal.SIGKILL
    assert gm.new(JAEHADAR, "human").status()["turn"] == 1


@pytest.mark.parametrize("killed", [False, True])
def test_out_of_room_at_any_write(gm, killed):
    """A limit on file size fails a write as a full disk does, or kills the writer during a commit."""
    gm.new(JAEHADAR, "scripted")
    gm.resolve("--dry-run")
    old, codes = gm.now, []

    def cramped(limit):
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if killed else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        gm.run("resolve", "--turn", 1)

    while code := exit_code(forked(partial(cramped, 2048 * len(codes)))):
        assert gm.now == old
        codes.append(code)
    assert set(codes) == {-signal.SIGXFSZ if killed else 2}
    assert "give 1 turn" in gm.run("verify")


def test_two_commands_at_once(gm):
    gm.new(ISIS, "scripted")
    gm.resolve("--dry-run")
    rivals = [forked(lambda: gm.run("resolve", "--turn", 1)) for _ in range(3)]
    assert sorted(map(exit_code, rivals)) == [0, 2, 2]
    assert "give 1 turn" in gm.run("verify")


def test_a_damaged_file_is_left_untouched(gm):
    gm.new(JAEHADAR, "scripted").resolve()
    whole, now = gm.file.read_bytes(), gm.now
    for damaged in (
        b"",
        b"turn 1: attack",
        whole[: len(whole) // 2],
        whole[:4096] + bytes(len(whole) - 4096),
    ):
        gm.file.write_bytes(damaged)
        assert "damaged" in gm.refused("resolve", "--turn", 2)
    noticed = 0
    for place in range(16, len(whole), 97):
        gm.file.write_bytes(flipped := whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert gm.now == now  # the byte was not in use
        except InputError:
            noticed += 1
        assert gm.file.read_bytes() == flipped
    assert noticed > 20


def test_a_newer_file_is_left_untouched(gm):
    gm.new(JAEHADAR, "scripted")
    with closing(sqlite3.connect(gm.file)) as database:
        database.execute("PRAGMA user_version = 2")
    assert "format version 2" in gm.refused("resolve", "--turn", 1)
