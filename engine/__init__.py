"""The rules of every game, their scenarios, and what each seat knows."""

from .games import GAMES, Scenario, adjudicate, load_scenario
from .inputs import InputError

__all__ = ["GAMES", "InputError", "Scenario", "adjudicate", "load_scenario"]
