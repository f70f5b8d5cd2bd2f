"""Runs one program, and sees that nothing of it outlives its game: `keeper.py LIFELINE COMMAND...`

It is a process of its own so that it still acts when Starseat is killed. LIFELINE is a pipe. A digit on it
gives the program so many seconds to finish; its closing gives none. One is started for every program, so it
imports as little as it can.
"""

import _thread
import ctypes
import os
import sys
import time

_KILL, _BROKEN_PIPE = 9, 13  # importing `signal` would double the time to start
_SET_CHILD_SUBREAPER = 36
_CANNOT_START = 127


def keep(lifeline: int, command: list[str]) -> int:
    if sys.platform == "linux":
        # Orphans become our children, even those that have left the program's process group.
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    os.set_inheritable(lifeline, False)
    try:
        program = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigdef=[_BROKEN_PIPE])
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return _CANNOT_START
    os.closerange(0, 2)
    _thread.start_new_thread(_end_when_told, (lifeline, program))
    while (ended := os.wait())[0] != program:
        pass
    _kill(-program)
    _kill_orphans()
    status = os.waitstatus_to_exitcode(ended[1])
    return status if status >= 0 else 128 - status


def _end_when_told(lifeline: int, program: int) -> None:
    time.sleep(int(os.read(lifeline, 1) or 0))
    _kill(-program)
    _kill(program)


def _kill(process: int) -> None:
    try:  # noqa: SIM105
        os.kill(process, _KILL)
    except OSError:
        pass


def _kill_orphans() -> None:
    try:
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for process in filter(_is_child, filter(str.isdecimal, os.listdir("/proc"))):  # noqa: PTH208
                    _kill(int(process))
                time.sleep(0.001)
    except OSError:  # no child is left
        pass


def _is_child(process: str) -> bool:
    try:
        with open(f"/proc/{process}/stat", "rb") as file:  # noqa: PTH123
            return int(file.read().rpartition(b")")[2].split()[1]) == os.getpid()
    except (OSError, IndexError):
        return False


if __name__ == "__main__":
    os._exit(keep(int(sys.argv[1]), sys.argv[2:]))
