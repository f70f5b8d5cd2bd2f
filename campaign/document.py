"""A report before it has a format. All of its strings are plain text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple


@dataclass
class Heading:
    text: str


@dataclass
class Paragraph:
    text: str


@dataclass
class Bullets:
    lines: Sequence[str]


@dataclass
class Code:
    """Lines to be copied as they are."""

    lines: Sequence[str]


@dataclass
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


Block = Heading | Paragraph | Bullets | Code | Table


class Document(NamedTuple):
    title: str
    blocks: Sequence[Block]


def listed(title: str, lines: Sequence[str]) -> list[Block]:
    return [Heading(title), Bullets(lines)] if lines else []


def tabled(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[object]], grouped: int = 0
) -> list[Block]:
    """In the first `grouped` columns a cell is left blank where it is as above."""
    shown: list[Sequence[object]] = []
    above: Sequence[object] = ()
    for row in rows:
        same = sum(row[: end + 1] == above[: end + 1] for end in range(grouped))
        shown.append([*[""] * same, *row[same:]])
        above = row
    return [Heading(title), Table(headings, shown)] if shown else []
