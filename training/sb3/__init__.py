"""Stable-Baselines3 on the batch: a VecEnv, a MaskablePPO policy, self-play, and export to a seat."""

from .export import export, load_model
from .model import make_model
from .policy import StarseatPolicy
from .self_play import SelfPlay
from .vec_env import SeatVecEnv

__all__ = ["SeatVecEnv", "SelfPlay", "StarseatPolicy", "export", "load_model", "make_model"]
