"""Recorded games that several test files share."""

from copy import deepcopy
from functools import cache

from starseat.agents import make_agent
from starseat.arena.replay import record_game


@cache
def _played(game):
    return record_game(f"{game}/skirmish", [make_agent("scripted"), make_agent("random")], seed=1)


def recorded(game):
    return deepcopy(_played(game))
