"""A training run's settings, from TOML."""

import os
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ..agents.checkpoint import MAX_DEPTH, MAX_WIDTH
from ..agents.naming import built_in_name, names_code
from ..configs import shipped
from ..engine.games import load_scenario
from ..engine.inputs import (
    InputError,
    Json,
    Keyword,
    Model,
    between,
    blame,
    format_version,
    read_file,
    validate,
)

FORMAT_VERSION = 1
MAX_MINUTES = 1_000_000


def _number(least: float, most: float) -> Any:
    return Field(strict=True, ge=least, le=most)


Share = Annotated[float, _number(0, 1)]
Weight = Annotated[float, _number(0, 100)]


class _Settings(Model):
    """Each checked alone: those of a file need only agree once the shipped ones have filled its gaps."""

    version: Annotated[int, between(1), format_version(FORMAT_VERSION)] = 1
    scenario: str
    algo: Annotated[Literal["native", "sb3"], Keyword] = "native"  # our PPO, or Stable-Baselines3's
    minutes: Annotated[float, _number(0, MAX_MINUTES), Field(gt=0)] = 10.0
    seed: Annotated[int, between(0, 2**63 - 1)] = 0
    threads: Annotated[int, between(1, 1024)] | None = None  # by default every core, up to 8
    device: Annotated[str, Keyword] = "cpu"  # of the networks, and for CUDA of the games too
    width: Annotated[int, between(8, MAX_WIDTH)] = 64
    depth: Annotated[int, between(0, MAX_DEPTH)] = 0
    critic_depth: Annotated[int, between(0, MAX_DEPTH)] | None = None  # by default, `depth`
    start_from: str | None = None  # a run or checkpoint whose policy is trained on, in place of a new one

    more_scenarios: Annotated[list[str], Field(max_length=64)] = Field(default_factory=list)
    varied: Annotated[int, between(0, 64)] = 0  # how many drawn scenarios are in play too, each for a while
    varied_seats: Annotated[list[Annotated[int, between(2, 8)]], Field(max_length=64)] = Field(
        default_factory=list
    )
    varied_share: Annotated[float, _number(0, 1), Field(gt=0, lt=1)] = 0.6  # of the draws for a round
    scenarios_a_round: Annotated[int, between(1, 64)] = 1
    maps: Annotated[int, between(1, 1 << 17)] | None = None  # of a generator; by default, one for each game

    games: Annotated[int, between(1, 1 << 17)] = 768  # played at once; one step of them is one minibatch
    steps: Annotated[int, between(2, 1024)] = 24  # collected before each round of learning
    head_start: Annotated[int, between(0, 10_000)] = 0  # the most steps that a script first plays of a batch
    epochs: Annotated[int, between(1, 32)] = 1
    keep: Annotated[float, _number(0.01, 1)] = 1.0  # the share of a round's samples that is learnt from
    rehearsals: Annotated[int, between(0, 32)] = 0  # other actions tried for each sample, in Isis
    settled: Annotated[float, _number(0, 0.25)] = 0.0  # most games end once they are this near to certain
    reward: Annotated[Literal["win", "rank"], Keyword] = "win"
    discount: Share = 0.995  # for each month or round, however many decisions it takes
    turn_lambda: Share = 0.85  # GAE's lambda, for each month or round
    decision_lambda: Share = 1.0  # and for each decision
    value_lambda: Share = 0.85  # for each month or round in the critic's targets, which bear noise better
    learning_rate: Share = 1e-3
    final_learning_rate: Share = 1e-4  # reached at the end of `minutes`
    clip: Share = 0.2
    entropy: Weight = 0.002  # for each live head, at even chances
    final_entropy: Weight | None = None

    teacher: str | None = "scripted"  # a script or a policy; "none" for no cloning
    cloning_share: Share = 0.3  # of `minutes`, spent on copying the teacher alone...
    cloning_minutes: Annotated[float, _number(0, MAX_MINUTES)] = 2.0  # ...but no longer than this
    cloning_learning_rate: Share = 5e-3
    imitation: Weight = 0.05  # the pull towards the teacher afterwards, which fades to 0...
    imitation_share: Share = 0.5  # ...over this share of the remaining time

    opponents: Annotated[list[str], Field(max_length=64)] = Field(default_factory=lambda: ["scripted"])
    variants: Annotated[int, between(0, 256)] = 0  # more opponents: the listed scripts with random numbers
    takeovers: Share = 0.0  # the chance that a script plays the learner's first months or rounds
    self_play: Share = 0.3  # the chance that another seat is the learner too
    snapshot_play: Share = 0.15  # that it is one of the learner's past selves
    snapshots: Annotated[int, between(0, 64)] = 3  # how many are kept
    snapshot_samples: Annotated[int, between(1)] = 2_000_000  # between one and the next
    promotion_games: Annotated[int, between(0, 1_000_000)] = 0  # the most that a snapshot's trial may take
    exploiter_share: Annotated[float, _number(0, 0.9)] = 0.0  # of the samples
    exploiter_samples: Annotated[int, between(1)] = 10_000_000  # for each exploiter


