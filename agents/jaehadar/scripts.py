"""The Jae'Hadar script. It reads only the observation and the mask, so a network can learn it."""

from ...engine.bulk import prefetch, where_nonzero
from ...engine.jaehadar.constants import GARRISON
from ...engine.jaehadar.odds import forecast, odds_on
from ...engine.kernel import entry, shared_row, small_kernel
from ...engine.records import Array
from ...envs.jaehadar.actions import ALL, DONE, HALF, ONE, SHARES, attack_choice, reinforce_choice, share_of
from ...envs.jaehadar.batch import JaeHadarBatch
from ...envs.jaehadar.features import ProvinceFeatures
from ...envs.jaehadar.view import tables_of
from .council import Council, Option, amount, better, index, run_of
from .worth import appraise, battle_worth, garrison_worth, stake


def play(batch: JaeHadarBatch, rows: Array, styles: Array, picks: Array, luck: Array, choices: Array) -> None:
    """Fill in these rows of `choices`. Each row plays the style that it `picks`, counting round the list."""
    seen = (batch.by_row(batch.seen.observation), batch.by_row(batch.seen.action_mask))
    batch.device.run(
        _think, rows, seen, batch.layout.bounds, odds_on(batch.device), styles, picks, luck, choices
    )


@entry
def _think(
    row: int,
    looks: tuple[Array, Array],
    bounds: tuple[int, ...],
    odds: Array,
    styles: Array,
    picks: Array,
    luck: Array,
    choices: Array,
) -> None:
    seen = tables_of(looks[0][row], bounds)
    if row + 1 < len(choices):  # all of the next row that is needed to tell which provinces matter
        prefetch(looks[0][row + 1][: bounds[3]])
        prefetch(looks[0][row + 1][bounds[4] : bounds[5]])
        prefetch(looks[1][row + 1])
    council = Council(styles[shared_row(styles, picks[row])], luck[row], seen, looks[1][row], odds)
    if seen.turn.deploying:
        choices[row, 0] = _choose_deployment(council)
    elif seen.turn.attacking:
        choices[row, 0] = _choose_attack(council)
    else:
        choices[row, 0] = _choose_move(council)


@small_kernel
def _sides(council: Council, border: int) -> tuple[ProvinceFeatures, ProvinceFeatures]:
    """The own province first."""
    ends, provinces = council.seen.borders[border].ends, council.seen.provinces
    side = int(provinces[index(ends[1])].own)
    return provinces[index(ends[side])], provinces[index(ends[1 - side])]


@small_kernel
def _open_borders(council: Council, share: int) -> Array:
    """The mask of the attacks with a share. Their provinces are fetched together, not each in its turn."""
    borders = len(council.seen.borders)
    allowed = run_of(council, attack_choice(borders, share, 0), borders)
    for border in where_nonzero(allowed):
        for end in council.seen.borders[border].ends:
            prefetch(council.seen.provinces[index(end) :][:1])
    return allowed


@small_kernel
def _reinforcing(council: Council, share: int, province: int) -> int:
    return reinforce_choice(len(council.seen.borders), len(council.seen.provinces), share, province)


@small_kernel
def _choose_deployment(council: Council) -> int:
    """Whatever adds the most for each point that it takes."""
    style, borders = council.style, len(council.seen.borders)
    points, best = amount(council.seen.turn.points), Option(-1e9, DONE)
    for border in where_nonzero(_open_borders(council, ALL)):
        source, province = _sides(council, border)
        spare, planned = amount(source.divisions) - GARRISON, 0.0
        if source.planned:
            planned = forecast(council.odds, spare, amount(province.divisions))[0]
        target, before = appraise(council, source, province, planned), 0.0
        if spare:
            before = battle_worth(council, target, spare)
            before = before if source.planned else max(before, garrison_worth(council, source, spare))
        for share in range(SHARES):
            choice, levy = attack_choice(borders, share, border), share_of(points, share)
            merit = (battle_worth(council, target, spare + levy) - before) / (levy + style.bulk)
            best = better(council, best, merit, choice)
    for province in where_nonzero(
        run_of(council, _reinforcing(council, ALL, 0), len(council.seen.provinces))
    ):
        post = council.seen.provinces[province]
        if stake(council, post) * post.danger * (1 - post.planned) > style.vigil:
            spare = amount(post.divisions) - GARRISON
            before = garrison_worth(council, post, spare)
            for share in (HALF, ALL):
                levy = share_of(points, share)
                merit = (garrison_worth(council, post, spare + levy) - before) / (levy + style.bulk)
                best = better(council, best, merit, _reinforcing(council, share, province))
    return best.choice


@small_kernel
def _choose_attack(council: Council) -> int:
    """Any attack that is worth more than its divisions would be at home; small ones first."""
    borders, best = len(council.seen.borders), Option(0.0, DONE)
    for border in where_nonzero(_open_borders(council, ONE)):
        source, province = _sides(council, border)
        spare = amount(source.divisions) - GARRISON
        gain = battle_worth(council, appraise(council, source, province, 0.0), spare)
        merit = (gain - garrison_worth(council, source, spare)) / (spare + council.style.lone_first)
        best = better(council, best, merit, attack_choice(borders, ONE, border))
    return best.choice


@small_kernel
def _choose_move(council: Council) -> int:
    """Gather the spare divisions where they are worth the most, unless they are worth more where they are."""
    as_they_are, best = 0.0, Option(0.0, DONE)
    for province in range(len(council.seen.provinces)):
        post = council.seen.provinces[province]
        if post.own * post.frontier and not post.planned:
            spare = amount(post.divisions) - GARRISON
            as_they_are += garrison_worth(council, post, spare) if spare else 0.0
            for share in (HALF, ALL):
                worth = garrison_worth(council, post, spare + share_of(amount(post.reserve), share))
                merit = worth * (council.style.split if share == HALF else 1.0)
                best = better(council, best, merit, _reinforcing(council, share, province))
    return best.choice if best.merit > as_they_are else DONE
