"""What a tournament's games say: ratings, shares, the head-to-head matrix, seat effects and warnings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, permutations

import numpy as np

from ...engine.records import Array
from ...envs.rewards import win_shares
from ..ratings import Finishes, fit_ratings
from ..shares import share_interval
from .results import Results, ScenarioGames

_FEW_MAPS = 20
_CIRCLES_NAMED = 5
_LENGTH_BARS = 40


@dataclass(frozen=True)
class Share:
    share: float
    interval: tuple[float, float]  # 95%
    count: int  # what it is a mean of


HeadToHead = dict[str, dict[str, Share]]


@dataclass(frozen=True)
class Standing:
    name: str
    rating: float  # Elo points above the anchor
    interval: tuple[float, float]  # 95%
    ahead_of_next: float | None  # the share of resamples that rate it above the next agent
    games: int
    maps: int
    wins: Share  # for each seat that it filled; a shared first place is split
    equal_share: float  # what its wins would be among equals
    faults: int
    first_fault: str | None


@dataclass(frozen=True)
class ScenarioSummary:
    name: str
    games: int
    ties: float  # the share of games with a shared first place
    mean_turns: float
    lengths: dict[int, int]  # games, by the most turns of each range
    seats: dict[str, Share]  # each seat's wins, whoever sat there
    wins: dict[str, Share]  # each agent's


@dataclass(frozen=True)
class Sample:
    title: str
    file: str  # from the tournament's folder
    scenario: str
    map: int
    agents: list[str]  # by seat
    ranks: list[int]
    turns: int


@dataclass
class Standings:
    games: int
    seed: int
    anchor: str
    agents: list[Standing]  # the strongest first
    head_to_head: HeadToHead  # how often one finished above another; a tie is half
    scenarios: list[ScenarioSummary]
    circles: list[list[str]]  # each clearly beats the next, and the last beats the first
    faults: int
    warnings: list[str]
    replays: list[Sample] = field(default_factory=list[Sample])


def standings_of(results: Results, anchor: str) -> Standings:
    agents, head_to_head = _rank_agents(results, anchor), _head_to_head(results)
    names = [agent.name for agent in agents]
    head_to_head = {a: {b: head_to_head[a][b] for b in names if b in head_to_head[a]} for a in names}
    circles = find_circles(head_to_head)
    return Standings(
        games=sum(len(games.maps) for games in results.scenarios),
        seed=results.seed,
        anchor=anchor,
        agents=agents,
        head_to_head=head_to_head,
        scenarios=[_summarise(games, results.agents, names) for games in results.scenarios],
        circles=circles,
        faults=sum(agent.faults for agent in agents),
        warnings=list(_warnings(agents, head_to_head, circles)),
    )


def find_circles(head_to_head: HeadToHead) -> list[list[str]]:
    """Only wins whose whole interval is above a half count, as chance alone makes circles among equals."""
    beaten_by = {
        loser: [winner for winner, score in scores.items() if score.interval[1] < 0.5]
        for loser, scores in head_to_head.items()
    }
    circles: list[list[str]] = []
    while len(circles) < _CIRCLES_NAMED and (circle := _any_circle(beaten_by)):
        circles.append(circle[:-1])
        for winner, loser in pairwise(circle):
            beaten_by[loser].remove(winner)
    return circles


def _any_circle(beaten_by: dict[str, list[str]]) -> list[str] | None:
    try:
        TopologicalSorter(beaten_by).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def _rank_agents(results: Results, anchor: str) -> list[Standing]:
    names, parts = results.agents, results.scenarios
    finishes = [Finishes(games.maps, games.places, games.ranks) for games in parts]
    ratings = fit_ratings(finishes, len(names), names.index(anchor))
    order, intervals = np.argsort(-ratings.points.round(6), kind="stable").tolist(), ratings.intervals
    columns = [
        (games.places, win_shares(games.ranks), games.maps[:, None], games.faults, 1 / len(games.seat_names))
        for games in parts
    ]
    places, wins, maps, faults, equal = (
        np.concatenate([part.ravel() for part in column])
        for column in zip(*(np.broadcast_arrays(*column) for column in columns), strict=True)
    )
    shares = _shares_by(places, wins, maps)
    return [
        Standing(
            name=names[agent],
            rating=float(ratings.points[agent]),
            interval=tuple(intervals[agent].tolist()),
            ahead_of_next=None if behind is None else ratings.confidence(agent, behind),
            games=sum(int((games.places == agent).any(axis=1).sum()) for games in parts),
            maps=len(np.unique(maps[places == agent])),
            wins=shares[agent],
            equal_share=float(equal[places == agent].mean()),
            faults=int(faults[places == agent].sum()),
            first_fault=results.first_faults.get(names[agent]),
        )
        for agent, behind in zip(order, [*order[1:], None], strict=True)
    ]


def _head_to_head(results: Results) -> HeadToHead:
    names = results.agents
    scores: HeadToHead = {}
    for agent, name in enumerate(names):  # one at a time: all pairs of seats at once would fill the memory
        meetings = [meeting for games in results.scenarios for meeting in _meetings(games, agent)]
        shares = _shares_by(*map(np.concatenate, zip(*meetings, strict=True)))
        scores[name] = {names[rival]: share for rival, share in shares.items() if rival != agent}
    return scores


def _meetings(games: ScenarioGames, agent: int) -> Iterator[tuple[Array, Array, Array]]:
    """For each pair of seats: the agent's rivals, its scores against them, and the maps."""
    for ours, theirs in permutations(range(len(games.seat_names)), 2):
        rows = np.flatnonzero(games.places[:, ours] == agent)
        lead = np.sign(games.ranks[rows, theirs] - games.ranks[rows, ours])
        yield games.places[rows, theirs], (lead + 1) / 2, games.maps[rows]


