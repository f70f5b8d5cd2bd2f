"""A conversation in lines with a process that may do anything."""

import os
import selectors
import subprocess
import sys
import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

MAX_ANSWER_BYTES = 1_000_000
MAX_REMARK_BYTES = 16_000_000  # on standard error, in one move
_GRACE, _AT_ONCE = b"1", b"0"  # the seconds that the keeper allows
_KEEPER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("keeper.py")))
_CHUNK = 1 << 16


class BadAnswerError(Exception):
    """This move is lost, but the next may go better."""


class LateError(BadAnswerError):
    """The answer will be thrown away if it comes."""


class GoneError(BadAnswerError):
    """No answer will come again."""


class Process:
    def __init__(self, command: Sequence[str], on_remark: Callable[[bytes], None]) -> None:
        """`on_remark` gets what the program writes on standard error."""
        far_end, lifeline = os.pipe()
        try:
            # In a session of its own the keeper survives Ctrl-C, and so can clear up after it.
            self._keeper = subprocess.Popen(
                [*_KEEPER, str(far_end), *command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=[far_end],
                start_new_session=True,
                env={"PYTHONHASHSEED": "0", **os.environ},
            )
        except BaseException:
            os.close(lifeline)
            raise
        finally:
            os.close(far_end)
        pipes = (self._keeper.stdin, self._keeper.stdout, self._keeper.stderr)
        self._input, self._output, self._remarks = (pipe.fileno() for pipe in pipes if pipe)
        for pipe in (self._input, self._output, self._remarks):
            os.set_blocking(pipe, False)
        self._lifeline, self._on_remark = lifeline, on_remark
        self._finish = weakref.finalize(self, _finish, self._keeper, lifeline, os.getpid())
        self._unsent, self._unread, self._last_remarks = b"", b"", b""
        self._written = dict.fromkeys((self._output, self._remarks), 0)  # in this move
        self.owed = 0  # answers
        self.fresh = True

    def tell(self, line: bytes) -> None:
        """A line that needs no answer. It goes with the next question."""
        self._unsent += line + b"\n"

    def ask(self, line: bytes, seconds: float) -> bytes:
        """Send a line, and wait for the line that answers it."""
        deadline, self.fresh = time.monotonic() + seconds, False
        self._written = dict.fromkeys(self._written, 0)
        self._receive(self._output)
        unasked = not self.owed and bool(self._unread.strip())
        self._unread = self._unread if self.owed else b""
        self.tell(line)
        self.owed += 1
        with selectors.PollSelector() as selector:
            selector.register(self._input, selectors.EVENT_WRITE)
            for pipe in self._written:
                selector.register(pipe, selectors.EVENT_READ)
            while (answer := self._take_answer()) is None:
                if self._output not in selector.get_map():
                    raise GoneError(self._why_gone())
                if (left := deadline - time.monotonic()) <= 0:
                    raise LateError(f"gave no answer in {seconds:g} s")
                for key, _ in selector.select(min(left, 60)):
                    if not (self._send() if key.fd == self._input else self._receive(key.fd)):
                        selector.unregister(key.fd)
        self._receive(self._remarks)
        if unasked or self._unread.strip():
            self._unread = b""
            raise BadAnswerError("wrote more than one line for a message; remarks belong on standard error")
        return answer

    def dismiss(self, gently: bool) -> None:
        """Close its input. Gently, it has a second to finish before it is killed."""
        if self._keeper.stdin and not self._keeper.stdin.closed:
            self._keeper.stdin.close()
            with suppress(OSError):
                os.write(self._lifeline, _GRACE if gently else _AT_ONCE)

    def end(self) -> None:
        """Returns when the program and all that it started are gone."""
        if self._finish.alive:
            self.dismiss(gently=False)
            self._keeper.wait()
            with suppress(GoneError):
                self._receive(self._remarks)
            self._finish()

    def _take_answer(self) -> bytes | None:
        while b"\n" in self._unread:
            line, self._unread = self._unread.split(b"\n", 1)
            self._unread = self._unread.lstrip()
            self.owed -= bool(line.strip())
            if not self.owed:
                return line
        return None

    def _send(self) -> bool:
        """False if there is no more to do."""
        try:
            self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = b""
        return bool(self._unsent)

    def _receive(self, pipe: int) -> bool:
        """False at the end of the stream."""
        try:
            data = os.read(pipe, _CHUNK)
        except BlockingIOError:
            return True
        self._written[pipe] += len(data)
        if pipe == self._output:
            self._unread += data
            limit, what = MAX_ANSWER_BYTES, "for an answer"
        else:
            self._last_remarks = (self._last_remarks + data[-1000:])[-1000:]
            self._on_remark(data)
            limit, what = MAX_REMARK_BYTES, "on standard error in a move"
        if self._written[pipe] > limit + len(b"\r\n"):
            raise GoneError(f"wrote more than the limit of {limit:,} bytes {what}")
        return bool(data)

    def _why_gone(self) -> str:
        self.dismiss(gently=True)
        self.end()
        last = self._last_remarks.decode(errors="replace").strip().rpartition("\n")[2]
        return f"ended with status {self._keeper.returncode}" + (f", saying {last[:200]!r}" if last else "")


def _finish(keeper: subprocess.Popen[bytes], lifeline: int, owner: int) -> None:
    """A fork's copy of a Process leaves the program to its owner."""
    if os.getpid() == owner:
        with suppress(OSError):
            os.write(lifeline, _AT_ONCE)
        keeper.wait()
    os.close(lifeline)
    for pipe in filter(None, (keeper.stdin, keeper.stdout, keeper.stderr)):
        pipe.close()
