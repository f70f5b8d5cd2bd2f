"""Copy one game into another batch: it goes on identically, or with new dice."""

import numpy as np

from starseat.agents import make_agent
from starseat.arena import Seating
from starseat.envs import Batch, make_batch


def first_seat_wins(batch: Batch) -> float:
    ranks = Seating(batch, [make_agent("scripted")], np.zeros((batch.games, batch.seats), int)).play_out()
    return float((ranks[:, 0] == 1).mean())


game = make_batch("jaehadar/skirmish", games=1, seed=3, autoreset=False)
game.reset()
for _ in range(10):
    game.step(game.sample_actions())
snapshot = game.clone()
print(f"The game itself: {first_seat_wins(game):.0%}")

copies = make_batch("jaehadar/skirmish", games=200, autoreset=False)
copies.restore(snapshot)
print(f"200 exact copies: {first_seat_wins(copies):.0%}")
copies.restore(snapshot, seed=1)
print(f"200 copies with new dice: {first_seat_wins(copies):.0%}")
