"""Reads what people write, and words the errors: the file, the place, the cause."""

import json
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

Json = dict[str, Any]

MAX_FILE_BYTES = 16_000_000
MAX_TURNS = 1_000
MAX_INCOME = 1_000
MAX_OPENING_AMOUNT = 1_000_000
MAX_ORDERS = 1_024
_ERRORS_SHOWN = 8
# Joiners are part of emoji and of Persian words, and pasted text has non-breaking spaces.
_UNSEEN_BUT_ALLOWED = dict.fromkeys(map(ord, "\u200c\u200d\u00a0"))


class InputError(ValueError):
    """Something that a user gave cannot be used. The message is complete without a traceback."""


class Model(BaseModel):
    """A table that a person writes: keys in any letter case, and no unknown ones, as those are typos."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, table: Any) -> Any:
        known = _keys_of(cls)
        if not isinstance(table, dict) or table.keys() <= known:
            return table
        keys = [folded if (folded := as_keyword(key)) in known else key for key in table]
        refuse_repeats("key", keys)
        return dict(zip(keys, table.values(), strict=True))


@cache
def _keys_of(model: type[Model]) -> frozenset[str]:
    return frozenset(field.alias or name for name, field in model.model_fields.items())


class OpenModel(Model):
    """A table that may carry more keys than the rules read. They are kept."""

    model_config = ConfigDict(extra="allow")


def as_keyword(word: Any) -> Any:
    """`Black like Night` as `black_like_night`."""
    return "_".join(word.lower().replace("-", " ").split()) if isinstance(word, str) else word


def _printable(name: str) -> str:
    if not (name.isprintable() or name.translate(_UNSEEN_BUT_ALLOWED).isprintable()):
        raise ValueError("a name must be one line of printable characters")
    return name


Keyword = BeforeValidator(as_keyword)
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100), AfterValidator(_printable)
]


def between(least: int, most: int | None = None) -> Any:
    """Bounds for a whole number; `true`, `1.5` and `"1"` are refused."""
    return Field(strict=True, ge=least, le=most)


Count = Annotated[int, between(0)]
Flag = Annotated[bool, Field(strict=True)]


def format_version(newest: int) -> AfterValidator:
    """Validates the `version` of a stored format."""

    def check(version: int) -> int:
        if not 1 <= version <= newest:
            raise ValueError(f"this Starseat reads versions up to {newest}; a later one needs an upgrade")
        return version

    return AfterValidator(check)


@contextmanager
def blame(place: object) -> Generator[None]:
    """Put a file's name, or a place in it, in front of every line of an InputError."""
    try:
        yield
    except InputError as error:
        raise InputError("\n".join(f"{place}: {line}" for line in str(error).splitlines())) from None


def unknown(kind: str, word: str, choices: Iterable[str]) -> str:
    """Say that a name is unknown, with the nearest known ones."""
    choices = list(choices)
    near = get_close_matches(word, choices, n=3)
    hint = f"did you mean {' or '.join(map(repr, near))}?" if near else f"known: {', '.join(choices[:20])}"
    return f"unknown {kind} {word[:100]!r}; {hint}"


class Names:
    """Numbers the names of one kind of thing, and finds them in any letter case and spacing."""

    def __init__(self, kind: str, names: Iterable[str]) -> None:
        self.kind, self.names = kind, list(names)
        self._indices = {_fold(name): index for index, name in enumerate(self.names)}
        if len(self._indices) < len(self.names):
            refuse_repeats(kind, self.names, _fold)
        self._as_written = {name: index for index, name in enumerate(self.names)}  # spares most the folding

    def index(self, name: str) -> int:
        if name in self._as_written:
            return self._as_written[name]
        if _fold(name) not in self._indices:
            raise InputError(unknown(self.kind, name, self.names))
        return self._indices[_fold(name)]

    def spelling(self, name: str) -> str:
        """The name as it was first written."""
        return self.names[self.index(name)]


def _fold(name: str) -> str:
    """The same for names that look the same, however a keyboard or a word processor encoded them."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("\u2019", "'").split())


def refuse_repeats(kind: str, names: list[Any], key: Any = lambda name: name) -> None:
    keys = list(map(key, names))
    if len(set(keys)) < len(keys):
        counts = Counter(keys)
        repeated = next(name for name in names if counts[key(name)] > 1)
        raise InputError(f"the {kind} {repeated!r} is given twice")


def read_file(path: Path) -> Json:
    """Parse JSON or TOML. No TOML file starts with a brace."""
    with blame(path):
        try:
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
            if len(data) > MAX_FILE_BYTES:
                raise InputError(f"is larger than the limit of {MAX_FILE_BYTES:,} bytes")
            text = data.decode("utf-8-sig")
            is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
            content = json.loads(text, object_pairs_hook=_unrepeated) if is_json else tomllib.loads(text)
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}") from None
        except UnicodeDecodeError as error:
            raise InputError(f"byte {error.start + 1} is not UTF-8; save the file as UTF-8") from None
        except RecursionError:
            raise InputError("is nested too deeply") from None
        except ValueError as error:
            raise InputError(str(error)) from None
        if not isinstance(content, dict):
            raise InputError("must hold one object, in braces")
        return content


def _unrepeated(pairs: list[tuple[str, Any]]) -> Json:
    refuse_repeats("key", [key for key, _ in pairs])
    return dict(pairs)


ModelT = TypeVar("ModelT", bound=BaseModel)


def validate(model: type[ModelT], content: Any) -> ModelT:
    """Check parsed content against a model, with one line for each fault."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        lines = [_describe(fault, content) for fault in error.errors()[:_ERRORS_SHOWN]]
        if error.error_count() > _ERRORS_SHOWN:
            lines.append(f"and {error.error_count() - _ERRORS_SHOWN} more faults")
        raise InputError("\n".join(lines)) from None


def entry_place(index: int, name: object = None) -> str:
    """People count a list's entries from 1, and know them by name."""
    return f"entry {index + 1}" + (f" ({name[:100]!r})" if isinstance(name, str) else "")


def _describe(fault: ErrorDetails, content: Any) -> str:
    place: list[str] = []
    for step in fault["loc"]:
        if isinstance(step, int) and not isinstance(content, dict):
            content = content[step] if isinstance(content, list) and step < len(content) else None
            place.append(entry_place(step, content.get("name") if isinstance(content, dict) else None))
        else:
            content = content.get(step) if isinstance(content, dict) else None
            place.append(str(step)[:100] if str(step).isprintable() else repr(step)[:100])
    plain = {
        "missing": "is missing",
        "extra_forbidden": "is not a known key",
        "model_type": "must be a table of keys and values",
    }
    cause = plain.get(fault["type"]) or fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if fault["type"] not in plain and isinstance(fault["input"], str | int | float):
        cause += f" (got {repr(fault['input'])[:60]})"
    return ": ".join([*place, cause])
