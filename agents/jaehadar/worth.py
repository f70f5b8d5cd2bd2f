"""What provinces, battles and garrisons are worth to the script, in divisions."""

from typing import NamedTuple

from ...engine.jaehadar.constants import GARRISON
from ...engine.jaehadar.odds import forecast
from ...engine.kernel import kernel, small_kernel
from ...envs.jaehadar.features import ProvinceFeatures, unsquashed
from .council import Council, amount, count, index, region_of

_OVERKILL = 2.09  # what the last roll of a battle would have destroyed beyond what there was
_CAPITAL_RETAKEN = 1e4


class Prospect(NamedTuple):
    """What an army in a province could go on to."""

    gain: float
    siege: float  # the army needed for a rival's capital
    each: float  # the worth of each division besides


class Target(NamedTuple):
    prize: float
    defenders: int
    kill: float
    onward: Prospect


@small_kernel
def _spite(council: Council) -> float:
    """Harm done to one rival also helps all the others."""
    return 1 / (1 + council.style.crowd * (count(council.seen.turn.rivals) - 1))


@small_kernel
def _prospect(council: Council, province: ProvinceFeatures) -> Prospect:
    style = council.style
    gain = style.onward_gain * province.onward_gain + style.onward_breach * province.onward_breach * _spite(
        council
    )
    each = style.momentum if province.openings else style.stranded
    return Prospect(count(gain), unsquashed(province.siege), each)


@small_kernel
def _promise(council: Council, prospect: Prospect, army: float) -> float:
    strength = (army / prospect.siege) ** 4
    return prospect.gain * army / (army + council.style.stride) + council.style.march * strength / (
        1 + strength
    )


@small_kernel
def appraise(council: Council, province: ProvinceFeatures, own_plan: float) -> Target:
    """`own_plan` is the chance of an attack that is already planned across the border in question."""
    style, region = council.style, region_of(council, province)
    others = max(1 - (1 - province.planned) / max(1 - own_plan, 1e-6), 0.0)
    elsewhere = max(count(region.planned) - province.planned, 0.0)
    bonus, rival_missing = count(region.bonus), count(region.rival_missing)
    to_take = max(count(region.missing) - 1 - style.foresight * elsewhere, 0.0)
    resistance = max(
        unsquashed(region.hostile_divisions) - province.hostile * amount(province.divisions), 0.0
    )
    prize = style.land + style.progress * bonus / (1 + style.focus * to_take + style.resistance * resistance)
    prize += style.completion * bonus * (count(region.missing) == 1)
    harm = style.conquest * province.hostile
    if rival_missing == 0:
        harm += style.breach * bonus / (1 + style.doubling * elsewhere) ** 2
    else:
        harm += style.denial * bonus / (1 + rival_missing) ** 2
    own, rival = council.seen.turn.income, council.seen.factions[index(province.owner)].income
    spite = _spite(council) * (1 + style.envy * max(rival - own, 0.0))
    prize += spite * harm + style.capital * (province.capital < 0) + _CAPITAL_RETAKEN * (province.capital > 0)
    kill = style.kill * spite if province.hostile else style.neutral_kill
    prize *= max(1 - style.overlap * others, 0.0)
    return Target(prize, amount(province.divisions), kill, _prospect(council, province))


@small_kernel
def battle_worth(council: Council, target: Target, attackers: int) -> float:
    if attackers == 0:
        return 0.0
    win, left = forecast(council.odds, attackers, target.defenders)
    kills = min(attackers - left + _OVERKILL * (1 - 2 * win), target.defenders)
    army = max(left / max(win, 1e-9) - GARRISON, 0.0)
    return target.kill * kills + win * (
        target.prize + target.onward.each * army + _promise(council, target.onward, army)
    )


@small_kernel
def _stake(council: Council, post: ProvinceFeatures) -> float:
    style, region = council.style, region_of(council, post)
    stake = style.hold + style.guard * count(region.bonus) * (region.missing == 0)
    return stake + style.home * (post.capital > 0) + style.hostage * (post.capital < 0)


@kernel
def garrison_worth(council: Council, post: ProvinceFeatures, spare: int) -> float:
    """Of so many spare divisions that stay in an own province until the next turn."""
    style = council.style
    worth = style.reserve * spare + style.staging * _promise(council, _prospect(council, post), spare)
    if post.threat:
        attackers = int(unsquashed(post.threat) * (style.home_alarm if post.capital else style.alarm) + 1)
        bare, held = (
            forecast(council.odds, attackers, GARRISON)[0],
            forecast(council.odds, attackers, GARRISON + spare)[0],
        )
        worth += _stake(council, post) * (bare - held)
        worth -= style.exposure * (post.openings > 0) * spare / (spare + _OVERKILL)
    return worth
