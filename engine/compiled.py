"""Where compiled kernels are kept between runs."""

import hashlib
import os
import re
import sys
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

import numba
from numba.core import config

_RELATIVE_IMPORT = re.compile(r"^from (\.+[\w.]*) import", re.MULTILINE)
_settings: Any = config


def checks_bounds() -> bool:
    return bool(_settings.BOUNDSCHECK)


def cache_folder(mode: str, *modules: str) -> Path:
    """Numba does not notice an edit to a callee, so the folder is named by every file that is imported."""
    digest, found, waiting = hashlib.sha256(mode.encode()), set[str](), list(modules)
    while waiting:
        found.add(name := waiting.pop())
        package = name.rpartition(".")[0]
        imported = {resolve_name(target, package) for target in _RELATIVE_IMPORT.findall(_source(name))}
        waiting += imported - found
    for name in sorted(found):
        digest.update(_source(name).encode())
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "starseat"
    return Path(_settings.CACHE_DIR or home) / digest.hexdigest()[:20]


def keep_compiled(dispatcher: Any, *modules: str) -> None:
    """Give one of Numba's functions a cache."""
    folder = cache_folder(f"{numba.__version__} {checks_bounds()}", *modules)
    usual, _settings.CACHE_DIR = _settings.CACHE_DIR, str(folder)
    try:
        dispatcher.enable_caching()
    finally:
        _settings.CACHE_DIR = usual


@cache
def explain_the_wait() -> None:
    print("Compiling the game. This takes up to a minute, once.", file=sys.stderr, flush=True)


@cache
def _source(module: str) -> str:
    """A module's text. Packages hold no kernels, and would only tie each kernel to every file."""
    spec = find_spec(module)
    if spec is None or spec.origin is None or spec.submodule_search_locations is not None:
        return ""
    return Path(spec.origin).read_text("utf-8")
