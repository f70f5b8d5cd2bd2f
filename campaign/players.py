"""Who sits in a seat: a human, or a bot that the campaign can make again without any other file."""

import base64
import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..agents import Agent, make_agent, names_code
from ..agents.level import HARD
from ..agents.naming import shipped_level
from ..agents.shipped import Shipped, at_level, weights_folder
from ..engine.games import Scenario
from ..engine.inputs import InputError, blame
from ..envs.batch import make_batch
from .ledger import Ledger

HUMAN = "human"


class Player(NamedTuple):
    name: str
    weights: str | None = None  # the digest under which a learned bot's checkpoint is stored
    critic: str | None = None  # and its critic, if it searches

    @property
    def is_human(self) -> bool:
        return self.name == HUMAN


class Recruit(NamedTuple):
    """A player that has been tried, but is not stored yet."""

    name: str
    checkpoints: tuple[bytes, ...] = ()  # its policy, and then any critic

    def store(self, ledger: Ledger) -> Player:
        digests = [hashlib.sha256(checkpoint).hexdigest() for checkpoint in self.checkpoints]
        for checkpoint, digest in zip(self.checkpoints, digests, strict=True):
            if not any(ledger.newest_first("weights", seat=digest)):
                ledger.add("weights", 0, base64.b64encode(checkpoint).decode(), digest)
        return Player(self.name, *digests)


def recruit(name: str, scenario: Scenario) -> Recruit:
    """A bot that cannot play this game is refused now, and not when its turn comes."""
    if name.strip().lower() == HUMAN:
        return Recruit(HUMAN)
    with make_agent(name) as agent:
        if names_code(name):
            return Recruit(name.strip())
        if isinstance(agent, Shipped):
            return _with_shipped_weights(agent, scenario.game)
        batch = make_batch(scenario, 1)
        batch.reset()
        agent.act(batch)
        return _with_checkpoint(Path(agent.name)) if hasattr(agent, "policy") else Recruit(agent.name)


def _with_checkpoint(source: Path) -> Recruit:
    from ..agents.checkpoint import POLICY_FILE  # imports torch, which a learned bot has done already

    file = source / POLICY_FILE if source.is_dir() else source
    return Recruit(f"learned ({source.resolve().name})", (file.read_bytes(),))


def _with_shipped_weights(agent: Shipped, game: str) -> Recruit:
    """They are stored too, as an upgrade may replace them."""
    from ..agents.checkpoint import CRITIC_FILE, POLICY_FILE

    agent.player_of(game)  # refuses files that are missing or damaged
    files = [POLICY_FILE, CRITIC_FILE] if agent.level.name == HARD else [POLICY_FILE]
    return Recruit(agent.name, tuple((weights_folder(game) / file).read_bytes() for file in files))


def summon(player: Player, ledger: Ledger, allow_code: bool) -> Agent:
    if names_code(player.name) and not allow_code:
        raise InputError(
            f"the campaign seats {player.name!r}, which runs code on this computer; "
            "if you trust it, add --allow-code"
        )
    if player.weights is None:
        return make_agent(player.name)
    from ..agents.checkpoint import CRITIC_FILE, POLICY_FILE

    with TemporaryDirectory() as name, blame(player.name):
        folder = Path(name)
        for file, digest in ((POLICY_FILE, player.weights), (CRITIC_FILE, player.critic)):
            if digest:
                stored = next(ledger.newest_first("weights", seat=digest))
                (folder / file).write_bytes(base64.b64decode(stored.content()))
        level = shipped_level(player.name)
        return at_level(player.name, folder, level) if level else make_agent(folder)
