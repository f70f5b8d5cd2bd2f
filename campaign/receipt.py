"""Reads a player's message, and answers with what was understood and what was not."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from lark import ParseTree

from ..display.style import counted, shorten
from ..engine.inputs import MAX_ORDERS, InputError
from .document import Block, Code, Document, Heading, Paragraph, listed
from .grammar import has, number_of, parts, text_of, tokens_of
from .lexicon import AmbiguousError, Lexicon
from .scribe import Act, Scribe, acts_in_force
from .words import Line, lines_of

MAX_LINES = 4 * MAX_ORDERS
MAX_ERRORS = 30


@dataclass
class Address:
    """Whose orders are expected, and for when."""

    seat: str
    seats: Lexicon[str]
    dates: dict[str, int]  # the turn, and the month or round

    def __str__(self) -> str:
        return ", ".join(f"{word} {number}" for word, number in self.dates.items())

    def heading(self, scribe: Scribe) -> str:
        word, number = next(iter(self.dates.items()))
        return f"Orders for {scribe.grammar.spell(self.seat)}, {word} {number}"


@dataclass
class Receipt:
    title: str
    acts: list[Act] = field(default_factory=list)
    understood: list[str] = field(default_factory=list)
    standing: list[str] = field(default_factory=list)  # from earlier turns, and in force
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    follows_whole_set: bool = False

    def document(self) -> Document:
        if self.errors:
            verdict = f"NOT ACCEPTED: {counted(len(self.errors), 'error')}. Send the whole set again. "
            verdict += "Until then your earlier set counts." * self.follows_whole_set
        else:
            verdict = f"Accepted: {counted(len(self.acts), 'order')}. "
            verdict += "They replace your earlier set." * self.follows_whole_set
        blocks: list[Block] = [Paragraph(verdict.strip()), *listed("Errors", self.errors)]
        for title, lines in (("Understood", self.understood), ("Standing orders in force", self.standing)):
            blocks += [Heading(title), Code(lines)] if lines else []
        return Document(self.title, blocks + listed("Warnings: as things stand", self.warnings))


def read_message(message: str, scribe: Scribe, address: Address, standing: Sequence[Act] = ()) -> Receipt:
    """Raises InputError, and quotes no order, if the message is headed for another seat or turn."""
    lines = list(islice(lines_of(message), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise InputError(f"has more than the limit of {MAX_LINES:,} lines of orders")
    reader = _Reader(scribe, address, standing)
    receipt = reader.receipt
    for line in lines:
        if len(receipt.errors) == MAX_ERRORS:
            receipt.errors.append(f"Reading stopped at line {line.number}.")
            break
        reader.read(line)
    if not lines:
        receipt.errors.append("The message holds no orders. To give none, write: pass")
    in_force, _ = acts_in_force(scribe, standing, receipt.acts)
    receipt.standing = [scribe.words(act) for act in in_force if act in standing and act not in receipt.acts]
    try:
        receipt.warnings = [] if receipt.errors else scribe.forecast(in_force)
    except InputError as error:
        receipt.errors.append(str(error))
    return receipt


class _Reader:
    def __init__(self, scribe: Scribe, address: Address, standing: Sequence[Act]) -> None:
        self._scribe, self._address, self._standing = scribe, address, standing
        self._settled: dict[Hashable, tuple[int, Act]] = {}
        self.receipt = Receipt(f"Receipt for {address.seat}, {address}")

    def read(self, line: Line) -> None:
        try:
            acts = self._only_meaning(line)
        except InputError as error:
            return self._fail(line, error)
        for act in acts:
            if act["do"] == "heading":
                self._refuse_if_misdirected(act, line)
            try:
                self._accept(act, line)
            except InputError as error:
                return self._fail(line, error)

    def _fail(self, line: Line, error: InputError) -> None:
        self.receipt.errors.append(f"Line {line.number} ({shorten(line.text, 80)}): {error}")

    def _only_meaning(self, line: Line) -> list[Act]:
        meanings: list[list[Act]] = []
        errors: list[InputError] = []
        for reading in self._scribe.grammar.readings(line.words):
            try:
                if (acts := self._understand(reading)) not in meanings:
                    meanings.append(acts)
            except AmbiguousError as error:
                errors.insert(0, error)
            except InputError as error:
                errors.append(error)
        if len(meanings) > 1:
            first, second = ("; ".join(map(self._describe, acts)) for acts in meanings[:2])
            raise InputError(f"this could mean ({first}) or ({second}); put the names in double quotes")
        if not meanings:
            raise errors[0]
        return meanings[0]

    def _describe(self, act: Act) -> str:
        return "a heading" if act["do"] == "heading" else self._scribe.words(act)

    def _understand(self, reading: ParseTree) -> list[Act]:
        if reading.data == "nothing":
            return []
        if reading.data == "cancel":
            number = number_of(reading, "count")
            if number is not None and not 1 <= number <= len(self._standing):
                raise InputError(f"you have {counted(len(self._standing), 'standing order')}")
            return [{"do": "cancel", "number": number}]
        [branch] = parts(reading)
        if branch.data == "heading":
            seat = self._address.seats.find(name) if (name := text_of(branch, "seat")) else None
            dates = [(tokens_of(date)[0].lower(), number_of(date, "count")) for date in parts(branch, "date")]
            return [{"do": "heading", "seat": seat, "dates": dates}]
        acts = self._scribe.understand(branch)
        if not (has(reading, "ALWAYS") or has(reading, "STANDING")):
            return acts
        if not all(map(self._scribe.can_stand, acts)):
            raise InputError("this cannot be a standing order")
        return [act | {"always": True} for act in acts]

    def _refuse_if_misdirected(self, heading: Act, line: Line) -> None:
        address, place = self._address, f"line {line.number}: these orders are headed for"
        if heading["seat"] not in (None, address.seat):
            raise InputError(f"{place} {heading['seat']!r}, not for {address.seat!r}; they were not entered")
        for word, number in heading["dates"]:
            due = next((due for name, due in address.dates.items() if name.startswith(word)), None)
            if number != (due or address.dates["turn"]):
                raise InputError(f"{place} {word} {number}, but it is {address}; they were not entered")

    def _accept(self, act: Act, line: Line) -> None:
        receipt, scribe = self.receipt, self._scribe
        if act["do"] == "heading":
            if receipt.acts:
                raise InputError(
                    "a heading after orders begins a second set; send only the one that you mean"
                )
            return
        words = scribe.words(act)
        if act["do"] != "cancel":
            if (topic := scribe.topic(act)) is not None:
                number, first = self._settled.setdefault((topic, act.get("always")), (line.number, act))
                if first != act:
                    raise InputError(f"this contradicts line {number} ({scribe.words(first)})")
                if first is not act:
                    return
            scribe.admit(act, receipt.acts)
        receipt.acts.append(act)
        receipt.understood.append(words)
