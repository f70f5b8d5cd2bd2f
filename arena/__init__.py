"""Agents at a table: games, matches and their statistics."""

from .match import MatchResult, play_match
from .seating import Seating

__all__ = ["MatchResult", "Seating", "play_match"]