class TrainingConfig(_Settings):
    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.self_play + self.snapshot_play > 1:
            raise ValueError("self_play and snapshot_play add up to more than 1")
        if self.exploiter_share and not self.snapshots:
            raise ValueError("exploiter_share: exploiters need places among the snapshots")
        if self.algo == "sb3" and (self.more_scenarios or self.varied or self.exploiter_share):
            raise ValueError("algo: sb3 trains on one scenario, and without exploiters")
        if self.rehearsals and (self.keep < 1 or any(map(names_code, self.opponents))):
            raise ValueError("rehearsals: they need keep = 1, and no code among the opponents")
        if self.teacher and names_code(self.teacher):
            raise ValueError("teacher: a program gives orders, not choices, so it cannot be cloned")
        if self.teacher and self.teacher.strip().lower() == "none":
            self.teacher = None
        return self


def load_config(source: str | Path, allow_code: bool = False, **changes: Any) -> TrainingConfig:
    """Settings for a scenario, or from a config file. What a file leaves out comes from the shipped ones.

    A game's `configs/training/GAME/default.toml` applies first, then the file named for the scenario.
    """
    path, written = Path(source), {"scenario": str(source)}
    content = read_file(path) if path.suffix.lower() == ".toml" else None
    if is_config := content is not None and not any(key.lower() == "game" for key in content):
        with blame(path):
            written = validate(_Settings, content).model_dump(exclude_unset=True)
            if not allow_code:
                refuse_code(written.get("opponents", []))
        written = _relative_to(path.parent, written)
    scenario, files = load_scenario(written["scenario"]), shipped("training")
    settings: Json = {}
    for name in (f"{scenario.game}/default", scenario.name):
        settings |= read_file(files[name]) if name in files else {}
    settings |= _relative_to(Path(), written) | {
        key: value for key, value in changes.items() if value is not None
    }
    validate(_Settings, settings)  # a wrong option is not the file's fault
    with blame(path) if is_config else nullcontext():
        return validate(TrainingConfig, settings)


def refuse_code(agents: list[str]) -> None:
    for agent in filter(names_code, agents):
        raise InputError(f"opponents: {agent[:200]!r} is code, which runs only with --allow-code")


def _relative_to(folder: Path, written: Json) -> Json:
    """Files are named from the config's folder, and made absolute so that a run resumes from anywhere."""
    reserved = {*shipped("scenarios"), "none"}

    def locate(name: Any) -> Any:
        if isinstance(name, list):
            return [locate(item) for item in name]
        if not isinstance(name, str) or name in reserved or built_in_name(name):
            return name
        is_path = os.path.exists(folder / name)  # noqa: PTH110
        return str((folder / name).resolve()) if is_path else name

    return written | {
        key: locate(written[key])
        for key in ("scenario", "more_scenarios", "start_from", "teacher", "opponents")
        if key in written
    }
