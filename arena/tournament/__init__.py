"""Tournaments: many agents, stored games, ratings and a report."""

from .run import run_tournament
from .standings import Standings

__all__ = ["Standings", "run_tournament"]
