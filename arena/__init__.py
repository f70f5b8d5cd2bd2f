"""Agents at a table: games, matches and their statistics."""

from .match import MatchResult, play_match
from .replay import Replay, record_game
from .seating import Seating

__all__ = ["MatchResult", "Replay", "Seating", "play_match", "record_game"]
