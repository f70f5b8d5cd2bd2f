"""Whatever fills a seat: scripts and networks. Only networks import torch."""

from .agent import Agent
from .naming import make_agent, script_names

__all__ = ["Agent", "make_agent", "script_names"]
