"""Reads a game master's spreadsheets: CSV or tab-separated text, with one or more tables in a file."""

import csv
import io
import re
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..engine.inputs import InputError, blame, refuse_repeats, unknown
from .lexicon import Lexicon
from .words import plain, read_text, whole_number

Value = TypeVar("Value")
_DELIMITERS = "\t,;"
_NOBODY = ("none", "nobody", "neutral", "unowned", "no owner", "-")
_IGNORED = ("note", "notes", "comment", "comments", "remarks")
_ICON = re.compile(r"\+?\|\|")  # the original tables' resource icons, as they come out when pasted


class Layout(NamedTuple):
    """One kind of table."""

    kind: str
    needed: Sequence[str]
    optional: Sequence[str] = ()
    as_above: Sequence[str] = ()  # where a blank cell repeats the one above
    icons: Sequence[str] = ()  # the columns that icons stand for, from the left


class Row(NamedTuple):
    kind: str
    place: str
    cells: dict[str, str]  # by column; the blank ones are left out

    @contextmanager
    def blamed(self) -> Generator[None]:
        with blame(self.place):
            yield

    def read(self, column: str, convert: Callable[[str], Value]) -> Value:
        with blame(column):
            if column not in self.cells:
                raise InputError("is blank")
            return convert(self.cells[column])

    def require(self, *columns: str) -> None:
        for column in columns:
            self.read(column, str)

    def number(self, column: str) -> int:
        return self.read(column, whole_number)


def owner_in(seats: Lexicon[str], cell: str) -> str | None:
    return None if cell.casefold() in _NOBODY and not seats.knows(cell) else seats.find(cell)


def read_tables(paths: Sequence[Path], layouts: Sequence[Layout], synonyms: Mapping[str, str]) -> list[Row]:
    """A row of headings begins a table. Rows with one cell filled are titles, unless they fit the table."""
    return [row for path in paths for row in _rows_of(path, layouts, synonyms)]


def _rows_of(path: Path, layouts: Sequence[Layout], synonyms: Mapping[str, str]) -> list[Row]:
    text = read_text(path)
    with blame(path):
        for delimiter in _DELIMITERS:
            if rows := list(_split(path, text, delimiter, layouts, synonyms)):
                return rows
        raise InputError(f"holds no rows under known headings; {_expected(layouts)}")


def _expected(layouts: Sequence[Layout]) -> str:
    return "; ".join(f"{layout.kind} need {', '.join(layout.needed).title()}" for layout in layouts)


def _split(
    path: Path, text: str, delimiter: str, layouts: Sequence[Layout], synonyms: Mapping[str, str]
) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    layout, columns, above = None, list[str](), dict[str, str]()
    try:
        for cells in ([plain(cell) for cell in cells] for cells in reader):
            with blame(f"line {reader.line_num}"):
                if found := _headings(cells, layouts, synonyms):
                    (layout, columns), above = found, {}
                elif layout and _is_data(cells, columns):
                    filled = _filled(cells, columns)
                    above = {key: above[key] for key in layout.as_above if key in above} | filled
                    yield Row(layout.kind, f"{path}: line {reader.line_num}", above)
                elif not layout and _has_number(cells) and sum(map(bool, cells)) > 2:
                    raise InputError(f"no row of known headings is above it; {_expected(layouts)}")
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None


def _is_data(cells: Sequence[str], columns: Sequence[str]) -> bool:
    """A spreadsheet's titles and totals are not."""
    filled = [index for index, cell in enumerate(cells) if cell]
    if not filled or filled[0] > next(index for index, name in enumerate(columns) if name):
        return bool(filled)
    label, *others = (cells[index] for index in filled)
    is_total = label.casefold().strip(":") in ("total", "totals") and not re.search(
        "[a-z]", "".join(others), re.I
    )
    return bool(others) and not is_total


def _filled(cells: Sequence[str], columns: Sequence[str]) -> dict[str, str]:
    filled = {}
    for index, cell in enumerate(cells):
        if cell and (index >= len(columns) or not columns[index]):
            raise InputError(f"{cell[:40]!r} is under no heading")
        if cell and columns[index] not in _IGNORED:
            filled[columns[index]] = cell
    return filled


def _headings(
    cells: Sequence[str], layouts: Sequence[Layout], synonyms: Mapping[str, str]
) -> tuple[Layout, list[str]] | None:
    named = [column_name(cell, synonyms) for cell in cells]
    for layout in layouts:
        icons = iter(layout.icons)
        columns = [next(icons, name) if _ICON.fullmatch(name) else name for name in named]
        if set(layout.needed) <= set(columns):
            refuse_repeats("heading", [name for name in columns if name not in ("", *_IGNORED)])
            known = [*layout.needed, *layout.optional]
            if strays := [name for name in columns if name not in ("", *known, *_IGNORED)]:
                stray = unknown(f"heading for {layout.kind}", strays[0], known)
                raise InputError(f"{stray} (a column headed Notes is ignored)")
            return layout, columns
    # Headings with a slip in them must not pass for a title, or the whole table would be left out.
    nearest = max(layouts, key=lambda layout: len({*layout.needed, *layout.optional}.intersection(named)))
    if len({*nearest.needed, *nearest.optional}.intersection(named)) > 1 and not _has_number(cells):
        lacking = ", ".join(name.title() for name in nearest.needed if name not in named)
        raise InputError(f"these look like the headings of {nearest.kind}, but they lack {lacking}")
    return None


def _has_number(cells: Sequence[str]) -> bool:
    return any(cell.isdecimal() for cell in cells)


def column_name(heading: str, synonyms: Mapping[str, str]) -> str:
    words = heading.casefold().replace("_", " ").replace("-", " ").replace("+", "+ ").strip(" :.").split()
    whole = " ".join(words).replace("+ ", "+")
    name = " ".join(synonyms.get(word, word) for word in words).replace("+ ", "+")
    return synonyms.get(whole) or synonyms.get(name, name)


def amendment(
    piece: str, values: Mapping[str, str], known: Sequence[str], synonyms: Mapping[str, str]
) -> Row:
    """An edit, as a row with only some of its cells."""
    cells = {column_name(name, synonyms): plain(value) for name, value in values.items()}
    if strays := [name for name in cells if name not in known]:
        raise InputError(f"{piece}: {unknown('value', strays[0], known)}")
    return Row("edit", piece, cells)
