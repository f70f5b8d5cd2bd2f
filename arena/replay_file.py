"""The stored form of a replay: JSON, compressed with xz."""

import codecs
import io
import json
import lzma
from pathlib import Path
from typing import Annotated

from typing_extensions import TypedDict

from ..display.frame import frames_of
from ..display.viewer import attachment_of
from ..engine.games import GAMES, game_module
from ..engine.inputs import (
    Count,
    InputError,
    Json,
    Model,
    OpenModel,
    between,
    blame,
    format_version,
    unknown,
    validate,
)

FORMAT = "starseat-replay"
FORMAT_VERSION = 1
RULES_VERSION = 1  # goes up when the same position and orders give another result
MAX_REPLAY_BYTES = 256_000_000

_XZ = b"\xfd7zXZ\x00"
_TOO_LARGE = f"is larger than the limit of {MAX_REPLAY_BYTES:,} bytes for a replay"
_FOREIGN = "is not a Starseat replay"


class Fault(TypedDict):
    """An agent failed to give usable orders."""

    seat: Count
    turn: Count  # the month or round
    cause: str


class _Label(OpenModel):
    """Checked first, as a later version may hold anything else."""

    version: Annotated[int, between(1), format_version(FORMAT_VERSION)]


class _Turn(OpenModel):
    position: Json
    orders: Json


class _Content(Model):
    version: int
    rules_version: Count
    game: str
    scenario: str
    agents: list[str]
    faults: list[Fault]
    turns: list[_Turn]
    position: Json
    ranks: dict[str, Annotated[int, between(1)]] | None


def pack(content: Json, compress: bool = True) -> bytes:
    data = json.dumps(content, separators=(",", ":")).encode()
    if len(data) > MAX_REPLAY_BYTES:
        raise InputError(f"the game {_TOO_LARGE}")
    # Unlike gzip's, xz's window reaches back to the previous turn's position.
    return lzma.compress(data, preset=3) if compress else data


def read_replay(path: Path) -> Json:
    """The checked content of a replay file or a viewer."""
    try:
        with path.open("rb") as file:
            data = _within_limit(file.read(MAX_REPLAY_BYTES + 1))
        data = attachment_of(data) or data
        if data.startswith(_XZ):
            with lzma.open(io.BytesIO(data)) as file:
                data = _within_limit(file.read(MAX_REPLAY_BYTES + 1))
        elif not data.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
            raise InputError(_FOREIGN)
        content = json.loads(data)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    except (lzma.LZMAError, EOFError, ValueError, RecursionError) as error:
        raise InputError(f"is damaged: {error}") from None
    if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
        raise InputError(_FOREIGN)
    validate(_Label, content)
    content = validate(_Content, content).model_dump()
    _check_game(content)
    return content


def _within_limit(data: bytes) -> bytes:
    if len(data) > MAX_REPLAY_BYTES:
        raise InputError(_TOO_LARGE)
    return data


def _check_game(content: Json) -> None:
    if content["game"] not in GAMES:
        raise InputError(f"game: {unknown('game', content['game'], GAMES)}")
    position_model = game_module("engine", content["game"], "position").Position
    for number, turn in enumerate(content["turns"], 1):
        with blame(f"turn {number}: position"):
            validate(position_model, turn["position"])
    with blame("position"):
        validate(position_model, content["position"])
    seats = frames_of(content["game"]).seat_names(content["position"])
    if len(content["agents"]) != len(seats):
        raise InputError(f"agents: must name one agent for each of the {len(seats)} seats")
    if any(fault["seat"] >= len(seats) for fault in content["faults"]):
        raise InputError(f"faults: the seats are 0 to {len(seats) - 1}")
    if content["ranks"] is not None and set(content["ranks"]) != set(seats):
        raise InputError("ranks: must give one rank to each seat")
