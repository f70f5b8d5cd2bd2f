"""Names the parts of a flat observation."""

import math
from typing import Annotated, Any, NamedTuple, get_type_hints

import numpy as np

from ..engine.kernel import small_kernel, wide_kernel
from ..engine.records import Array, dtype_of

Feature = Annotated[float, np.float32]
FEATURE_BOUND = 4.0


@small_kernel
def scaled(value: float, usual: float) -> float:
    """A feature that is about 1 at its usual size, and never leaves the observation space."""
    return min(max(value * (1 / usual), -FEATURE_BOUND), FEATURE_BOUND)


@wide_kernel
def rescale(features: Array, scales: Array) -> None:
    """`scaled` for a whole observation written in the rules' own units: far quicker than one by one."""
    bound = np.float32(FEATURE_BOUND)
    for place in range(len(features)):
        features[place] = min(max(features[place] * scales[place], -bound), bound)


def _usual_sizes(record: type) -> tuple[float, ...]:
    """A field written `Annotated[Feature, 25.0]` is divided by 25."""
    notes = {
        name: hint.__metadata__[-1] for name, hint in get_type_hints(record, include_extras=True).items()
    }
    counts = {name: math.prod(dtype_of(record)[name].shape) for name in notes}
    return tuple(
        note if isinstance(note, float) else 1.0 for name, note in notes.items() for _ in range(counts[name])
    )


def feature_names(record: type) -> tuple[str, ...]:
    """The floats of a record of Features, in order; an array field gives `name_0`, `name_1`..."""
    dtype = dtype_of(record)
    return tuple(
        f"{name}_{index}" if dtype[name].shape else name
        for name in dtype.names or ()
        for index in range(math.prod(dtype[name].shape))
    )


class Block(NamedTuple):
    """A table of floats. `features` names its last axis, unless that runs over pieces or places."""

    shape: tuple[int, ...]
    features: tuple[str, ...] = ()
    usual: tuple[float, ...] | float = 1.0  # what `rescale` divides each feature by

    @classmethod
    def of(cls, record: type, *rows: int) -> "Block":
        names = feature_names(record)
        return cls((*rows, len(names)), names, _usual_sizes(record))


class Layout:
    """Blocks laid end to end."""

    def __init__(self, **blocks: Block) -> None:
        self.blocks = blocks
        ends = np.cumsum([math.prod(block.shape) for block in blocks.values()]).tolist()
        self.bounds: tuple[int, ...] = (0, *ends)
        self.size = self.bounds[-1]
        usual = [np.broadcast_to(block.usual, block.shape).ravel() for block in blocks.values()]
        self.scales = (1 / np.concatenate(usual)).astype(np.float32)

    def views(self, flat: Any) -> dict[str, Any]:
        """Each block of an array or tensor, in its own shape, without copying. Leading axes stay."""
        return {
            name: flat[..., start:end].reshape(*flat.shape[:-1], *block.shape)
            for (name, block), start, end in zip(
                self.blocks.items(), self.bounds, self.bounds[1:], strict=False
            )
        }

    def feature(self, flat: Any, block: str, name: str) -> Any:
        """One feature of every row of a block, such as `feature(observation, "fleets", "hp")`."""
        return self.views(flat)[block][..., self.blocks[block].features.index(name)]
