"""Seat the Python bots of bots.py, and a program in another language."""

import shlex
from pathlib import Path

from starseat.agents import make_agent
from starseat.arena import play_match

HERE = Path(__file__).parent

for scenario, name in (
    ("isis/skirmish", f"py:{HERE / 'bots.py'}:Settler"),
    ("jaehadar/skirmish", f"py:{HERE / 'bots.py'}:Bully"),
    ("isis/skirmish", f"cmd:sh {shlex.quote(str(HERE / 'sleeper.sh'))}"),
):
    result = play_match(scenario, make_agent(name, move_seconds=2), make_agent("random"), games=6)
    print(f"{name} wins {result.win_share:.0%} against random on {scenario}, with {result.faults} faults")
