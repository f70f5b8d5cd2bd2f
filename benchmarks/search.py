"""What a search needs: cloning a game, restoring it, and sampling what is hidden."""

from starseat.agents import make_agent
from starseat.envs import make_batch

from .play import games_for
from .scenarios import LARGEST, USUAL, by_game
from .table import Row, Table, Trial
from .timing import milliseconds

_STEPS = {"isis": 12, "jaehadar": 60}


def measure(trial: Trial) -> Row:
    batch, script = make_batch(trial.scenario, 1, autoreset=False), make_agent("scripted")
    batch.reset()
    for _ in range(_STEPS[batch.scenario.game]):
        batch.step(script.act(batch))
    places = games_for(trial.scenario) // 4
    copies, snapshot = make_batch(trial.scenario, places, autoreset=False), batch.clone(0)
    return {
        "Places": places,
        "Bytes a game": sum(rows.nbytes for rows in snapshot.rows),
        "`clone`": 1000 * milliseconds(trial, lambda: batch.clone(0)),
        "`restore`": 1000 * milliseconds(trial, lambda: copies.restore(snapshot)) / places,
        "`sample_states`": 1000 * milliseconds(trial, lambda: copies.sample_states(snapshot, 0)) / places,
    }


TABLES = [
    Table(
        "Search",
        "Microseconds a game, from one game in mid-play into many places, new observations included.",
        measure,
        by_game(USUAL, ("isis/four",), LARGEST),
    )
]
