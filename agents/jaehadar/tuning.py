"""The numbers of the difficulty levels in the Jae'Hadar System Conflict."""

from ..level import Tuning

# The policy has learnt all that its critic can tell in mid-turn, so most trials run to the turn's end.
TUNING = Tuning(
    temperature=0.5,
    hard_temperature=0.5,
    lapses=0.2,
    candidates=4,
    pace=4e6,
    follow_up=16,
    usual_gain=0.03,
    price=0.008,
)
