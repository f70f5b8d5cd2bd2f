"""Starseat: AI opponents and self-play training for Isis Space and the Jae'Hadar System Conflict."""

from importlib import import_module
from types import ModuleType

_FOLDERS = ("agents", "arena", "campaign", "configs", "display", "engine", "envs", "training")


def __getattr__(name: str) -> ModuleType:
    """Import a folder on first use, so that nobody waits for torch who does not need it."""
    if name not in _FOLDERS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f".{name}", __name__)
