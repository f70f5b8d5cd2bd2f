"""Where a batch keeps its arrays and runs its kernels."""

import re
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from .inputs import InputError
from .kernel import Launcher, map_arrays

Arrays = TypeVar("Arrays")


@dataclass(frozen=True)
class Device:
    """The CPU, whose arrays are NumPy's. Another device's can be indexed and assigned to in the same ways."""

    name: str = "cpu"
    threads: int = 1
    memory: str = "cpu"  # torch's name for where the arrays are

    @property
    def is_cpu(self) -> bool:
        return self.name == "cpu"

    def run(self, entry: Launcher, indices: Any, *arguments: Any) -> None:
        """Every run of an entry must give it arguments of the same types."""
        entry.call_as_before(np.ascontiguousarray(indices, np.int64), arguments, self.threads)

    def empty(self, shape: tuple[int, ...], dtype: Any) -> Any:
        return np.empty(shape, dtype)

    def zeros(self, shape: tuple[int, ...], dtype: Any) -> Any:
        return np.zeros(shape, dtype)

    def put(self, array: Any, dtype: Any = None) -> Any:
        """A contiguous array of this device. It is a copy only if it has to be."""
        return np.asarray(array, dtype, order="C")

    def copy(self, array: Any, dtype: Any = None) -> Any:
        return np.array(array, dtype, order="C")

    def get(self, array: Any) -> Any:
        """As a NumPy array."""
        return np.asarray(array)

    def nonzero(self, flags: Any) -> Any:
        """Flat indices."""
        return flags.ravel().nonzero()[0]

    def byte_rows(self, array: Any) -> Any:
        """A view with one row of bytes for each game: NumPy would copy records field by field."""
        return array.reshape(len(array), -1).view(np.uint8)

    def as_choices(self, actions: Any) -> Any:
        """As int16, clipped so that no number wraps around into a legal choice. None if not integers."""
        actions = np.asarray(actions)
        if actions.dtype != np.int16:
            if actions.dtype.kind not in "iu":
                return None
            actions = actions.astype(np.int64).clip(-1, np.iinfo(np.int16).max).astype(np.int16)
        return actions if actions.flags.carray else actions.copy()

    def put_all(self, arrays: Arrays) -> Arrays:
        """Nested tuples of arrays. Scratch stays as it is, being only a pattern."""
        return map_arrays(lambda array: self.put(array) if isinstance(array, np.ndarray) else array, arrays)

    def blank(self, arrays: Arrays) -> Arrays:
        """`put_all` for arrays that hold only zeros, which need not travel."""
        return map_arrays(
            lambda array: self.zeros(array.shape, array.dtype) if isinstance(array, np.ndarray) else array,
            arrays,
        )


CPU = Device()


def device_named(name: Any, threads: int = 1) -> Device:
    name = str(name).strip().lower()
    if name == "cpu":
        return Device(name, threads)
    if not re.fullmatch(r"cuda(:\d{1,3})?", name):
        raise InputError(f"device: must be 'cpu', 'cuda' or 'cuda:N' (got {name[:40]!r})")
    from .cuda import open_gpu  # torch takes seconds to import

    return open_gpu(name)
