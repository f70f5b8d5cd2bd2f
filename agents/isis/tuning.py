"""The numbers of the difficulty levels in Isis Space."""

from ..level import Tuning

TUNING = Tuning(temperature=1, lapses=0.2, candidates=32, pace=4e7, follow_up=0, usual_gain=0.01, price=0.01)
