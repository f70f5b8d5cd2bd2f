"""The numbers of the difficulty levels in the Jae'Hadar System Conflict."""

from ..level import Tuning

TUNING = Tuning(temperature=0.5, lapses=0.2, candidates=4, pace=6e6, follow_up=3, usual_gain=0.02, price=0.01)
