"""Tiny three-seat scenarios, in which seats are put out while the game goes on."""

from pathlib import Path


def crowded(game):
    return str(Path(__file__).with_name(f"{game}.toml"))
