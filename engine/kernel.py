"""Compiles plain functions with Numba, and launches them over the games of a batch.

A rule is a `@kernel`. What Python calls is an `@entry`: a kernel for one game, whose first argument is
that game's index. Only `Launcher` loops over games, so only it knows of threads or devices.
"""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

import numba
import numpy as np
from numba.core import config, event
from numba.extending import register_jitable

from .records import Array
from .spans import as_spans

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime a kernel cannot allocate, and passing an array costs no reference count.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_RELATIVE_IMPORT = re.compile(r"^from (\.+[\w.]*) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """A function that kernels may call."""
    return register_jitable(**_OPTIONS)(function)


def small_kernel(function: Function) -> Function:
    """A kernel that costs less than a call does, or has a single caller."""
    return register_jitable(**_OPTIONS, forceinline=True)(function)


class Scratch(NamedTuple):
    """Arrays that a kernel needs only while it runs. Games take turns with them, so they stay cached."""

    arrays: tuple[Array, ...]

    def for_thread(self) -> "Scratch":
        return Scratch(tuple(array.copy() for array in self.arrays))


class Launcher:
    """Runs a kernel once for each index. The kernel may write only to what is that index's own.

    The exception is an argument with a `for_thread` method, such as Scratch: each thread gets its own.
    """

    def __init__(self, function: Callable[..., None]) -> None:
        self._function = function

    def __call__(self, indices: Array, *arguments: Any, threads: int = 1) -> None:
        loop = self._loop
        if threads == 1 or len(indices) < 2 * threads:
            loop(indices, arguments)
        else:
            parts = np.array_split(indices, threads)
            list(_pool(threads, os.getpid()).map(lambda part: loop(part, _own(arguments)), parts))

    @cached_property
    def _loop(self) -> Any:
        function = kernel(self._function)
        # Not a closure: Numba would key its cache by a pickle of the function, which differs between runs.
        loop = FunctionType(
            _each_index.__code__, {"_launched": function, "as_spans": as_spans, "__name__": __name__}
        )
        loop.__qualname__ = f"{function.__module__}.{function.__name__}"
        dispatcher: Any = numba.njit(nogil=True, **_OPTIONS)(loop)
        _cache_in(_cache_folder(function.__module__), dispatcher)
        return dispatcher


def _own(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(item.for_thread() if hasattr(item, "for_thread") else item for item in arguments)


entry = Launcher
_launched: Any = None  # each copy of `_each_index` has its own


def _each_index(indices: Array, arguments: tuple[Any, ...]) -> None:
    spans = as_spans(arguments)
    for index in indices:
        _launched(index, *spans)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """One pool for each process, as threads do not survive a fork."""
    return ThreadPoolExecutor(threads)


def _cache_in(folder: Path, dispatcher: Any) -> None:
    settings: Any = config
    usual, settings.CACHE_DIR = settings.CACHE_DIR, str(folder)
    try:
        dispatcher.enable_caching()
    finally:
        settings.CACHE_DIR = usual


def _cache_folder(module: str) -> Path:
    """Numba notices neither an edit to a callee nor a change of bounds checking, so the folder names both."""
    settings: Any = config
    digest = hashlib.sha256(f"{numba.__version__} {bool(settings.BOUNDSCHECK)}".encode())
    modules, waiting = set[str](), [module]
    while waiting:
        modules.add(name := waiting.pop())
        package = name.rpartition(".")[0]
        imported = {resolve_name(found, package) for found in _RELATIVE_IMPORT.findall(_source(name))}
        waiting += imported - modules
    for name in sorted(modules):
        digest.update(_source(name).encode())
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "starseat"
    return Path(settings.CACHE_DIR or home) / digest.hexdigest()[:20]


@cache
def _source(module: str) -> str:
    """A module's text. Packages hold no kernels, and would only tie each kernel to every file."""
    spec = find_spec(module)
    if spec is None or spec.origin is None or spec.submodule_search_locations is not None:
        return ""
    return Path(spec.origin).read_text("utf-8")


class _CompileNotice(event.Listener):
    """Explains the wait, once, when a launcher is not in the cache."""

    shown = False

    def on_start(self, event: Any) -> None:
        if not self.shown and event.data["dispatcher"].py_func.__module__ == __name__:
            self.shown = True
            print("Compiling the game. This takes up to a minute, once.", file=sys.stderr, flush=True)

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
