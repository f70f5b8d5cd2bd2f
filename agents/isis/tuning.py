"""The numbers of the difficulty levels in Isis Space."""

from ..level import Tuning

# A lower temperature makes battle plans predictable. The policy has learnt all that its critic can tell of
# one month, so the search must look further.
TUNING = Tuning(
    temperature=1,
    hard_temperature=0.65,
    lapses=0.2,
    candidates=12,
    pace=1.2e7,
    follow_up=3,
    usual_gain=0.025,
    price=0.01,
)
