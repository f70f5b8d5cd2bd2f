"""Agents at a table: games, matches and their statistics."""

from .dataset import Dataset, record_dataset
from .match import MatchResult, play_match
from .replay import Replay, record_game
from .seating import Seating, at_table, complete_orders

__all__ = [
    "Dataset",
    "MatchResult",
    "Replay",
    "Seating",
    "at_table",
    "complete_orders",
    "play_match",
    "record_dataset",
    "record_game",
]
