"""Joins a Ray cluster that is already running. None is ever started here."""

import os
import socket
from collections.abc import Generator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from ...engine.inputs import InputError

_CONNECT_SECONDS = 5
# Ray reads these when it is imported.
_RAY_DEFAULTS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Or Ray swaps a loopback address for the one that routes to a public DNS server. Other machines
    # still reach this process, which takes the address of the node that it runs on.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_NUM_REDIS_GET_RETRIES": "1",  # or a head that does not answer is tried for many minutes
}


@contextmanager
def connected(address: str) -> Generator[Any]:
    """Yields the `ray` module. A connection that the caller has made is used, and left open."""
    if address == "auto":
        address = os.environ.get("RAY_ADDRESS") or address
    head = None if address == "auto" else _host_and_port(address)
    ray = _import_ray()
    if ray.is_initialized():
        yield ray
        return
    if head:
        _check_listening(address, head)
    try:
        try:
            ray.init(address, logging_level="error")
        except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
            cause = " ".join(str(error.__cause__ or error).partition("Traceback")[0].split())
            raise InputError(
                f"ray: cannot join the cluster at {address}. This machine must be one of its nodes, with the "
                f"same Ray and Python. Ray says: {cause.removesuffix(' Last connection error:')}"
            ) from None
        yield ray
    finally:
        ray.shutdown()


def _host_and_port(address: str) -> tuple[str, int]:
    """Ray's `local` is refused with the rest: it would start a cluster."""
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not (port.isdecimal() and len(port) <= 5 and 0 < int(port) < 65536):
        raise InputError(f"ray: write the head's address as HOST:PORT, or auto (got {address[:200]!r})")
    return host.strip("[]"), int(port)


def _import_ray() -> Any:
    for name, value in _RAY_DEFAULTS.items():
        os.environ.setdefault(name, value)
    try:
        return import_module("ray")
    except ImportError as error:
        raise InputError(
            f"ray: cannot be imported ({error}); install Starseat's ray extra: pip install '.[ray]'"
        ) from None


def _check_listening(address: str, head: tuple[str, int]) -> None:
    """Quicker than Ray, and it tells the cause."""
    try:
        socket.create_connection(head, _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"ray: cannot reach {address}: {cause}; is `ray start --head` running?") from None
