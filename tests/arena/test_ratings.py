"""Ratings, on results simulated from known strengths."""

from itertools import permutations

import choix
import numpy as np
import pytest

from starseat.arena.ratings import ELO, PRIOR, Finishes, fit_ratings

TRUTH = np.array([0.0, 60, -120, 250, 130])
AGENTS = len(TRUTH)


def simulated(maps, seats, seed, mood=0.0):
    """Each map is played once for each seat. With `mood` 1, its games all end alike."""
    random = np.random.default_rng(seed)
    places = np.repeat(np.argsort(random.random((maps, AGENTS)))[:, :seats], seats, axis=0)
    own, shared = random.gumbel(size=places.shape), random.gumbel(size=(maps, seats)).repeat(seats, axis=0)
    alike = (random.random(maps) < mood).repeat(seats)[:, None]
    showing = TRUTH[places] / ELO + np.where(alike, shared, own)
    return Finishes(np.arange(maps).repeat(seats), places, np.argsort(np.argsort(-showing)) + 1)


def finishes(*games):
    """Each game is (agents, ranks), on a map of its own."""
    return Finishes(np.arange(len(games)), *map(np.array, zip(*games, strict=True)))


@pytest.mark.parametrize("seats", [2, 4])
def test_known_strengths_are_recovered(seats):
    ratings = fit_ratings([simulated(20_000, seats, seed=1)], AGENTS, anchor=1, resamples=20)
    assert ratings.points == pytest.approx(TRUTH - TRUTH[1], abs=8)
    assert ratings.intervals[1].tolist() == [0, 0]


@pytest.mark.parametrize(("maps", "seats", "mood"), [(60, 2, 0.0), (200, 2, 1.0), (60, 4, 0.5)])
def test_intervals_cover_the_truth_95_times_in_100(maps, seats, mood):
    fits = (fit_ratings([simulated(maps, seats, seed, mood)], AGENTS, resamples=300) for seed in range(120))
    low, high = np.array([fit.intervals[1:] for fit in fits]).transpose(2, 0, 1)
    assert 0.91 < ((low < TRUTH[1:]) & (high > TRUTH[1:])).mean() < 0.98


def test_bundling_many_maps_keeps_the_width_of_an_interval():
    random, count = np.random.default_rng(0), 8000
    first_wins = random.random(count) < 0.5
    games = Finishes(
        np.arange(count), np.tile([0, 1], (count, 1)), np.where(first_wins[:, None], [1, 2], [2, 1])
    )
    low, high = fit_ratings([games], 2).intervals[1]
    assert high - low == pytest.approx(2 * 1.96 * ELO * 2 / count**0.5, rel=0.1)


def test_the_order_of_the_games_changes_nothing():
    games = simulated(1200, 3, seed=2)
    order = np.random.default_rng(0).permutation(len(games.seeds))
    shuffled = Finishes(games.seeds[order], games.places[order, ::-1], games.ranks[order, ::-1])
    first, second = (fit_ratings([part], AGENTS, resamples=50) for part in (games, shuffled))
    assert np.array_equal(first.points, second.points)
    assert np.array_equal(first.resampled, second.resampled)


def test_the_fit_agrees_with_choix():
    parts = [simulated(150, seats, seed=seats) for seats in (2, 4)]
    orders = [
        row for part in parts for row in np.take_along_axis(part.places, part.ranks.argsort(), 1).tolist()
    ]
    plain = choix.ilsr_rankings(AGENTS, orders)
    ours = fit_ratings(parts, AGENTS, resamples=0, prior=1e-6).points
    assert ours == pytest.approx(ELO * (plain - plain[0]), abs=0.01)

    # The prior is games against one more agent; every game is doubled, to make its halves whole.
    imagined = [pair for agent in range(AGENTS) for pair in permutations([agent, AGENTS])]
    with_prior = choix.ilsr_rankings(AGENTS + 1, orders * round(1 / PRIOR) + imagined)[:AGENTS]
    ours = fit_ratings(parts, AGENTS, resamples=0).points
    assert ours == pytest.approx(ELO * (with_prior - with_prior[0]), abs=0.01)


def test_a_tie_counts_as_every_order_of_the_tied_in_equal_parts():
    table, other = [0, 1, 2, 3], [([0, 1, 2, 3], [2, 4, 1, 3])]
    tied = finishes(*[(table, [1, 1, 1, 4])] * 6, *[(table, [3, 1, 3, 2])] * 2, *other)
    untied = [(table, [*order, 4]) for order in permutations([1, 2, 3])]
    untied = finishes(*untied, (table, [3, 1, 4, 2]), (table, [4, 1, 3, 2]), *other)
    assert fit_ratings([tied], 4).points == pytest.approx(fit_ratings([untied], 4).points, abs=1e-4)
    assert fit_ratings([finishes(*[([0, 1], [1, 1])] * 9)], 2).points == pytest.approx([0, 0], abs=1e-6)


def test_an_agent_in_several_seats_gains_nothing_by_it():
    games = finishes(*(([0, 1, 1], ranks) for ranks in permutations([1, 2, 3])))
    assert fit_ratings([games], 2).points == pytest.approx([0, 0], abs=1e-6)


def test_an_unbeaten_agent_has_a_finite_rating_and_room_above_it():
    few, many = (fit_ratings([finishes(*[([0, 1], [2, 1])] * count)], 2) for count in (10, 5000))
    assert 0 < few.intervals[1, 0] < few.points[1] < many.points[1] < 2000
    assert np.isfinite(many.resampled).all()
    assert many.intervals[1, 1] > many.points[1] + 400
