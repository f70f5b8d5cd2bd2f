"""The agents' random numbers. A row is `game * actors + actor`."""

from ..engine.kernel import entry
from ..engine.records import Array
from ..engine.rng import below, mix, uniform


@entry
def draw_luck(row: int, places: Array, seats: Array, salt: int, luck: Array) -> None:
    game, actor = divmod(row, seats.shape[1])
    place = places[game]
    luck[game, actor] = mix(
        mix(mix(mix(place.luck_key, salt), place.number), place.steps), seats[game, actor]
    )


@entry
def draw_uniforms(draw: int, places: Array, heads: int, rows: Array, luck: Array, uniforms: Array) -> None:
    """A number from 0 up to 1 for each of some heads. Their `places` are `index in rows * heads + head`."""
    sample, head = divmod(places[draw], heads)
    uniforms[draw] = uniform(luck[rows[sample]], head)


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
