"""Self-play training."""

from .config import TrainingConfig, load_config
from .run import Progress, train

__all__ = ["Progress", "TrainingConfig", "load_config", "train"]
