"""Writes the files that users keep."""

import os
from contextlib import suppress
from pathlib import Path

from .inputs import InputError


def write_atomically(path: Path, data: bytes) -> None:
    """Whatever happens, the file is the old one or the whole new one."""
    partial = path.parent / f".{path.name}.{os.getpid()}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            partial.unlink()
