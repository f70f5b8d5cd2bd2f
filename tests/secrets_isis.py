"""Changes everything that is hidden from one seat."""

import numpy as np


def change_secrets(batch, seat, random):
    """Scramble, in every game and in place, all that `seat` cannot know. The games stay playable."""
    games, knowledge = batch.arrays, batch.knowledge
    fleets = games.fleets
    hostile = (fleets["seat"] != seat) & (np.arange(fleets.shape[1]) < games.state["fleet_count"][:, None])
    count = hostile.sum()
    somewhere = random.integers(games.systems.shape[1], size=count)
    fleets["sector"][hostile] = fleets["destination"][hostile] = games.systems["sector"][
        hostile.nonzero()[0], somewhere
    ]
    fleets["hp"][hostile] = random.integers(1, 26, count)
    fleets["mettle"][hostile] = random.integers(0, 11, count)
    fleets["cargo"][hostile] = random.integers(0, 9, (count, 3))
    fleets["plan"][hostile] = random.integers(0, 2, (count, 5, 4))
    foreign = games.systems["owner"] != seat
    games.systems["stock"][foreign] = random.integers(0, 60, (foreign.sum(), 4))
    others = np.arange(batch.seats) != seat
    games.empires["next_fleet"][:, others] += 7
    knowledge.memory["habits"][:, others] += random.integers(0, 9, (5, 3))
    knowledge.memory["contact_count"][:, others] = 0
    knowledge.systems["stock"][:, others] += 3
    knowledge.looked[:, others] = 0
