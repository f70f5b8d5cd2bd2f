"""A training run: collect, learn, save, until the time is up."""

import signal
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock, Timeout
from torch.utils.tensorboard import SummaryWriter

from ..agents.checkpoint import POLICY_FILE, load_critic, load_policy
from ..agents.naming import checkpoint_path, make_agent
from ..agents.network import Critic, Policy, new_critic, new_policy
from ..engine.games import Scenario, load_scenario
from ..engine.inputs import InputError, blame
from ..engine.machine import cores
from .circuit import Circuit, Round
from .cluster import ALONE, Cluster, joined
from .config import TrainingConfig, refuse_code
from .league import Champion, Exploiter
from .pool import Pool
from .ppo import Learner, Lesson, lesson_at
from .storage import RUN_FILE, SavedRun, Tally, save_run

_MOST_THREADS = 8
_SECONDS_BETWEEN_GPU_SAVES = 20  # a round there is too short to save after each


@dataclass(frozen=True)
class Progress:
    tally: Tally
    minutes: float  # the whole run's
    cloning: bool
    samples_per_second: float
    win_rates: dict[str, float]  # recent, against each opponent in training
    figures: dict[str, float]


def train(
    config: TrainingConfig,
    folder: str | Path,
    resume: bool = False,
    more_minutes: float | None = None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
) -> Tally:
    """Train into a folder, which is then an AGENT. Ctrl-C saves before it raises KeyboardInterrupt.

    With `resume`, a run already there goes on with its own settings, for `more_minutes` or to its end.
    """
    folder = Path(folder)
    with (
        joined(config.device) as cluster,
        _claimed(folder) if cluster.leads else nullcontext(),
        _threads_restored(),
    ):
        saved = cluster.leader_s(_saved_run(config, folder, resume) if cluster.leads else None)
        run = _run_class(saved.config if saved else config)(config, folder, saved, more_minutes, cluster)
        with (
            closing(run),
            _interrupt_deferred() as interrupted,
            SummaryWriter(str(folder / "tensorboard")) if cluster.leads else nullcontext() as board,
        ):
            while not run.is_over and not cluster.most(interrupted.is_set()):
                progress = run.iterate()
                if board:
                    _log(board, progress)
                    on_progress(progress)
            run.save()
        return run.tally


