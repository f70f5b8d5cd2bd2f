"""A battle plan in words: `RBERB`, `2E 3R / 5B / ...`, or twenty numbers."""

import re
from collections.abc import Sequence
from itertools import groupby

from pydantic import BaseModel

from ...engine.inputs import InputError, validate
from ...engine.isis.constants import ROUNDS, UNITS_PER_ROUND
from ...engine.isis.position import Plan

_COLUMNS = "ERBM"
_EMPTY = ("NONE", "NOTHING", "0")
_FORM = "a plan is five rounds, as in 5R / 2E 3B / 3R 2M / 5E / none, or five letters, as in RBERB"


class _Planned(BaseModel):
    plan: Plan


def checked_plan(rows: list[list[int]]) -> list[list[int]]:
    return validate(_Planned, {"plan": rows}).plan


def read_plan(words: Sequence[str]) -> list[list[int]]:
    words = [word.upper() for word in words]
    if "/" in words:
        rounds = [list(row) for is_slash, row in groupby(words, "/".__eq__) if not is_slash]
    elif len(words) == ROUNDS * len(_COLUMNS):
        rounds = [words[start : start + len(_COLUMNS)] for start in range(0, len(words), len(_COLUMNS))]
    else:
        rounds = [[word] for word in (words[0] if len(words) == 1 else words)]
    if len(rounds) != ROUNDS:
        raise InputError(_FORM)
    return checked_plan([_row(row) for row in rounds])


def _row(words: Sequence[str]) -> list[int]:
    text = "".join(words)
    if len(words) == len(_COLUMNS) and all(re.fullmatch("[0-9]{1,3}", word) for word in words):
        return [int(word) for word in words]
    text = f"{UNITS_PER_ROUND}{text}" if text in tuple("ERB") else "" if text in _EMPTY else text
    if not re.fullmatch(f"([0-9]{{1,3}}[{_COLUMNS}])*", text):
        raise InputError(f"{' '.join(words)[:40]!r} is not a round; {_FORM}")
    return [sum(map(int, re.findall(f"([0-9]+){letter}", text))) for letter in _COLUMNS]


def plan_words(plan: Sequence[Sequence[int]]) -> str:
    return " / ".join(
        " ".join(f"{units}{letter}" for units, letter in zip(row, _COLUMNS, strict=True) if units) or "none"
        for row in plan
    )