def _summarise(games: ScenarioGames, names: Sequence[str], order: Sequence[str]) -> ScenarioSummary:
    wins, maps = win_shares(games.ranks), np.repeat(games.maps, len(games.seat_names))
    seats = _shares_by(np.indices(wins.shape)[1].ravel(), wins.ravel(), maps)
    agents = {
        names[agent]: share for agent, share in _shares_by(games.places.ravel(), wins.ravel(), maps).items()
    }
    width = -(-int(games.turns.max()) // _LENGTH_BARS) or 1
    lengths = np.bincount(np.maximum(games.turns - 1, 0) // width)
    return ScenarioSummary(
        name=games.name,
        games=len(wins),
        ties=float((wins.max(axis=1) < 1).mean()),
        mean_turns=float(games.turns.mean()),
        lengths={(bar + 1) * width: count for bar, count in enumerate(lengths.tolist())},
        seats={games.seat_names[seat]: share for seat, share in seats.items()},
        wins={name: agents[name] for name in order if name in agents},
    )


def _shares_by(keys: Array, scores: Array, maps: Array) -> dict[int, Share]:
    order = np.argsort(keys, kind="stable")
    found, starts = np.unique(keys[order], return_index=True)
    return {
        key: Share(float(scores[rows].mean()), share_interval(scores[rows], maps[rows]), len(rows))
        for key, rows in zip(found.tolist(), np.split(order, starts[1:]), strict=True)
    }


def _warnings(agents: list[Standing], head_to_head: HeadToHead, circles: list[list[str]]) -> Iterator[str]:
    for circle in circles:
        yield (
            f"Strengths run in a circle: {' beats '.join([*circle, circle[0]])}. "
            "One rating each cannot show that: see the head-to-head matrix."
        )
    for agent in agents:
        if agent.faults:
            yield f"Faults of {agent.name}: {agent.faults:,}. The first: {agent.first_fault}"
        if (scores := {score.share for score in head_to_head[agent.name].values()}) in ({0}, {1}):
            yield (
                f"{agent.name} always finished {'ahead' if 1 in scores else 'behind'}, "
                "so the true gap may be far wider than its rating says."
            )
    if few := [agent.name for agent in agents if agent.maps < _FEW_MAPS]:
        yield f"Below {_FEW_MAPS} maps, intervals are rough: {', '.join(few)}. Play more games."
