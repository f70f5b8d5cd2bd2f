"""From a message, as it was typed and pasted, to lines of words."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..engine.inputs import InputError, blame

MAX_TEXT_BYTES = 1_000_000

_TAGS = "quote|code|b|i|u|color|colour|size|font|spoiler|list|li|pre|center|left|indent|noparse|\\*"
_PARTS = re.compile(
    rf"""(?P<quoted>"(?:[^"]|"")+"|(?<!\w)'[^']+'(?!\w))
    |(?P<struck>~~|\[/?(?:s|strike|del)\])
    |(?P<comment>\#(?![0-9])|//)
    |\[/?(?:{_TAGS})(?:[= ][^\]]{{0,300}})?\]|```(?:\w+$)?
    |(?P<end>;)
    |(?P<word>(?:(?<=\s)-)?[0-9]+(?:\.[0-9]+|(?:,[0-9]{{3}})+)?(?![^\W_])|[^\W_]+(?:'[^\W_]+)*|[/%]
        |[<>=!]*[<>=](?=\s*[0-9]))
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Quotation bars; then the # that makes a heading in Markdown, a bullet, or a list's number.
_MARGIN = re.compile(
    r"^[\s>]*(?:#+ (?=(?:orders for .*)?(?:turn|month|round) [0-9]+\W*$)|[-*\u2022]|[0-9]+[.)]\s)?",
    re.IGNORECASE,
)
_STRAIGHT = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2018\u2019\u201a", "'")
    | dict.fromkeys("\u2212\u2013", "-")
)


class Word(NamedTuple):
    text: str
    kind: str  # word, quoted or struck


class Line(NamedTuple):
    number: int
    text: str
    words: tuple[Word, ...]


def read_text(path: Path) -> str:
    with blame(path):
        try:
            with path.open("rb") as file:
                return decode(file.read(MAX_TEXT_BYTES + 1))
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}") from None


def decode(data: bytes) -> str:
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"is larger than the limit of {MAX_TEXT_BYTES:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start + 1} is not UTF-8; save the file as UTF-8") from None


def plain(text: str) -> str:
    """One line, with straight quotes, single spaces and nothing unseen."""
    spaced = " ".join(unicodedata.normalize("NFKC", text).translate(_STRAIGHT).split())
    return spaced if spaced.isprintable() else " ".join("".join(filter(str.isprintable, spaced)).split())


def lines_of(message: str) -> Iterator[Line]:
    """A semicolon ends a line too. Comments, forum tags and other punctuation are left out."""
    for number, text in enumerate(map(plain, message.splitlines()), 1):
        words: list[Word] = []
        for part in _PARTS.finditer(_MARGIN.sub("", text).lstrip()):
            if part["comment"]:
                break
            if part["end"] and words:
                yield Line(number, text, tuple(words))
                words = []
            elif part["quoted"]:
                words.append(Word(part[0][1:-1].replace('""', '"'), "quoted"))
            elif part["word"] or part["struck"]:
                words.append(Word(part[0], part.lastgroup or ""))
        if words:
            yield Line(number, text, tuple(words))


def quoted(name: str) -> str:
    return '"' + plain(name).replace('"', '""') + '"'


def whole_number(text: str) -> int:
    """`1,200` and `12.0` are whole numbers; `1.200` may be either, and is refused."""
    found = re.fullmatch(r"\+?([0-9]{1,3}(?:[, ][0-9]{3}){1,3}|[0-9]{1,12})(?:[.,]00?)?", text.strip())
    if not found:
        raise InputError(f"{text[:40]!r} is not a whole number from 0 up, in digits")
    return int(re.sub("[, ]", "", found[1]))
