"""Who sits in a seat: a human, or a bot that the campaign can make again without any other file."""

import base64
import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ..agents import Agent, make_agent, names_code
from ..engine.games import Scenario
from ..engine.inputs import InputError, blame
from ..envs.batch import make_batch
from .ledger import Ledger

HUMAN = "human"


class Player(NamedTuple):
    name: str
    weights: str | None = None  # the digest under which a learned bot's checkpoint is stored

    @property
    def is_human(self) -> bool:
        return self.name == HUMAN


class Recruit(NamedTuple):
    """A player that has been tried, but is not stored yet."""

    name: str
    checkpoint: bytes | None = None

    def store(self, ledger: Ledger) -> Player:
        if self.checkpoint is None:
            return Player(self.name)
        digest = hashlib.sha256(self.checkpoint).hexdigest()
        if not any(ledger.newest_first("weights", seat=digest)):
            ledger.add("weights", 0, base64.b64encode(self.checkpoint).decode(), digest)
        return Player(self.name, digest)


def recruit(name: str, scenario: Scenario) -> Recruit:
    """A bot that cannot play this game is refused now, and not when its turn comes."""
    if name.strip().lower() == HUMAN:
        return Recruit(HUMAN)
    with make_agent(name) as agent:
        if names_code(name):
            return Recruit(name.strip())
        batch = make_batch(scenario, 1)
        batch.reset()
        agent.act(batch)
        if not hasattr(agent, "policy"):
            return Recruit(agent.name)
        return _with_checkpoint(agent)


def _with_checkpoint(agent: Any) -> Recruit:
    from ..agents import checkpoint  # imports torch, which a learned bot has done already

    if (source := Path(agent.name)).exists():
        file = source / checkpoint.POLICY_FILE if source.is_dir() else source
        return Recruit(f"learned ({source.resolve().name})", file.read_bytes())
    # A shipped policy is stored too, as an upgrade may replace it.
    with TemporaryDirectory() as folder:
        checkpoint.save_policy(file := Path(folder) / checkpoint.POLICY_FILE, agent.game, agent.policy, {})
        return Recruit(agent.name, file.read_bytes())


def summon(player: Player, ledger: Ledger, allow_code: bool) -> Agent:
    if names_code(player.name) and not allow_code:
        raise InputError(
            f"the campaign seats {player.name!r}, which runs code on this computer; "
            "if you trust it, add --allow-code"
        )
    if player.weights is None:
        return make_agent(player.name)
    stored = next(ledger.newest_first("weights", seat=player.weights))
    with TemporaryDirectory() as folder, blame(player.name):
        checkpoint = Path(folder) / "policy.safetensors"
        checkpoint.write_bytes(base64.b64decode(stored.content()))
        return make_agent(checkpoint)
