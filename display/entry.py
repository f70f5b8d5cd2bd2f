"""One line of a turn's account."""

from typing import NamedTuple


class Entry(NamedTuple):
    topic: str
    seat: int | None  # who acted
    text: str
    table: list[list[str]]  # the details, such as a fight's rounds, under a row of headings; or empty
