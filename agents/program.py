"""A program in a seat. It is sent its seat's messages and nothing else, and may fail in any way."""

import hashlib
import json
import math
import os
import re
import sys
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..engine.inputs import InputError, Json
from ..engine.records import Array
from ..envs.batch import Batch
from . import host
from .agent import Agent, Fault, Orders
from .process import BadAnswerError, GoneError, LateError, Process

START_SECONDS, MOVE_SECONDS = 10.0, 5.0
PATIENCE = 3  # faults in a row lose a seat; so many seats left waiting lose them all
MAX_RUNNING = 128  # seats of one agent at once, as each is a process
REMARK_BYTES_SHOWN = 64_000
_CAUSE_LENGTH = 400
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # with which a program could drive the terminal


@dataclass(eq=False)
class _Sitting:
    """One seat of one game."""

    batch: "weakref.ref[Batch]"
    game: int
    seat: int
    epoch: int
    process: Process | None = None
    faults_in_a_row: int = 0
    given_up: bool = False

    def is_finished(self) -> bool:
        batch = self.batch()
        return not batch or batch.epochs[self.game] != self.epoch or batch.ranks()[self.game, self.seat] > 0


class _Echo:
    """Shows the start of what programs write on standard error."""

    def __init__(self, name: str) -> None:
        self._name, self._room = name, REMARK_BYTES_SHOWN

    def __call__(self, data: bytes) -> None:
        if self._room > 0:
            sys.stderr.write(_CONTROLS.sub("", data[: self._room].decode(errors="replace")))
            self._room -= len(data)
            if self._room <= 0:
                print(f"\n{self._name}: the rest of its standard error is not shown", file=sys.stderr)


