"""What clone, restore and sample_states cost, from one game in mid-play."""

from collections.abc import Callable
from timeit import repeat

from starseat.agents import make_agent
from starseat.envs import make_batch

PLACES = 256


def microseconds(work: Callable[[], object]) -> float:
    return min(repeat(work, number=1, repeat=10)) * 1e6


def measure(scenario: str, steps: int) -> str:
    batch, script = make_batch(scenario, 1, autoreset=False), make_agent("scripted")
    batch.reset()
    for _ in range(steps):
        batch.step(script.act(batch))
    copies, snapshot = make_batch(scenario, PLACES, autoreset=False), batch.clone(0)
    return (
        f"{scenario}: {sum(rows.nbytes for rows in snapshot.rows):,} bytes, "
        f"clone {microseconds(lambda: batch.clone(0)):.0f} µs, "
        f"restore {microseconds(lambda: copies.restore(snapshot)) / PLACES:.0f} µs a game, "
        f"sample_states {microseconds(lambda: copies.sample_states(snapshot, 0)) / PLACES:.0f} µs a game"
    )


if __name__ == "__main__":
    for name, played in (("isis/duel", 12), ("isis/four", 12), ("jaehadar/standard", 60)):
        print(measure(name, played))
