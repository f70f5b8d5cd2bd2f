"""A training run: collect, learn, save, until the time is up."""

import signal
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock, Timeout
from torch.utils.tensorboard import SummaryWriter

from ..agents.checkpoint import POLICY_FILE, load_policy
from ..agents.naming import make_agent
from ..agents.network import Policy, new_critic, new_policy
from ..engine.games import Scenario, load_scenario
from ..engine.inputs import InputError, blame
from ..engine.machine import cores
from ..envs.batch import make_batch
from .config import TrainingConfig, refuse_code
from .pool import Pool
from .ppo import Learner, Lesson, lesson_at
from .rollout import Collector, Minibatch
from .storage import RUN_FILE, SavedRun, Tally, save_run

_MOST_THREADS = 8
_LEAST_GAMES_A_THREAD = 128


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
    with _claimed(folder), _threads_restored():
        saved = _saved_run(config, folder, resume)
        run = _run_class(saved.config if saved else config)(config, folder, saved, more_minutes)
        with (
            closing(run),
            _interrupt_deferred() as interrupted,
            SummaryWriter(str(folder / "tensorboard")) as board,
        ):
            while run.tally.seconds < 60 * run.config.minutes and not interrupted.is_set():
                progress = run.iterate()
                _log(board, progress)
                on_progress(progress)
        return run.tally


class Run:
    """Another algorithm replaces `_begin` and `_learn`."""

    def __init__(
        self, config: TrainingConfig, folder: Path, saved: SavedRun | None, more_minutes: float | None
    ) -> None:
        if saved:
            minutes = saved.tally.seconds / 60 + more_minutes if more_minutes else saved.config.minutes
            machine = {"threads": config.threads, "device": config.device}
            config, self.tally = saved.config.model_copy(update={"minutes": minutes} | machine), saved.tally
        else:
            cloning = min(config.cloning_share * config.minutes, config.cloning_minutes)
            self.tally = Tally(cloning if config.teacher else 0.0)
        self.config, self._folder = config, folder
        scenario = load_scenario(config.scenario)
        self._game = scenario.game
        _check_device(config.device)
        torch.set_num_threads(config.threads or min(cores(), _MOST_THREADS))
        # A resumed run plays new games, and none is on a seed that a person would choose for a match.
        self._random = np.random.default_rng([config.seed, self.tally.iterations])
        self._begin(scenario, saved)
        self._save()

    def _begin(self, scenario: Scenario, saved: SavedRun | None) -> None:
        config = self.config
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(config.seed)
            policy = self._first_policy(fresh=not self.tally.iterations)
            self._learner = Learner(policy, new_critic(self._game, policy.width), config)
        self._pool = Pool(config, self._game)
        if saved:
            saved.restore(self._learner, self._pool)
        self._teacher = make_agent(config.teacher) if config.teacher else None
        # Each thread plays and learns from games of its own. Torch's own threads gain less on networks this
        # small, and as they spin while they wait, one other busy process slows them many times over.
        crew = max(min(torch.get_num_threads(), config.games // _LEAST_GAMES_A_THREAD), 1)
        if config.device != "cpu" or any(agent.games_at_once for agent in self._pool.agents):
            crew = 1
        threads = max(torch.get_num_threads() // crew, 1)
        torch.set_num_threads(1)
        self._crew, self._collectors = ThreadPoolExecutor(crew), list[Collector]()
        for random in self._random.spawn(crew):
            seed = int(random.integers(2**62, 2**63))
            batch = make_batch(scenario, config.games // crew, seed, threads, reward=config.reward)
            self._collectors.append(
                Collector(batch, policy, self._learner.critic, self._pool, config, random)
            )
            self._collectors[-1].collect(1, self._teacher, 1.0)  # compiles, off the clock

    def _learn(self, lesson: Lesson) -> tuple[int, int, dict[str, float]]:
        """Collect a rollout and learn from it. Returns its samples, its games and the learner's figures."""
        teacher = self._teacher if lesson.imitation > 0 else None

        def collect(collector: Collector) -> list[Minibatch]:
            return collector.collect(self.config.steps, teacher, lesson.teacher_plays)

        minibatches = [minibatch for part in self._crew.map(collect, self._collectors) for minibatch in part]
        figures = self._learner.learn(minibatches, lesson, self._random, self._crew, len(self._collectors))
        samples = sum(int(minibatch.known.sum()) for minibatch in minibatches)
        return samples, sum(collector.games_played for collector in self._collectors), figures

    def close(self) -> None:
        for agent in self._pool.agents:
            agent.close()

    def iterate(self) -> Progress:
        config, tally, start = self.config, self.tally, time.perf_counter()
        lesson = lesson_at(config, tally.seconds / 60, tally.cloning_minutes)
        samples, games, figures = self._learn(lesson)
        tally.samples += samples
        tally.games += games
        tally.iterations += 1
        due = tally.samples >= (self._pool.snapshots_taken + 1) * config.snapshot_samples
        if due and config.snapshots and not lesson.cloning:
            self._pool.add_snapshot(self._learner.policy)
        seconds = time.perf_counter() - start
        tally.seconds += seconds
        self._save()
        tally.seconds += time.perf_counter() - start - seconds
        return Progress(
            replace(tally), config.minutes, lesson.cloning, samples / seconds, self._pool.win_rates(), figures
        )

    def _first_policy(self, fresh: bool) -> Policy:
        if not (fresh and self.config.start_from):
            return new_policy(self._game, self.config.width)
        policy, description = load_policy(Path(self.config.start_from))
        if description.game != self._game:
            raise InputError(f"start_from: {self.config.start_from} was trained on {description.game}")
        self.config.width = policy.width
        return policy.train()

    def _save(self) -> None:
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
