"""The odds against a calculation in fractions, and the engine's dice against the odds."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from jaehadar_cases import position, started
from scipy import stats

from starseat.engine import InputError
from starseat.engine.jaehadar.dice import rolled
from starseat.engine.jaehadar.odds import battle_odds
from starseat.envs.jaehadar.actions import ONE, attack_choice

MARGINS = Counter(a + b - c - d for a, b, c, d in product(range(6), repeat=4) if a + b != c + d)


@cache
def endings(attackers, defenders):
    """The chance of each final count of attackers less defenders."""
    if attackers <= 0 or defenders <= 0:
        return {max(attackers, 0) - max(defenders, 0): Fraction(1)}
    chances = Counter()
    for margin, ways in MARGINS.items():
        for ending, chance in endings(attackers + min(margin, 0), defenders - max(margin, 0)).items():
            chances[ending] += chance * ways / MARGINS.total()
    return chances


@pytest.mark.parametrize(("attackers", "defenders"), [(1, 0), (1, 1), (1, 12), (5, 2), (12, 4), (11, 13)])
def test_the_odds_are_exact(attackers, defenders):
    chances = endings(attackers, defenders).items()
    expected = [
        float(sum(chance * worth(ending) for ending, chance in chances))
        for worth in (lambda end: end > 0, lambda end: max(end, 0), lambda end: max(-end, 0))
    ]
    assert list(battle_odds(attackers, defenders)) == pytest.approx(expected, abs=1e-12)


def test_beyond_a_thousand_the_odds_carry_on_smoothly():
    assert battle_odds(1001, 951) == pytest.approx(battle_odds(1000, 950), rel=0.005)
    assert battle_odds(10**6, 10**6).win == pytest.approx(0.5)
    assert battle_odds(10**6, 1) == pytest.approx((1, 10**6 - 3.09, 0), abs=0.01)
    assert battle_odds(10**6, 0) == (1, 10**6, 0)


@pytest.mark.parametrize("sides", [(0, 1), (1, -1), (1.5, 1), (2**31, 1)])
def test_impossible_battles_are_refused(sides):
    with pytest.raises(InputError, match="must be a whole number"):
        battle_odds(*sides)


def test_each_side_rolls_two_fair_dice_apart_from_the_other():
    attack, defence = rolled(np.array([7], np.uint64), np.arange(200_000))
    ways = 6 - abs(np.arange(2, 13) - 7)
    counts = np.bincount((attack - 2) * 11 + defence - 2)
    assert stats.chisquare(counts, np.outer(ways, ways).ravel() * 200_000 / 1296).pvalue > 0.001


@pytest.mark.parametrize(("attackers", "defenders"), [(1, 1), (3, 7), (12, 9)])
def test_battles_end_as_the_odds_say(attackers, defenders):
    before = position(f"R2 R{attackers + 1} -{defenders} -1 B1 B1", under_way={"stage": "attack"})
    batch = started(before, games=20_000, seed=attackers)
    batch.step(np.full(batch.games, attack_choice(5, ONE, 1)))
    field = batch.arrays.provinces[:, 2]
    counts = Counter(np.where(field["owner"] == 0, field["divisions"], -field["divisions"]).tolist())
    chances = endings(attackers, defenders)
    assert set(counts) <= set(chances)
    expected = [float(chance) * batch.games for chance in chances.values()]
    assert stats.chisquare([counts[ending] for ending in chances], expected).pvalue > 0.001
