"""Ratings fitted to all games at once, by the Plackett-Luce model, with a bootstrap over seeds.

The model picks a game's winner with a chance in proportion to each seat's strength, then the second from the
rest, and so on. With two seats it is the Bradley-Terry model, on which Elo's scale is built.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, groupby
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..engine.records import Array

ELO = 400 / math.log(10)
PRIOR = 0.5  # each agent's wins, and its losses, against an imagined average agent

_MOST_GROUPS = 1000  # more seeds than this are resampled in bundles, so the cost does not grow with them
_NUMBERS_AT_ONCE = 2_000_000
_MOST_STEPS = 500
_TOLERANCE = 1e-7
_LEAST_PRIOR = 2e-4  # of its usual weight: a resample without any would have no finite fit


class Finishes(NamedTuple):
    """Games with the same number of seats."""

    seeds: Array  # [games]: games of one seed are resampled together
    places: Array  # [games, seats]: the agent in each seat; one agent may have several
    ranks: Array  # [games, seats]: from 1, equal where tied


class Ratings(NamedTuple):
    """In Elo points above the anchor."""

    points: Array  # [agents]
    resampled: Array  # [resamples, agents]

    @property
    def intervals(self) -> Array:
        """[agents, 2]: 95%."""
        return np.quantile(self.resampled, [0.025, 0.975], axis=0).T

    def confidence(self, stronger: int, weaker: int) -> float:
        """The share of resamples that put them in this order."""
        return float((self.resampled[:, stronger] > self.resampled[:, weaker]).mean())


def fit_ratings(
    finishes: Sequence[Finishes], agents: int, anchor: int = 0, resamples: int = 1000, prior: float = PRIOR
) -> Ratings:
    """The result depends on which games there are, not on their order.

    The bootstrap is Rubin's: it reweights the seeds, and the prior's games too. Drawing seeds alone would
    find an unbeaten agent unbeaten every time, and give it a narrow interval.
    """
    evidence = _Evidence(finishes, agents)
    best = evidence.fit(np.ones((evidence.groups, 1)), np.full((2, agents, 1), prior), np.zeros((agents, 1)))
    random = np.random.default_rng(0)
    weights = random.exponential(size=(evidence.groups, resamples))
    priors = np.maximum(random.gamma(prior, size=(2, agents, resamples)), prior * _LEAST_PRIOR)
    at_once = max(_NUMBERS_AT_ONCE // max(evidence.size, agents**2), 1)
    parts = (slice(start, start + at_once) for start in range(0, resamples, at_once))
    fits = np.hstack([best, *(evidence.fit(weights[:, part], priors[..., part], best) for part in parts)])
    points = ELO * (fits - fits[anchor]).T
    return Ratings(points[0], points[1:])


class _Evidence:
    """All that the likelihood needs, by group of seeds: who was picked, and from which fields of agents."""

    def __init__(self, finishes: Sequence[Finishes], agents: int) -> None:
        seeds = np.unique(np.concatenate([part.seeds for part in finishes]))
        self.groups = min(len(seeds), _MOST_GROUPS)
        fields: dict[tuple[int, ...], int] = {}
        picks, offers = defaultdict[Any, float](float), defaultdict[Any, float](float)
        tallies, first = list[Array](), 0
        for part in finishes:
            outcomes, which = _distinct_rows(np.sort(part.ranks.astype(np.int32) * agents + part.places))
            for column, outcome in enumerate(outcomes.tolist(), first):
                for field, tied, chance in _picks([divmod(seat, agents) for seat in outcome]):
                    offers[fields.setdefault(field, len(fields)), column] += chance
                    for agent in tied:
                        picks[agent, column] += chance / len(tied)
            tallies.append(np.stack([first + which, np.searchsorted(seeds, part.seeds) % self.groups]))
            first += len(outcomes)
        cells = np.hstack(tallies)
        counts = sparse.csr_array((np.ones(cells.shape[1]), tuple(cells)), (first, self.groups))
        self.size = len(fields)
        self._picks = _matrix(picks, agents, first) @ counts
        self._offers = _matrix(offers, self.size, first) @ counts
        members = Counter((row, agent) for field, row in fields.items() for agent in field)
        pairs = Counter((a * agents + b, row) for field, row in fields.items() for a in field for b in field)
        self._members, self._pairs = _matrix(members, self.size, agents), _matrix(pairs, agents**2, self.size)

    def fit(self, weights: Array, priors: Array, start: Array) -> Array:
        """Log strengths [agents, fits] by Newton's method, for a column of weights and priors each."""
        picks, offers = self._picks @ weights + priors[0], self._offers @ weights
        logs, unsettled = np.broadcast_to(start, picks.shape).copy(), np.arange(picks.shape[1])
        for _ in range(_MOST_STEPS):
            step = self._step(*(part[..., unsettled] for part in (logs, picks, offers, priors.sum(axis=0))))
            reach = np.maximum(step.max(axis=0), 0) - np.minimum(step.min(axis=0), 0) + 1e-300
            # A step shortened like this always raises a logistic likelihood, so no line search is needed.
            logs[:, unsettled] += step * np.log1p(reach) / reach
            if not len(unsettled := unsettled[reach > _TOLERANCE]):
                break
        return logs

    def _step(self, logs: Array, picks: Array, offers: Array, prior_games: Array) -> Array:
        strengths, agents = np.exp(logs), len(logs)
        totals, above_average = self._members @ strengths, strengths / (1 + strengths)
        expected = strengths * (self._members.T @ (offers / totals))
        together = (self._pairs @ (offers / totals**2)).reshape(agents, agents, -1)
        curvature = -together * strengths * strengths[:, None]
        curvature[np.diag_indices(agents)] += expected + prior_games * above_average / (1 + strengths)
        slope = picks - expected - prior_games * above_average
        return np.linalg.solve(curvature.T, slope.T[..., None])[..., 0].T


def _picks(outcome: list[tuple[int, int]]) -> Iterator[tuple[tuple[int, ...], list[int], float]]:
    """For sorted (rank, agent) pairs: each field picked from, those of whom one is picked, and the weight.

    A tie counts as every order of the tied seats, in equal parts.
    """
    behind = [agent for _, agent in outcome]
    for _, seats in groupby(outcome, lambda seat: seat[0]):
        tied = [agent for _, agent in seats]
        behind = behind[len(tied) :]
        for count in range(1 if behind else 2, len(tied) + 1):
            for left in combinations(tied, count):
                yield tuple(sorted([*left, *behind])), list(left), 1 / math.comb(len(tied), count)


def _distinct_rows(rows: Array) -> tuple[Array, Array]:
    """`np.unique(axis=0)` with its inverse, which NumPy is slow at."""
    keys = np.zeros(len(rows), np.int64)
    for column in rows.T:
        keys = np.unique(keys * (int(column.max()) + 1) + column, return_inverse=True)[1]
    return rows[np.unique(keys, return_index=True)[1]], keys


def _matrix(cells: Mapping[Any, float], rows: int, columns: int) -> Any:
    return sparse.csr_array((list(cells.values()), tuple(np.array(list(cells)).T)), (rows, columns), float)
