"""An action is one choice for each head. A mask lays the heads' choices end to end."""

from ..engine.kernel import entry
from ..engine.records import Array
from ..engine.rng import below

_RUN = 32


@entry
def replace_masked(
    row: int, actions: Array, masks: Array, starts: Array, legal: Array, replaced: Array
) -> None:
    """Copy the legal choices; the others stay 0, the default, and are counted."""
    chosen, mask, kept = actions[row], masks[row], legal[row]
    forbidden = 0
    # Most heads belong to pieces that do not exist, so runs of defaults are passed over at a glance.
    for first in range(0, len(chosen), _RUN):
        last, given = min(first + _RUN, len(chosen)), 0
        for head in range(first, last):
            given |= chosen[head]
        for head in range(first, last if given else first):
            choice = chosen[head]
            exists = (choice >= 0) & (choice < starts[head + 1] - starts[head])
            allowed = exists & (mask[starts[head] + choice * exists] != 0)
            kept[head] = choice * allowed
            forbidden += not allowed
    replaced[row] = forbidden


@entry
def sample_legal(row: int, masks: Array, starts: Array, luck: Array, actions: Array) -> None:
    """Choose evenly among each head's unmasked choices."""
    for head in range(actions.shape[1]):
        mask, legal = masks[row][starts[head] : starts[head + 1]], 0
        for allowed in mask:
            legal += allowed != 0
        passed, choice = below(luck[row], head, legal), 0
        while passed > 0:
            choice += 1
            passed -= mask[choice] != 0
        actions[row, head] = choice
