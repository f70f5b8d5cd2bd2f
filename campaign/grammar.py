"""Parses one line of orders. A name may hold any word, so a line may have several readings."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import islice, product
from pathlib import Path
from typing import Any

from lark import Lark, ParseTree, Token, Tree, UnexpectedInput
from lark.lexer import Lexer

from ..engine.inputs import InputError
from .words import Word, lines_of, plain, quoted, whole_number

MAX_WORDS = 40
MAX_READINGS = 100
_SHORTEST_ABBREVIATION = 3
_LONGEST_BARE_NAME = 4  # words
_KEYWORDS = {
    "ORDERS": "orders order",
    "SEAT": "seat empire faction",
    "DATE": "turn month round",
    "ALWAYS": "always",
    "STANDING": "standing",
    "CANCEL": "cancel",
    "PASS": "pass",
    "ALL": "all max",
    "AND": "and then",
    "FOR": "for",
    "FROM": "from",
    "TO": "to into",
    "ON": "on in at",
}
_SHAPES = {"NUMBER": r"-?[0-9][0-9,.]*", "SLASH": "/"}


class _Tokens(Lexer):
    """Lark is handed tokens that are ready made."""

    def __init__(self, settings: Any) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[Token]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return iter(tokens)


class Grammar:
    def __init__(
        self, rules: Path, keywords: Mapping[str, str], shapes: Mapping[str, str], usage: str
    ) -> None:
        """`keywords` has each terminal's spellings, and `shapes` the pattern of each other terminal."""
        self._rules, self._shapes, self._usage = rules, _SHAPES | dict(shapes), usage
        self._parsed: dict[tuple[str, ...], list[ParseTree]] = {}
        self.keywords = {
            word: terminal
            for terminal, words in (_KEYWORDS | dict(keywords)).items()
            for word in words.split()
        }

    def readings(self, words: Sequence[Word]) -> list[ParseTree]:
        """Every way to read the words, the one that takes fewest of them for names first."""
        if any(word.kind == "struck" for word in words):
            raise InputError("part of it is struck out; delete what you do not mean")
        if len(words) > MAX_WORDS:
            raise InputError(f"a line has at most {MAX_WORDS} words")
        terminals = tuple(map(self._terminal, words))
        if terminals not in self._parsed:
            self._parsed[terminals] = self._parse(terminals)
        shapes = self._parsed[terminals]
        if not shapes:
            raise InputError(f"this is not an order{self._misspelt(words)} {self._usage}")
        if len(shapes) > MAX_READINGS:
            raise InputError("this can be read in too many ways; put the names in double quotes")
        return [_worded(shape, words) for shape in shapes]

    def spell(self, name: str, others: Iterable[str] = ()) -> str:
        """A name as an order gives it: in quotes if it could be misread, alone or as part of another."""
        longer = (other for other in others if name.casefold() in other.casefold())
        return plain(name) if all(map(self._is_bare, (name, *longer))) else quoted(name)

    def _is_bare(self, name: str) -> bool:
        words = [word for line in lines_of(name) for word in line.words]
        bare = " ".join(word.text for word in words if self._terminal(word) == "WORD")
        return bare == plain(name) and len(words) <= _LONGEST_BARE_NAME

    def _parse(self, terminals: Sequence[str]) -> list[ParseTree]:
        """Each token holds its place in the line, so that lines of one shape are parsed once."""
        tokens: Any = [Token(terminal, place) for place, terminal in enumerate(terminals)]
        try:
            return sorted(islice(_unpacked(self._parser.parse(tokens)), MAX_READINGS + 1), key=_swallowed)
        except UnexpectedInput:
            return []

    @cached_property
    def _parser(self) -> Lark:
        terminals = dict.fromkeys(["WORD", *self._shapes, *self.keywords.values()])
        rules = [path.read_text("utf-8") for path in (Path(__file__).with_name("message.lark"), self._rules)]
        rules += [f"_any: {' | '.join(terminals)}", f"%declare QUOTED {' '.join(terminals)}"]
        return Lark("\n".join(rules), parser="earley", lexer=_Tokens, ambiguity="explicit")

    def _terminal(self, word: Word) -> str:
        text = word.text.casefold()
        if word.kind == "quoted":
            return "QUOTED"
        if text in self.keywords:
            return self.keywords[text]
        for terminal, shape in self._shapes.items():
            if re.fullmatch(shape, text):
                return terminal
        begun = {terminal for keyword, terminal in self.keywords.items() if keyword.startswith(text)}
        return begun.pop() if len(begun) == 1 and len(text) >= _SHORTEST_ABBREVIATION else "WORD"

    def _misspelt(self, words: Sequence[Word]) -> str:
        for word in words:
            near = get_close_matches(word.text.casefold(), self.keywords, 1, 0.74)
            if near and self._terminal(word) == "WORD":
                return f"; for {word.text!r}, did you mean {near[0]!r}?"
        return "."


def _unpacked(forest: Any) -> Iterator[Any]:
    """Each tree of an ambiguous parse. There may be very many, so no more are made than can be used."""
    if not isinstance(forest, Tree):
        yield forest
    elif forest.data == "_ambig":
        for choice in forest.children:
            yield from _unpacked(choice)
    else:
        choices = (islice(_unpacked(child), MAX_READINGS + 1) for child in forest.children)
        yield from (Tree(forest.data, list(children)) for children in product(*choices))


def _worded(shape: Any, words: Sequence[Word]) -> Any:
    if isinstance(shape, Tree):
        return Tree(shape.data, [_worded(child, words) for child in shape.children])
    return Token(shape.type, words[shape.value].text)


def _swallowed(reading: ParseTree) -> int:
    return sum(len(name.children) for name in reading.find_data("name"))


def parts(tree: ParseTree, *rules: str) -> list[ParseTree]:
    """Its branches; with rules named, only those."""
    return [
        child for child in tree.children if isinstance(child, Tree) and (not rules or child.data in rules)
    ]


def tokens_of(tree: ParseTree) -> list[Token]:
    return list(tree.scan_values(lambda _: True))


def has(tree: ParseTree, terminal: str) -> bool:
    """Whether the rule itself, not a name in it, holds that keyword."""
    return any(isinstance(child, Token) and child.type == terminal for child in tree.children)


def text_of(tree: ParseTree, rule: str) -> str:
    """The words of one branch; empty if the line leaves it out."""
    return " ".join(token for part in parts(tree, rule) for token in tokens_of(part))


def number_of(tree: ParseTree, rule: str) -> int | None:
    """None if the line leaves it out, or says `all`."""
    found = parts(tree, rule)
    return whole_number(text_of(tree, rule)) if found and not has(found[0], "ALL") else None
