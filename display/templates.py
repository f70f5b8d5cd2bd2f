"""Page templates. Every page escapes what it is given, so that users' text stays text."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def templates_in(folder: Path) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # most commands write no page

    return Environment(loader=FileSystemLoader(folder), autoescape=True, undefined=StrictUndefined)
