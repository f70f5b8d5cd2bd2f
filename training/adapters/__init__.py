"""Thin adapters for libraries that are optional extras: `starseat[torchrl]` and `starseat[rllib]`."""
