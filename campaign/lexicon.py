"""Finds what a name or an abbreviation stands for, and refuses to choose between two."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from ..engine.inputs import InputError
from .words import plain

Thing = TypeVar("Thing")
_CHOICES_SHOWN = 8


class AmbiguousError(InputError):
    """Words that have two meanings."""


class _Spelling(NamedTuple):
    exact: str
    words: list[str]  # without accents or punctuation
    joined: str  # spaces do not matter, except between digits


@lru_cache(maxsize=4096)
def _spelling(text: str) -> _Spelling:
    exact = plain(text).casefold()
    bare = "".join(sign for sign in unicodedata.normalize("NFKD", exact) if not unicodedata.combining(sign))
    words = re.findall(r"[^\W_]+", bare.replace("'", ""))
    return _Spelling(exact, words, re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(words)) or exact)


class Lexicon(Generic[Thing]):
    def __init__(
        self,
        kind: str,
        names: Iterable[tuple[str, Thing]],
        aliases: Iterable[tuple[str, Thing]] = (),
        keywords: Collection[str] = (),
    ) -> None:
        """Aliases are not abbreviated, nor offered as near matches. A keyword abbreviates nothing."""
        self._kind, self._keywords = kind, keywords
        self._names = [(name, _spelling(name), thing) for name, thing in names]
        self._all = self._names + [(name, _spelling(name), thing) for name, thing in aliases]

    def find(self, text: str, abbreviated: bool = True) -> Thing:
        """A name in full is never taken for an abbreviation of another."""
        given = _spelling(text)
        whole = {word for word in given.words if word in self._keywords or word.isdecimal()}
        tests: list[tuple[list[tuple[str, _Spelling, Thing]], Callable[[_Spelling], bool]]] = [
            (self._all, lambda name: name.exact == given.exact),
            (
                self._all,
                lambda name: (
                    name.joined == given.joined
                    and all(word.isdecimal() or word in name.words for word in whole)
                ),
            ),
            (self._names, lambda name: abbreviated and _abbreviates(given, name, whole)),
        ]
        for entries, fits in tests:
            found = {thing: name for name, spelling, thing in reversed(entries) if fits(spelling)}
            if len(found) > 1:
                raise AmbiguousError(f"{text!r} could be {_either(sorted(found.values()))}; write it in full")
            if found:
                return next(iter(found))
        raise InputError(f"unknown {self._kind} {text[:100]!r}; {self._hint(given)}")

    def names(self) -> list[str]:
        return [name for name, _, _ in self._names]

    def knows(self, text: str) -> bool:
        """Whether this is a name or an alias in full."""
        given = _spelling(text)
        return any(name.joined == given.joined for _, name, _ in self._all)

    def _hint(self, given: _Spelling) -> str:
        names = {spelling.exact: name for name, spelling, _ in self._names}
        if near := get_close_matches(given.exact, names, 3):
            return f"did you mean {_either(names[name] for name in near)}?"
        return f"it may be {_either(names.values())}" if names else "there is none"


def names_of(kind: str, names: Iterable[str], keywords: Collection[str] = ()) -> Lexicon[str]:
    return Lexicon(kind, ((name, name) for name in names), keywords=keywords)


def seat_lexicon(seats: Sequence[str]) -> Lexicon[str]:
    """`Isis` is also `Isis Empire`, `the Isis` and `seat 1`."""
    names, taken = {seat: seat for seat in seats}, names_of("seat", seats)
    aliases = {
        alias: seat
        for number, seat in enumerate(seats, 1)
        for alias in (f"seat {number}", f"{seat} Empire", f"the {seat}", f"the {seat} Empire")
        if not taken.knows(alias)
    }
    return Lexicon("seat", names.items(), aliases.items())


def _abbreviates(given: _Spelling, name: _Spelling, whole: Collection[str]) -> bool:
    """The initials, or the beginnings of some of the words, in order. The `whole` ones are not beginnings."""
    letters = "".join(given.words)
    if len(letters) < 2 or letters.isdecimal():
        return False
    initials = "".join(word if word.isdecimal() else word[0] for word in name.words)
    if letters == initials and letters not in whole:
        return True
    unused = iter(name.words)
    return all(
        any(word == start if start in whole else word.startswith(start) for word in unused)
        for start in given.words
    )


def _either(names: Iterable[str]) -> str:
    shown = [repr(name) for name in names]
    if len(shown) > _CHOICES_SHOWN:
        shown[_CHOICES_SHOWN:] = [f"one of {len(shown) - _CHOICES_SHOWN} more"]
    return " or ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
