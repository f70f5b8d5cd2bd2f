"""The tools that the rules are compiled and launched with."""

from typing import Any

import numpy as np
import pytest

from starseat.engine.bulk import where_nonzero
from starseat.engine.kernel import Scratch, entry
from starseat.engine.records import Array


@entry
def _list_nonzeros(row: int, values: Array, length: int, found: Array) -> None:
    for count, place in enumerate(where_nonzero(values[row][:length])):
        found[row, count] = place


@entry
def _count_visits(index: int, scratch: Scratch, visits: Array) -> None:
    scratch.arrays[0][0] = index
    visits[scratch.arrays[0][0]] += 1


@pytest.mark.parametrize("dtype", [np.int8, np.int16])
@pytest.mark.parametrize("length", [0, 1, 63, 64, 65, 128, 150])
def test_where_nonzero_agrees_with_numpy(dtype: Any, length: int) -> None:
    chances = np.array([0, 0.05, 0.5, 1])[:, None]
    values = (np.random.default_rng(length).random((4, 200)) < chances).astype(dtype) * np.iinfo(dtype).min
    found = np.full(values.shape, -1)
    _list_nonzeros(np.arange(4), values, length, found)
    for row, places in zip(values, found, strict=True):
        assert places[places >= 0].tolist() == np.flatnonzero(row[:length]).tolist()


@pytest.mark.parametrize(("count", "threads"), [(31, 2), (32, 2), (33, 8), (1000, 3)])
def test_threads_run_each_index_once(count: int, threads: int) -> None:
    visits = np.zeros(count, np.int64)
    _count_visits(np.arange(count), Scratch((np.zeros(1, np.int64),)), visits, threads=threads)
    assert (visits == 1).all()
