import pytest
import torch

from starseat.agents.isis.neighbours import NEAR_MONTHS, within_months
from starseat.engine.isis.routes import JUMPING
from starseat.envs import make_batch


@pytest.mark.parametrize("scenario", ["isis/duel", "isis/grand", *(f"isis/varied-3-{n}" for n in range(8))])
def test_systems_are_as_near_as_the_engines_routes_say(scenario):
    batch = make_batch(scenario, 1)
    batch.reset()
    sectors, places = batch.arrays.sectors[0], batch.arrays.systems[0]["sector"]
    months = torch.tensor(batch.knowledge.routes[0][places]["months"][..., JUMPING])
    terrain = torch.tensor(sectors["terrain"].copy()).view(1, -1, batch.menus.width)
    columns, rows = (torch.tensor(sectors[places][name][None].copy()) for name in ("column", "row"))
    near = within_months(terrain, columns, rows, batch.scenario.opening.grid == "hex")[:, 0]
    assert near.any()
    for limit in range(1, NEAR_MONTHS + 1):
        assert torch.equal(near[limit - 1], (months > 0) & (months <= limit))
