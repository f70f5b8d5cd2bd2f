"""Record games, save them, and read back the transitions of the winners."""

import tempfile
from pathlib import Path

import numpy as np

from starseat.agents import make_agent
from starseat.arena import Dataset, record_dataset

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "games.npz")
    record_dataset("isis/skirmish", [make_agent("scripted"), make_agent("random")], games=20).save(path)
    data = Dataset.load(path)

rows = np.flatnonzero((data.rank == 1) & ~data.done)
observation, action, next_observation = data.observation[rows], data.action[rows], data.observation[rows + 1]
print(f"{len(data)} decisions; the winners' transitions: {observation.shape} {action.shape}")
for index, name in enumerate(data.header.agents):
    print(f"{name}: mean return {data.reward[data.agent == index].sum() / data.header.games:+.2f}")
