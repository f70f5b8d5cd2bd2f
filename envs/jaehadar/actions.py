"""What each choice of a Jae'Hadar action means. docs/jaehadar-environment.md has it for each stage.

After DONE come three runs over the borders (attack across it, with ONE, HALF or ALL of the points),
and then two runs over the provinces (reinforce it with HALF or ALL).
"""

from ...engine.kernel import small_kernel

DONE = 0  # with this stage of the turn
ONE, HALF, ALL = range(3)
SHARES = 3


def choice_count(borders: int, provinces: int) -> int:
    return reinforce_choice(borders, provinces, ALL, provinces)


@small_kernel
def attack_choice(borders: int, share: int, border: int) -> int:
    return 1 + share * borders + border


@small_kernel
def reinforce_choice(borders: int, provinces: int, share: int, province: int) -> int:
    return 1 + SHARES * borders + (share - HALF) * provinces + province


@small_kernel
def share_of(amount: int, share: int) -> int:
    """A half is rounded up."""
    if share == ONE:
        return min(amount, 1)
    return amount if share == ALL else (amount + 1) >> 1