class Program(Agent):
    """Seats are asked one after another, so that no program's time is spent waiting for a core."""

    games_at_once = 8

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        seed: int = 0,
        start_seconds: float = START_SECONDS,
        move_seconds: float = MOVE_SECONDS,
    ) -> None:
        super().__init__(name, seed)
        if os.name != "posix":
            raise InputError("programs need Linux, macOS or WSL")
        if not (0 <= start_seconds < math.inf and 0 < move_seconds < math.inf):
            raise InputError(
                f"a program needs a finite time, above 0 for a move "
                f"(got {start_seconds:g} s to start and {move_seconds:g} s a move)"
            )
        self.command, self.start_seconds, self.move_seconds = list(command), start_seconds, move_seconds
        self._echo, self._retired = _Echo(name), False
        vars(self).update(self._nothing_running())

    def _nothing_running(self) -> dict[str, Any]:
        self._sittings: dict[tuple[int, int, int], _Sitting]  # by the batch's id, the game and the seat
        self._stalled: set[_Sitting]  # those that were late, and have not answered since
        return {"_sittings": {}, "_stalled": set(), "_owner": os.getpid()}

    def _disown_after_fork(self) -> None:
        if vars(self)["_owner"] != os.getpid():
            vars(self).update(self._nothing_running())

    def __getstate__(self) -> dict[str, Any]:
        """A copy starts programs of its own."""
        return vars(self) | self._nothing_running()

    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        self._release_finished()
        seats = list(zip((rows // batch.actors).tolist(), batch.seen.seat.flat[rows].tolist(), strict=True))
        if len({(id(batch), *pair) for pair in seats}.union(self._sittings)) > MAX_RUNNING:
            raise InputError(
                f"{self.name} would pass the limit of {MAX_RUNNING} seats at once for a program; "
                f"give it a batch of {self.games_at_once} games or so"
            )
        batch.by_row(actions)[rows] = 0
        for game, seat in seats:
            sitting = self._sitting(batch, game, seat)
            orders[game, seat] = {} if sitting.given_up else self._answer(batch, sitting)

    def recall(self, batch: Batch, game: int, seat: int, messages: Iterable[Json]) -> None:
        self._release_finished()
        sitting = self._sitting(batch, game, seat)
        for message in messages:
            if not sitting.given_up:
                self._answer(batch, sitting, message)

    def close(self) -> None:
        self._disown_after_fork()
        self._release(list(self._sittings))
        self._stalled.clear()

    def _sitting(self, batch: Batch, game: int, seat: int) -> _Sitting:
        new = _Sitting(weakref.ref(batch), game, seat, int(batch.epochs[game]))
        return self._sittings.setdefault((id(batch), game, seat), new)

    def _answer(self, batch: Batch, sitting: _Sitting, past: Json | None = None) -> Json:
        """Checked orders, or else the default ones. The answer to a `past` message has only to come."""
        try:
            line = self._ask(batch, sitting, past or batch.message(sitting.game, sitting.seat))
            self._stalled.discard(sitting)
            given = {} if past else self._orders_in(line, batch, sitting.seat)
        except BadAnswerError as error:
            self._record(batch, sitting, error)
            return {}
        sitting.faults_in_a_row = 0
        return given

    def _ask(self, batch: Batch, sitting: _Sitting, message: Json) -> bytes:
        if self._retired:
            raise GoneError(f"is not waited for, having stalled in {PATIENCE} seats")
        if sitting.process is None:
            try:
                sitting.process = self._start(batch, sitting)
            except OSError as error:
                raise GoneError(f"could not be started: {error.strerror}") from None
        seconds = self.move_seconds + self.start_seconds * sitting.process.fresh
        return sitting.process.ask(json.dumps(message).encode(), seconds)

    def _orders_in(self, line: bytes, batch: Batch, seat: int) -> Json:
        try:
            given = json.loads(line.decode("utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise BadAnswerError(f"answered {repr(line[:60])[1:]}, which is not JSON: {error}") from None
        if not isinstance(given, dict):
            raise BadAnswerError(self._describe_non_object(given))
        try:
            batch.check_orders(seat, given)
        except InputError as error:
            raise BadAnswerError(f"gave unusable orders: {'; '.join(str(error).splitlines())}") from None
        return given

    def _describe_non_object(self, given: Any) -> str:
        return f"answered {json.dumps(given)[:60]}, but orders are an object, in braces"

    def _record(self, batch: Batch, sitting: _Sitting, error: BadAnswerError) -> None:
        cause = str(error)[:_CAUSE_LENGTH].encode(errors="replace").decode()
        sitting.faults_in_a_row += 1
        if isinstance(error, LateError):
            self._stalled.add(sitting)
            self._retired = len(self._stalled) >= PATIENCE
        if isinstance(error, GoneError) or sitting.faults_in_a_row >= PATIENCE or self._retired:
            cause += "; default orders for the rest of the game"
            if sitting.process:
                sitting.process.end()
            sitting.process, sitting.given_up = None, True
        game = sitting.game
        self.faults.append(
            Fault(game, int(batch.numbers[game]), sitting.seat, int(batch.turns()[game]), cause)
        )

    def _start(self, batch: Batch, sitting: _Sitting) -> Process:
        return Process(self.command, self._echo)

    def _release_finished(self) -> None:
        self._disown_after_fork()
        self._release([key for key, sitting in self._sittings.items() if sitting.is_finished()])

    def _release(self, keys: list[tuple[int, int, int]]) -> None:
        leaving = [self._sittings.pop(key) for key in keys]
        if any(sitting.process and sitting not in self._stalled for sitting in leaving):
            self._stalled &= set(self._sittings.values())  # it can finish a game, so the past is forgiven
        self._let_go([sitting.process for sitting in leaving if sitting.process])

    def _let_go(self, processes: list[Process]) -> None:
        for process in processes:
            process.dismiss(gently=not process.owed)
        for process in processes:
            process.end()


class PythonBot(Program):
    """A class with a method `orders(message)`. Each seat of each game gets a new instance.

    It runs in another process, where it can be stopped and can see no game. Processes go on to later games,
    so a bot's imports are paid for once.
    """

    def __init__(self, name: str, module: str, class_name: str, seed: int = 0, **limits: float) -> None:
        folders = [str(Path(folder).resolve()) for folder in ("", *sys.path)]
        if host.IMPORTING in os.environ:  # or each would start another, without end
            raise InputError('a bot\'s module may seat bots only under `if __name__ == "__main__":`')
        super().__init__(
            name, [sys.executable, "-P", host.__file__, module, class_name, *folders], seed, **limits
        )
        self._check_name()

    def _nothing_running(self) -> dict[str, Any]:
        self._spare: list[Process]
        return super()._nothing_running() | {"_spare": []}

    def close(self) -> None:
        super().close()
        spare, self._spare = self._spare, []
        super()._let_go(spare)

    def _check_name(self) -> None:
        """A misspelt name is the user's error. A bot that fails to load is left to fail in its games."""
        process = Process(self.command, lambda remarks: None)
        try:
            answer = json.loads(process.ask(b"null", self.start_seconds))
        except (BadAnswerError, ValueError):
            return
        finally:
            process.end()
        if answer:
            raise InputError(answer)

    def _describe_non_object(self, given: Any) -> str:
        return (
            given
            if isinstance(given, str) and given.startswith("raised ")
            else super()._describe_non_object(given)
        )

    def _start(self, batch: Batch, sitting: _Sitting) -> Process:
        process = self._spare.pop() if self._spare else super()._start(batch, sitting)
        luck = batch.luck(self.seed)[sitting.game, sitting.seat if batch.simultaneous else 0]
        # Hashed, as one seat's luck would give away the others'.
        process.tell(b"%d" % int.from_bytes(hashlib.sha256(luck.tobytes()).digest()[:4]))
        process.fresh = True  # its constructor is yet to run
        return process

    def _let_go(self, processes: list[Process]) -> None:
        self._spare += [process for process in processes if not process.owed]
        super()._let_go([process for process in processes if process.owed])
