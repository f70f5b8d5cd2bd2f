"""The policies that come with the package, and the agent that plays a policy at a level."""

from pathlib import Path

from ..engine.inputs import InputError
from ..engine.records import Array
from ..envs.batch import Batch
from .agent import Agent, Orders
from .level import EASY, HARD, NORMAL, Level, tuning_of

LEARNED = "learned"


def weights_folder(game: str) -> Path:
    return Path(__file__).parent / game / "weights"


def at_level(name: str, path: Path, level: Level, seed: int = 0) -> Agent:
    """A checkpoint, or a run's folder, at a level."""
    from .checkpoint import CRITIC_FILE, load_critic, load_policy  # torch takes seconds to import
    from .learned import Learned
    from .search import Searching

    policy, description = load_policy(path, allow_flat=True)
    game, tuning = description.game, tuning_of(description.game)
    if level.name != HARD:
        return Learned(name, game, policy, seed, tuning.temperature, tuning.lapses * (level.name == EASY))
    if description.flat or not (critic := load_critic(path, description)):
        raise InputError(f"{path}: the level {HARD} needs the policy's own {CRITIC_FILE} beside it")
    return Searching(name, game, policy, critic, level.seconds, seed)


class Shipped(Agent):
    """Plays whichever game it is given, with that game's policy."""

    def __init__(self, level: Level, seed: int = 0) -> None:
        super().__init__(LEARNED if level.name == NORMAL else f"{LEARNED}:{level}", seed)
        self.level = level
        self._players: dict[str, Agent] = {}

    def player_of(self, game: str) -> Agent:
        if game not in self._players:
            self._players[game] = at_level(self.name, weights_folder(game), self.level, self.seed)
        return self._players[game]

    def decide(self, batch: Batch, rows: Array, actions: Array, orders: Orders) -> None:
        self.player_of(batch.scenario.game).decide(batch, rows, actions, orders)
