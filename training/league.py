"""What makes a pool a league: a champion that must be beaten, and exploiters that look for weak spots."""

from copy import deepcopy
from pathlib import Path

import numpy as np

from ..agents.checkpoint import load_policy, save_policy
from ..agents.learned import Learned
from ..agents.network import Policy
from ..arena.match import play_match
from ..engine.games import Scenario
from .circuit import Circuit, Round
from .cluster import Cluster
from .config import TrainingConfig
from .pool import Pool
from .ppo import Learner, Lesson
from .storage import Tally, training_notes

CHAMPION_FILE = "champion.safetensors"
_TRIAL_SEEDS = 2**61  # apart from those of training and of people's matches
_MARGIN = 0.01
_EXPLOITS = 0.55  # a win rate: a copy that has learnt nothing is at a half


class Champion:
    """The last policy that was promoted. Until one is, the policy that the run began with."""

    def __init__(
        self, folder: Path, scenario: Scenario, config: TrainingConfig, policy: Policy, cluster: Cluster
    ) -> None:
        self._path, self._scenario, self._config, self._cluster = (
            folder / CHAMPION_FILE,
            scenario,
            config,
            cluster,
        )
        self._policy = load_policy(self._path)[0] if self._path.exists() else deepcopy(policy)
        if config.promotion_games and cluster.leads and not self._path.exists():  # for a resumed run
            save_policy(self._path, scenario.game, policy, training_notes(config, Tally(0.0)))

    def defend_against(self, policy: Policy, tally: Tally) -> tuple[bool, dict[str, float]]:
        """Whether the sequential test promotes the policy. Without `promotion_games`, there is no test."""
        if not self._config.promotion_games:
            return True, {}
        return self._cluster.leader_s(self._try(policy, tally) if self._cluster.leads else None)

    def _try(self, policy: Policy, tally: Tally) -> tuple[bool, dict[str, float]]:
        config, game = self._config, self._scenario.game
        challenger = deepcopy(policy)
        result = play_match(
            self._scenario,
            Learned("challenger", game, challenger),
            Learned("champion", game, self._policy, 1),
            max(config.promotion_games, len(self._scenario.seat_names)),
            _TRIAL_SEEDS + tally.trials,
            sequential=True,
            margin=_MARGIN,
            device=config.device if config.device.startswith("cuda") else "cpu",
        )
        if promoted := result.verdict == "stronger":
            self._policy = challenger
            save_policy(self._path, game, challenger, training_notes(config, tally))
        return promoted, {"trial_share": result.win_share, "promoted": promoted}


class Exploiter:
    """A copy of the learner that trains against one frozen copy alone. If it wins, it joins the pool."""

    def __init__(
        self,
        config: TrainingConfig,
        main: Learner,
        game: str,
        threads: int,
        cluster: Cluster,
        random: np.random.Generator,
    ) -> None:
        only_the_target = {
            "opponents": [],
            "variants": 0,
            "snapshots": 1,
            "self_play": 0.0,
            "snapshot_play": 1.0,
        }
        self._config = config.model_copy(update=only_the_target | {"more_scenarios": [], "varied": 0})
        self._main, self._cluster, self._samples = main, cluster, 0.0
        self._learner = Learner(deepcopy(main.policy), deepcopy(main.critic), self._config, cluster)
        self._target = Pool(self._config, game)
        self._circuit = Circuit(self._config, self._learner, self._target, threads, cluster, random)

    def play_round(self, lesson: Lesson, pool: Pool) -> Round:
        if not self._samples:
            self._learner.load_state_dict(self._main.state_dict())
            self._target.add_snapshot(self._main.policy)
        samples, games, _ = self._circuit.play_round(lesson, None)
        self._samples += self._cluster.total(samples)
        if self._samples < self._config.exploiter_samples:
            return Round(samples, games, {})
        self._samples, rate = 0, self._cluster.leader_s(max(self._target.win_rates().values(), default=0.0))
        if rate > _EXPLOITS:
            pool.add_snapshot(self._learner.policy, "exploiter")
        return Round(samples, games, {"exploiter_wins": rate})
