"""A GPU as a Device. Its arrays are torch's tensors, so a network reads them where they are."""

import math
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
import torch
from numba.core import config, types
from torch import Tensor

from .cuda_launch import load_kernel
from .device import Device
from .inputs import InputError
from .kernel import Launcher, Scratch
from .spans import Span


@dataclass(frozen=True)
class Records:
    """An array of records. A field is a tensor that views it."""

    data: Tensor  # uint8, with a last axis over a record's bytes
    dtype: np.dtype[Any]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.data.shape[:-1])

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, field: str) -> Tensor:
        dtype, offset = self.dtype.fields[field][:2]  # pyright: ignore[reportOptionalSubscript, reportArgumentType]
        column = self.data[..., offset : offset + dtype.itemsize].view(_torch_dtype(dtype.base))
        return column.view(*self.shape, *dtype.shape)


@dataclass(frozen=True)
class Gpu(Device):
    """Under Numba's simulator its `memory` is the CPU's."""

    def run(self, entry: Launcher, indices: Any, *arguments: Any) -> None:
        """One thread for each index, queued behind torch's own work."""
        if len(indices):
            arguments, words, held = (self.put(indices, np.int64), arguments), list[int](), list[Any]()
            self._pack(arguments, len(indices), words, held)
            if (entry, self) not in _loaded:
                _loaded[entry, self] = load_kernel(entry, _type_of(arguments), len(words), self.memory)
            _loaded[entry, self](len(indices), words)

    def _pack(self, value: Any, threads: int, words: list[int], held: list[Any]) -> None:
        """An array is its address and its shape. Scratch is made here, and is `held` until it is queued."""
        if isinstance(value, Scratch):
            for pattern in value.arrays:
                held.append(self.zeros((threads, pattern.nbytes), np.uint8))
                words += held[-1].data_ptr(), *pattern.shape
        elif isinstance(value, tuple):
            for item in value:
                self._pack(item, threads, words, held)
        elif isinstance(value, Tensor | Records):
            data = value if isinstance(value, Tensor) else value.data
            if not data.is_contiguous() or str(data.device) != self.memory:
                raise ValueError(f"a kernel takes only contiguous arrays on {self.name}")
            words += data.data_ptr(), *value.shape
        else:
            words.append(int(value))

    def empty(self, shape: tuple[int, ...], dtype: Any) -> Any:
        dtype = np.dtype(dtype)
        if dtype.names:
            return Records(self.empty((*shape, dtype.itemsize), np.uint8), dtype)
        return torch.empty(shape, dtype=_torch_dtype(dtype), device=self.memory)

    def zeros(self, shape: tuple[int, ...], dtype: Any) -> Any:
        array = self.empty(shape, dtype)
        (array.data if isinstance(array, Records) else array).zero_()
        return array

    def put(self, array: Any, dtype: Any = None) -> Any:
        if not isinstance(array, Tensor):
            array = np.array(array, dtype, order="C")
            if array.dtype.names:
                return Records(self.put(array[..., None].view(np.uint8)), array.dtype)
        return torch.as_tensor(array, dtype=dtype and _torch_dtype(dtype), device=self.memory).contiguous()

    def copy(self, array: Any, dtype: Any = None) -> Any:
        return self.put(array, dtype).clone()

    def get(self, array: Any) -> Any:
        return array.cpu().numpy() if isinstance(array, Tensor) else np.asarray(array)

    def nonzero(self, flags: Any) -> Any:
        return flags.ravel().nonzero()[:, 0]

    def byte_rows(self, array: Any) -> Any:
        data = array.data if isinstance(array, Records) else array
        return data.view(len(data), math.prod(data.shape[1:])).view(torch.uint8)

    def as_choices(self, actions: Any) -> Any:
        if not isinstance(actions, Tensor):
            actions = super().as_choices(actions)
            return None if actions is None else self.put(actions)
        if actions.is_floating_point() or actions.dtype == torch.bool:
            return None
        if actions.dtype != torch.int16:
            actions = actions.long().clamp(-1, torch.iinfo(torch.int16).max)
        return self.put(actions, np.int16)


_loaded: dict[tuple[Launcher, Gpu], Any] = {}


def open_gpu(name: str) -> Gpu:
    if config.ENABLE_CUDASIM:  # pyright: ignore[reportAttributeAccessIssue]
        return Gpu(name, memory="cpu")
    if not torch.cuda.is_available():
        cause = "finds no CUDA GPU on this machine" if torch.version.cuda else "was built without CUDA"
        raise InputError(f"device: {name!r} cannot be used, as torch {cause}")
    number = torch.cuda.current_device() if name == "cuda" else int(name.partition(":")[2])
    if number >= torch.cuda.device_count():
        raise InputError(f"device: there is no {name!r}; this machine has {torch.cuda.device_count()} GPUs")
    if not find_spec("numba_cuda"):
        raise InputError(f"device: {name!r} needs numba-cuda: pip install 'starseat[cuda]'")
    return Gpu(name, memory=f"cuda:{number}")


def _type_of(value: Any) -> Any:
    """As a kernel sees it."""
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([_type_of(item) for item in value], type(value))
    if isinstance(value, Tensor):
        return Span(np.dtype(str(value.dtype).removeprefix("torch.")), value.ndim)
    if isinstance(value, Records | np.ndarray):
        return Span(value.dtype, len(value.shape))
    return types.boolean if isinstance(value, bool) else types.int64


@cache
def _torch_dtype(dtype: Any) -> torch.dtype:
    return getattr(torch, np.dtype(dtype).name)
