"""An action is one choice for each head. A mask lays the heads' choices end to end."""

from ..engine.bulk import prefetch_next
from ..engine.kernel import entry
from ..engine.records import Array
from ..engine.rng import below


@entry
def replace_masked(
    row: int, actions: Array, masks: Array, starts: Array, legal: Array, replaced: Array
) -> None:
    """Copy the legal choices; the others stay 0, the default, and are counted."""
    chosen, mask, kept = actions[row], masks[row], legal[row]
    prefetch_next(mask, 1, 9)
    for head in range(len(chosen)):
        choice = chosen[head]
        if choice != 0:
            if 0 < choice < starts[head + 1] - starts[head] and mask[starts[head] + choice]:
                kept[head] = choice
            else:
                replaced[row] += 1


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
