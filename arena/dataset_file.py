"""The stored form of a dataset: a NumPy `.npz` archive of plain arrays and two of JSON text. No pickle."""

import io
import json
import math
import zipfile
import zlib
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.lib.format import read_array, write_array

from ..engine.inputs import Count, InputError, Json, OpenModel, between, blame, format_version, validate
from ..engine.outputs import write_atomically
from ..engine.records import Array

FORMAT = "starseat-dataset"
FORMAT_VERSION = 1
MAX_DATASET_BYTES = 8_000_000_000
COLUMNS: dict[str, Any] = {
    "observation": np.float32,
    "action_mask": np.int8,
    "action": np.int16,
    "has_action": np.bool_,
    "reward": np.float32,
    "done": np.bool_,
    "game": np.int64,
    "seat": np.int8,
    "turn": np.int16,
    "agent": np.int8,
    "rank": np.int8,
}
_FOREIGN = "is not a Starseat dataset"


class _Label(OpenModel):
    version: Annotated[int, between(1), format_version(FORMAT_VERSION)] = FORMAT_VERSION


class _Block(OpenModel):
    shape: list[Count]
    features: list[str]


class Header(_Label):
    format: str = FORMAT
    game: str
    scenario: str
    encoding_version: Count
    games: Count
    agents: list[str]
    faults: Count
    reward: str
    shaping: float
    heads: list[Count]
    layout: dict[str, _Block]


def write_dataset(path: Path, header: Header, columns: dict[str, Array], orders: dict[int, Json]) -> None:
    texts = {"header": header.model_dump(), "orders": orders}
    arrays = {name: np.array(json.dumps(content).encode()) for name, content in texts.items()} | columns
    # `savez_compressed` has no choice of level, and its own is several times slower.
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                write_array(file, array, allow_pickle=False)
    write_atomically(path, data.getvalue())


def read_dataset(path: Path) -> tuple[Header, dict[str, Array], dict[int, Json]]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > 1.01 * MAX_DATASET_BYTES:
                raise InputError(f"is larger than the limit of {MAX_DATASET_BYTES:,} bytes for a dataset")
            header = _read_header(archive)
            columns = {name: _member(archive, name) for name in COLUMNS}
            orders = {int(row): given for row, given in json.loads(_member(archive, "orders").item()).items()}
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}") from None
    except zipfile.BadZipFile as error:
        raise InputError(f"{_FOREIGN}, or is damaged: {error}") from None
    except (ValueError, TypeError, AttributeError, EOFError, RuntimeError, MemoryError, zlib.error) as error:
        raise InputError(f"is damaged: {error}") from None
    _check_shapes(header, columns)
    return header, columns, orders


def _read_header(archive: zipfile.ZipFile) -> Header:
    content = json.loads(_member(archive, "header").item()) if "header.npy" in archive.namelist() else None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(_FOREIGN)
    with blame("header"):
        validate(_Label, content)  # first, as a later version may hold anything else
        return validate(Header, content)


def _member(archive: zipfile.ZipFile, name: str) -> Array:
    if f"{name}.npy" not in archive.namelist():
        raise InputError(f"{name}: is missing")
    with archive.open(f"{name}.npy") as file:
        return read_array(file, allow_pickle=False)


def _check_shapes(header: Header, columns: dict[str, Array]) -> None:
    features = sum(math.prod(block.shape) for block in header.layout.values())
    widths = {"observation": [features], "action_mask": [sum(header.heads)], "action": [len(header.heads)]}
    for name, column in columns.items():
        shape, dtype = (columns["done"].size, *widths.get(name, [])), np.dtype(COLUMNS[name])
        if (column.shape, column.dtype) != (shape, dtype):
            raise InputError(f"{name}: must be {dtype} of shape {shape}, not {column.dtype} {column.shape}")
