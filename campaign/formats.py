"""A document as plain text, BBCode, Discord messages or HTML. Whatever its strings hold stays text."""

import base64
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len

from ..display import style
from ..display.templates import templates_in
from ..engine.inputs import InputError, unknown
from .document import Block, Bullets, Code, Document, Heading, Paragraph, Table

DISCORD_LIMIT = 2_000
_LONGEST_LINE = 400  # however it is escaped, it fits in one message
_BREAK = "\u200b"  # unseen, it keeps a tag, a fence or a mention from being one; orders ignore it


class Format(NamedTuple):
    suffix: str
    render: Callable[[Document, bytes | None], list[str]]  # given a PNG, if any; returns the messages


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise InputError(unknown("format", name, FORMATS))
    return FORMATS[name.lower()]


def _numeric_columns(table: Table) -> list[bool]:
    return [any(isinstance(row[column], int) for row in table.rows) for column in range(len(table.headings))]


def _fixed_lines(block: Code | Table) -> Sequence[str]:
    if isinstance(block, Code):
        return block.lines
    rows = [list(map(str, row)) for row in (block.headings, *block.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, numeric: bool) -> str:
        room = " " * (width - cell_len(cell))
        return room + cell if numeric else cell + room

    numeric = _numeric_columns(block)
    return ["  ".join(map(padded, row, widths, numeric)).rstrip() for row in rows]


def _text(document: Document, picture: bytes | None) -> list[str]:
    def lines(block: Block) -> Sequence[str]:
        match block:
            case Heading(text):
                return [text, "-" * cell_len(text)]
            case Paragraph(text):
                return [text, ""]
            case Bullets(entries):
                return [*(f"- {entry}" for entry in entries), ""]
            case _:
                return [*_fixed_lines(block), ""]

    body = [line for block in document.blocks for line in lines(block)]
    return ["\n".join([document.title, "=" * cell_len(document.title), "", *body])]


def _bbcode(document: Document, picture: bytes | None) -> list[str]:
    def inert(text: str) -> str:
        """Forums share no way to escape a bracket."""
        return re.sub(r"[\[@<]|:(?=//)", rf"\g<0>{_BREAK}", text)

    def marked(block: Block) -> str:
        match block:
            case Heading(text):
                return f"[b]{inert(text)}[/b]"
            case Paragraph(text):
                return f"{inert(text)}\n"
            case Bullets(entries):
                return "\n".join(["[list]", *(f"[*]{inert(entry)}" for entry in entries), "[/list]\n"])
            case _:
                return "\n".join(["[code]", *map(inert, _fixed_lines(block)), "[/code]\n"])

    return ["\n".join([f"[b][u]{inert(document.title)}[/u][/b]\n", *map(marked, document.blocks)])]


def _discord(document: Document, picture: bytes | None) -> list[str]:
    pieces, heading = list[str](), f"# {_escaped(document.title)}\n"
    for block in document.blocks:
        if isinstance(block, Heading):
            heading += f"### {_escaped(block.text)}\n"
            continue
        # A heading stays with what follows it.
        for piece in _discord_pieces(block, DISCORD_LIMIT - _length(heading)):
            pieces += [heading + piece] if _length(heading + piece) <= DISCORD_LIMIT else [heading, piece]
            heading = ""
    return list(_packed([*pieces, heading], DISCORD_LIMIT))


def _discord_pieces(block: Paragraph | Bullets | Code | Table, room: int) -> Iterator[str]:
    if isinstance(block, Code | Table):
        cut = (part for line in _fixed_lines(block) for part in re.findall(f".{{1,{_LONGEST_LINE}}}", line))
        lines = (re.sub("[`@]", rf"\g<0>{_BREAK}", line) + "\n" for line in cut)
        return (f"```\n{part}```\n" for part in _packed(list(lines), max(room, DISCORD_LIMIT // 2) - 8))
    bullet, entries = ("- ", block.lines) if isinstance(block, Bullets) else ("", [block.text])
    return (
        f"{bullet}{_escaped(line)}\n" for entry in entries for line in textwrap.wrap(entry, _LONGEST_LINE)
    )


def _escaped(text: str) -> str:
    marked = re.sub(r"[\\*_~`|<>\[\]#]|^[-+]|:(?=\S)|(?<=[0-9])\.(?= )", r"\\\g<0>", text)
    return marked.replace("@", f"@{_BREAK}")


def _packed(pieces: Sequence[str], limit: int) -> Iterator[str]:
    message = ""
    for piece in pieces:
        if message and _length(message + piece) > limit:
            yield message
            message = ""
        message += piece
    yield message


def _length(text: str) -> int:
    """As Discord counts: in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


def _html(document: Document, picture: bytes | None) -> list[str]:
    page = (
        templates_in(Path(__file__).parent)
        .get_template("report.html")
        .render(
            title=document.title,
            blocks=[(type(block).__name__, block) for block in document.blocks],
            picture=picture and base64.b64encode(picture).decode(),
            numeric_columns=_numeric_columns,
            style=style,
        )
    )
    return [page]


FORMATS = {
    "text": Format(".txt", _text),
    "bbcode": Format(".bbcode.txt", _bbcode),
    "discord": Format(".md", _discord),
    "html": Format(".html", _html),
}
