"""Compiles plain functions with Numba, and launches them over the games of a batch.

A rule is a `@kernel`. What Python calls is an `@entry`: a kernel for one game, whose first argument is
that game's index. Only `Launcher` and its twin in cuda.py loop over games, so only they know of threads.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

from .compiled import checks_bounds, explain_the_wait, keep_compiled
from .loops import HintingCompiler, wide_functions
from .records import Array
from .spans import as_spans

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime a kernel cannot allocate, and passing an array costs no reference count.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_HINTED: dict[str, Any] = OPTIONS | {"pipeline_class": HintingCompiler}
_LEAST_SHARE = 16  # indices: for fewer, waking a thread costs more than it saves


def kernel(function: Function) -> Function:
    """A function that kernels may call."""
    return register_jitable(**_HINTED)(function)


def small_kernel(function: Function) -> Function:
    """A kernel that costs less than a call does, or has a single caller."""
    return register_jitable(**_HINTED, forceinline=True)(function)


def wide_kernel(function: Function) -> Function:
    """A small kernel whose loops run along arrays of numbers, and are compiled to vector instructions."""
    wide_functions.add(function)
    return small_kernel(function)


@small_kernel
def shared_row(table: Array, index: int) -> int:
    """A table may have a row for each game, or fewer that the games take in turn."""
    return 0 if len(table) == 1 else index % len(table)


class Scratch(NamedTuple):
    """Arrays that a kernel needs only while it runs. Each thread has its own, for all of its games."""

    arrays: tuple[Array, ...]


class Launcher:
    """Runs a kernel once for each index. The kernel may write only to Scratch and to that index's own."""

    def __init__(self, function: Callable[..., None]) -> None:
        self.kernel = small_kernel(function)
        self._compiled: Any = None

    def __call__(self, indices: Array, *arguments: Any, threads: int = 1) -> None:
        _share_out(self._loop, indices, arguments, threads)

    def call_as_before(self, indices: Array, arguments: tuple[Any, ...], threads: int) -> None:
        """For a caller whose arguments always have the same types, which Numba is slow to tell."""
        if self._compiled is None or checks_bounds():
            self._loop(indices[:0], arguments)
            (self._compiled,) = (overload.entry_point for overload in self._loop.overloads.values())
        _share_out(self._compiled, indices, arguments, threads)

    def door(self, template: Callable[..., None], **names: Any) -> Any:
        """A copy of a function in which `_launched` is this kernel.

        Not a closure: Numba would key its cache by a pickle of the function, which differs between runs.
        """
        copy = FunctionType(template.__code__, {"_launched": self.kernel, "__name__": __name__, **names})
        copy.__qualname__ = f"{self.kernel.__module__}.{self.kernel.__name__}"
        return copy

    @cached_property
    def _loop(self) -> Any:
        loop: Any = numba.njit(nogil=True, **_HINTED)(self.door(_each_index, as_spans=as_spans))
        keep_compiled(loop, self.kernel.__module__)
        return loop


entry = Launcher
_launched: Any = None


def _each_index(indices: Array, arguments: tuple[Any, ...]) -> None:
    spans = as_spans(arguments)
    for index in indices:
        _launched(index, *spans)


def map_arrays(change: Callable[[Any], Any], tree: Any) -> Any:
    """Nested tuples with each array changed. A Scratch counts as one array."""
    if isinstance(tree, Scratch) or getattr(tree, "shape", ()):
        return change(tree)
    if not isinstance(tree, tuple):
        return tree
    items = [map_arrays(change, item) for item in tree]
    return getattr(tree, "_make", tuple)(items)


def _share_out(loop: Any, indices: Array, arguments: tuple[Any, ...], threads: int) -> None:
    if threads == 1 or len(indices) < 2 * _LEAST_SHARE:
        loop(indices, arguments)
        return
    own, *parts = np.array_split(indices, min(threads, len(indices) // _LEAST_SHARE))
    pool = _pool(threads - 1, os.getpid())
    others = [pool.submit(loop, part, map_arrays(_own_scratch, arguments)) for part in parts]
    loop(own, arguments)
    for other in others:
        other.result()


def _own_scratch(array: Any) -> Any:
    return Scratch(tuple(map(np.copy, array.arrays))) if isinstance(array, Scratch) else array


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """One pool for each process, as threads do not survive a fork."""
    return ThreadPoolExecutor(threads)


class _CompileNotice(event.Listener):
    def on_start(self, event: Any) -> None:
        if event.data["dispatcher"].py_func.__module__ == __name__:
            explain_the_wait()

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
