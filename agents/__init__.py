"""Whatever fills a seat: scripts, networks and outside programs. Only networks import torch."""

from .agent import Agent, Fault, games_at_once
from .naming import make_agent, names_code, script_names

__all__ = ["Agent", "Fault", "games_at_once", "make_agent", "names_code", "script_names"]