class Run:
    """Another algorithm replaces `_begin` and `_learn`."""

    def __init__(
        self,
        config: TrainingConfig,
        folder: Path,
        saved: SavedRun | None,
        more_minutes: float | None,
        cluster: Cluster = ALONE,
    ) -> None:
        machine = {"threads": config.threads, "device": cluster.own_device(config.device)}
        if saved:
            minutes = saved.tally.seconds / 60 + more_minutes if more_minutes else saved.config.minutes
            config, self.tally = saved.config.model_copy(update={"minutes": minutes}), saved.tally
        else:
            cloning = min(config.cloning_share * config.minutes, config.cloning_minutes)
            self.tally = Tally(cloning if config.teacher else 0.0)
        self.config = config = config.model_copy(update=machine)
        self._folder, self._cluster, self._saved_at = folder, cluster, 0.0
        scenario = load_scenario(config.scenario)
        self._game = scenario.game
        _check_device(config.device)
        if config.algo == "sb3" and cluster.size > 1:
            raise InputError("algo: sb3 trains in one process, not under torchrun")
        torch.set_num_threads(config.threads or min(max(cores() // cluster.neighbours, 1), _MOST_THREADS))
        # A resumed run plays new games, and none is on a seed that a person would choose for a match.
        self._random = np.random.default_rng([config.seed, self.tally.iterations, cluster.rank])
        self._begin(scenario, saved)
        self.save()

    @property
    def is_over(self) -> bool:
        return self.tally.seconds >= 60 * self.config.minutes

    def _begin(self, scenario: Scenario, saved: SavedRun | None) -> None:
        config, cluster, threads = self.config, self._cluster, torch.get_num_threads()
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(config.seed)
            self._learner = Learner(*self._first_networks(fresh=not self.tally.iterations), config, cluster)
        self._pool = Pool(config, self._game)
        if saved:
            saved.restore(self._learner, self._pool)
        self._teacher = make_agent(config.teacher) if config.teacher else None
        torch.set_num_threads(1)
        self._circuit = Circuit(config, self._learner, self._pool, threads, cluster, self._random)
        self._circuit.warm_up(self._teacher)
        self._champion = Champion(self._folder, scenario, config, self._learner.policy, cluster)
        self._exploiter = (
            Exploiter(config, self._learner, self._game, threads, cluster, self._random)
            if config.exploiter_share
            else None
        )

    def _learn(self, lesson: Lesson) -> Round:
        return self._circuit.play_round(lesson, self._teacher if lesson.imitation > 0 else None)

    def close(self) -> None:
        for agent in self._pool.agents:
            agent.close()

    def iterate(self) -> Progress:
        config, tally, start = self.config, self.tally, time.perf_counter()
        lesson = lesson_at(config, tally.seconds / 60, tally.cloning_minutes)
        behind = tally.exploiter_samples < config.exploiter_share * tally.samples
        exploiter = self._exploiter if behind and not lesson.imitation else None
        samples, games, figures = (
            exploiter.play_round(lesson, self._pool) if exploiter else self._learn(lesson)
        )
        samples, games = int(self._cluster.total(samples)), int(self._cluster.total(games))
        tally.samples += samples
        tally.exploiter_samples += samples if exploiter else 0
        tally.games += games
        tally.iterations += 1
        seconds = self._cluster.most(time.perf_counter() - start)
        tally.seconds += seconds
        due = tally.samples >= (tally.trials + 1) * config.snapshot_samples
        if (due or (self.is_over and config.promotion_games)) and not lesson.cloning:
            figures |= self._hold_trial()
        if config.device == "cpu" or tally.seconds >= self._saved_at + _SECONDS_BETWEEN_GPU_SAVES:
            self.save()
        if not self.is_over:  # a run ends on a round, so that its last policy gets its trial
            overhead = self._cluster.most(time.perf_counter() - start) - seconds
            tally.seconds = min(tally.seconds + overhead, 60 * config.minutes - 1e-6)
        return Progress(
            replace(tally), config.minutes, lesson.cloning, samples / seconds, self._pool.win_rates(), figures
        )

    def _hold_trial(self) -> dict[str, float]:
        self.tally.trials = max(self.tally.trials + 1, self.tally.samples // self.config.snapshot_samples)
        promoted, figures = self._champion.defend_against(self._learner.policy, self.tally)
        if promoted and self.config.snapshots:
            self._pool.add_snapshot(self._learner.policy)
        return figures

    def _first_networks(self, fresh: bool) -> tuple[Policy, Critic]:
        """Stored networks keep their width. They can gain depth, as a new layer starts with little say."""
        config, stored = self.config, ()
        if fresh and config.start_from:
            source = checkpoint_path(config.start_from, self._game)
            policy, description = load_policy(source)
            if description.game != self._game:
                raise InputError(f"start_from: {config.start_from} was trained on {description.game}")
            config.width, config.depth = policy.width, max(policy.depth, config.depth)
            stored = policy, (critic := load_critic(source, description))
            if critic and critic.depth:
                config.critic_depth = max(critic.depth, config.critic_depth or 0)
        critic_depth = config.depth if config.critic_depth is None else config.critic_depth
        networks = (
            new_policy(self._game, config.width, config.depth),
            new_critic(self._game, config.width, critic_depth),
        )
        for network, start in zip(networks, stored, strict=False):
            network.load_state_dict(start.state_dict() if start else {}, strict=False)
        return networks

    def save(self) -> None:
        self._saved_at = self.tally.seconds
        if self._cluster.leads:
            save_run(self._folder, self._game, self.config, self.tally, self._learner, self._pool)


def _run_class(config: TrainingConfig) -> type[Run]:
    if config.algo == "sb3":
        from .sb3.run import Sb3Run  # which builds on this module

        return Sb3Run
    return Run


def _saved_run(config: TrainingConfig, folder: Path, resume: bool) -> SavedRun | None:
    if not any((folder / name).exists() for name in (RUN_FILE, POLICY_FILE)):
        return None
    if not resume:
        raise InputError(
            f"{folder} already holds a run; add --resume to continue it, or choose another folder"
        )
    saved = SavedRun(folder)
    if saved.config.scenario != config.scenario:
        raise InputError(f"{folder} holds a run on {saved.config.scenario}, not on {config.scenario}")
    with blame(folder):
        refuse_code([agent for agent in saved.config.opponents if agent not in config.opponents])
    if "algo" in config.model_fields_set and saved.config.algo != config.algo:
        raise InputError(f"{folder} holds a run of the algorithm {saved.config.algo}, not of {config.algo}")
    return saved


def _check_device(device: str) -> None:
    try:
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError):
        raise InputError(f"device: torch cannot use {device!r} on this machine") from None


def _log(board: SummaryWriter, progress: Progress) -> None:
    scalars = {f"learning/{name}": figure for name, figure in progress.figures.items()}
    scalars |= {f"win_rate/{name}": rate for name, rate in progress.win_rates.items()}
    for name, value in (scalars | {"speed/samples_per_second": progress.samples_per_second}).items():
        board.add_scalar(name, value, progress.tally.samples)
    board.flush()


@contextmanager
def _claimed(folder: Path) -> Generator[None]:
    """Two trainers in one folder would overwrite each other. The lock dies with its process."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            yield
    except Timeout:
        raise InputError(f"{folder} is in use by another training run") from None


@contextmanager
def _threads_restored() -> Generator[None]:
    threads = torch.get_num_threads()
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def _interrupt_deferred() -> Generator[threading.Event]:
    """Let Ctrl-C wait until the iteration is saved. A second one does not wait."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupted
        return

    def note(number: int, frame: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    usual = signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, usual)
    if interrupted.is_set():
        raise KeyboardInterrupt
