"""Flat NumPy records, declared as classes so that kernels are type-checked like any other code."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, Protocol, TypeVar, get_type_hints, overload

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

Bool = Annotated[bool, np.bool_]
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Int64 = Annotated[int, np.int64]
Bits8 = Annotated[int, np.uint8]
Float = Annotated[float, np.float64]

Row = TypeVar("Row")


class Table(Protocol[Row]):
    """An array of records, as a kernel sees it."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Row]: ...
    def __setitem__(self, index: int, row: Row, /) -> None: ...
    @overload
    def __getitem__(self, index: int, /) -> Row: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Table[Row]": ...


@cache
def dtype_of(record: type) -> np.dtype[Any]:
    """The dtype of a record class. An array field is written `Annotated[Array, np.int8, (5, 4)]`.

    A float among the notes is not part of the dtype; observations give a feature's scale that way.
    """
    hints = get_type_hints(record, include_extras=True)
    fields = (
        (name, *(note for note in hint.__metadata__ if not isinstance(note, float)))
        for name, hint in hints.items()
    )
    return np.dtype(list(fields), align=True)


def zeros(record: type, *shape: int) -> Array:
    return np.zeros(shape, dtype_of(record))
