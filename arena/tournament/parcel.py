"""What a worker on another machine is sent, and its checks that it would play the same games."""

import hashlib
import os
import pickle
import uuid
from contextlib import chdir
from functools import cache, lru_cache
from importlib import import_module, metadata
from pathlib import Path
from typing import NamedTuple, Self

from ...engine.inputs import InputError
from ..playing import Outcomes
from .field import Field

_PLAYING_FOLDERS = ("engine", "envs", "agents", "arena")


class Parcel(NamedTuple):
    field: bytes  # pickled, with its scenarios and weights inside: the worker reads none of their files
    folder: str  # the working folder, for programs
    scripts: dict[str, str]  # programs are not sent, only their files' digests
    token: str  # a worker that outlives a command must not keep its agents for the next

    @classmethod
    def pack(cls, field: bytes, scripts: dict[str, str]) -> Self:
        return cls(field, str(Path.cwd()), scripts, uuid.uuid4().hex)


@cache
def build() -> str:
    """Names this Starseat. The version alone would not tell two commits apart."""
    digest = hashlib.sha256()
    for name in _PLAYING_FOLDERS:
        folder = Path(import_module(f"...{name}", __package__).__path__[0])
        for path in sorted(folder.rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_text("utf-8").encode())
    try:
        version = metadata.version("starseat")
    except metadata.PackageNotFoundError:
        version = "from source"
    return f"Starseat {version} (code {digest.hexdigest()[:8]})"


def play(wanted_build: str, packed: bytes, unit: bytes) -> Outcomes | str:
    """On the worker. A string says why it refuses; nothing is unpickled unless the code is the same."""
    if _code(build()) != _code(wanted_build):
        return f"has {build()}; install {wanted_build} on every node"
    try:
        field, folder = _unpack(packed)
        with chdir(folder):
            return field.play(pickle.loads(unit))
    except InputError as error:
        return str(error)


def _code(build: str) -> str:
    """Without the version, which a copy that is only on Python's path does not know."""
    return build.rpartition("(")[2]


@lru_cache(maxsize=1)
def _unpack(packed: bytes) -> tuple[Field, str]:
    parcel: Parcel = pickle.loads(packed)
    field: Field = pickle.loads(parcel.field)
    folder = parcel.folder if Path(parcel.folder).is_dir() else os.curdir
    try:
        with chdir(folder):
            field.find_programs_here()
            scripts = field.script_digests()
        for file, digest in parcel.scripts.items():
            if scripts.get(file) != digest:
                raise InputError(f"{file} {'differs' if file in scripts else 'is missing'}")
    except InputError as error:
        raise InputError(
            f"{error}. py: and cmd: agents are not sent: put them on every node, at the same paths "
            f"(the working folder is {parcel.folder})"
        ) from None
    return field, folder
