"""Compiles an entry as a CUDA kernel, keeps it on disk, and launches it through the driver.

A kernel's arguments travel as plain words, as numba-cuda would spend longer on converting fifty arrays than
the GPU does on a step. numba-cuda itself is imported only to compile.
"""

# Numba's extension interface has no type annotations, and the CUDA packages are optional.
# pyright: reportAttributeAccessIssue=false, reportMissingImports=false
# pyright: reportPrivateImportUsage=false, reportIndexIssue=false, reportGeneralTypeIssues=false

import hashlib
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import numba
import numpy as np
import torch
from numba.core import cgutils, types
from numba.extending import intrinsic

from .compiled import cache_folder, explain_the_wait, keep_compiled
from .kernel import OPTIONS, Launcher, Scratch
from .outputs import write_atomically
from .spans import Span, advance, make_span

Launch = Callable[[int, list[int]], None]  # (threads, words)

_BLOCK = 64  # threads: small, so that even a few thousand games reach every multiprocessor
_MOST_REGISTERS = 128  # for each thread
_launched: Any = None
_unpack: Any = None
_run_thread: Any = None
cuda: Any = None


def _one_thread(words: tuple[int, ...], thread: int) -> None:
    indices, arguments = _unpack(words, thread)
    if thread < len(indices):
        _launched(indices[thread], *arguments)


def _every_thread(words: tuple[int, ...]) -> None:
    _run_thread(words, cuda.grid(1))


def load_kernel(entry: Launcher, kind: Any, length: int, memory: str) -> Launch:
    """`kind` is the type of the indices and arguments, which pack into `length` words."""
    if memory == "cpu":
        return _simulated(entry, kind, length)
    from cuda.bindings import driver

    with torch.cuda.device(memory):
        image = cubin_of(entry, kind, length, torch.cuda.get_device_capability())
        module = _checked(driver.cuModuleLoadData(image))
        (function,) = _checked(driver.cuModuleEnumerateFunctions(1, module))
        context = _checked(driver.cuCtxGetCurrent())

    def launch(threads: int, words: list[int]) -> None:
        values = np.array(words, np.int64)
        addresses = values.ctypes.data + values.itemsize * np.arange(length)
        with torch.cuda.device(memory):
            _checked(driver.cuCtxSetCurrent(context))  # torch may not have used it on this thread yet
            shape, stream = (-(-threads // _BLOCK), 1, 1, _BLOCK, 1, 1), torch.cuda.current_stream()
            _checked(driver.cuLaunchKernel(function, *shape, 0, stream.cuda_stream, addresses.ctypes.data, 0))

    return launch


def cubin_of(entry: Launcher, kind: Any, length: int, capability: tuple[int, int]) -> bytes:
    architecture, module = "sm_{}{}".format(*capability), entry.kernel.__module__
    name = hashlib.sha256(f"{module} {entry.kernel.__name__} {kind}".encode()).hexdigest()[:20]
    path = cache_folder(architecture, module, __name__) / f"{name}.cubin"
    if not path.exists():
        from numba import cuda

        explain_the_wait()
        thread = cuda.jit(device=True)(entry.door(_one_thread, _unpack=_unpacker(kind)))
        grid = entry.door(_every_thread, _run_thread=thread, cuda=cuda)
        signature = (types.UniTuple(types.int64, length),)
        code, _ = cuda.compile(grid, signature, device=False, abi="numba", cc=capability, output="ltoir")
        write_atomically(path, _link(code, architecture))
    return path.read_bytes()


def _link(code: bytes, architecture: str) -> bytes:
    from cuda.bindings import nvjitlink

    # A fused multiply-add rounds once where the CPU rounds twice, and a script would then choose otherwise.
    options = [f"-arch={architecture}", "-lto", "-fma=0", f"-maxrregcount={_MOST_REGISTERS}"]
    linker = nvjitlink.create(len(options), options)
    nvjitlink.add_data(linker, nvjitlink.InputType.LTOIR, code, len(code), "kernel")
    nvjitlink.complete(linker)
    image = bytearray(nvjitlink.get_linked_cubin_size(linker))
    nvjitlink.get_linked_cubin(linker, image)
    nvjitlink.destroy(linker)
    return bytes(image)


def _simulated(entry: Launcher, kind: Any, length: int) -> Launch:
    """Numba's simulator runs the grid in Python. Each thread runs the kernel, compiled for the CPU."""
    from numba import cuda

    thread = numba.njit(**OPTIONS)(entry.door(_one_thread, _unpack=_unpacker(kind)))
    keep_compiled(thread, entry.kernel.__module__, __name__)
    thread.compile((types.UniTuple(types.int64, length), types.int64))
    grid = cuda.jit(entry.door(_every_thread, _run_thread=thread, cuda=cuda))
    return lambda threads, words: grid[-(-threads // _BLOCK), _BLOCK](tuple(words))


def _checked(result: tuple[Any, ...]) -> Any:
    if result[0]:
        raise RuntimeError(f"the CUDA driver reports {result[0].name}")
    return result[-1]


def _unpacker(kind: Any) -> Any:
    """An intrinsic from (words, thread) to a value of this type."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def rebuild(part: Any, words: Iterator[Any], is_scratch: bool) -> Any:
            if isinstance(part, Span):
                data = builder.inttoptr(next(words), cgutils.voidptr_t)
                shape = [next(words) for _ in range(part.ndim)]
                if is_scratch:
                    data = advance(builder, data, reduce(builder.mul, shape, args[1]), [], part.dtype)
                return make_span(builder, data, shape)
            if isinstance(part, types.BaseTuple):
                is_scratch |= getattr(part, "instance_class", None) is Scratch
                return context.make_tuple(builder, part, [rebuild(item, words, is_scratch) for item in part])
            return context.cast(builder, next(words), types.int64, part)

        return rebuild(kind, iter(cgutils.unpack_tuple(builder, args[0])), False)

    return intrinsic(lambda typing, words, thread: (kind(words, types.int64), generate))
