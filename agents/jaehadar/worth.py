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
    reach: float  # each division's share of the army needed for a rival's capital
    zeal: float  # how far it pays to go for that capital
    each: float  # the worth of each division besides


class Target(NamedTuple):
    prize: float
    defenders: int
    kill: float
    onward: Prospect


@small_kernel
def _bystanders(council: Council) -> float:
    return count(council.seen.turn.rivals) - 1


@small_kernel
def _spite(council: Council) -> float:
    """Harm done to one rival also helps all the others."""
    return 1 / (1 + council.style.crowd * _bystanders(council))


@small_kernel
def _prospect(council: Council, province: ProvinceFeatures) -> Prospect:
    style = council.style
    gain = style.onward_gain * province.onward_gain + style.onward_breach * province.onward_breach * _spite(
        council
    )
    zeal = 1 / (1 + style.restraint * _bystanders(council))
    each = style.momentum if province.openings else style.stranded
    return Prospect(count(gain), 1 / unsquashed(province.siege), zeal, each)


@small_kernel
def _promise(council: Council, prospect: Prospect, army: float) -> float:
    style, ratio = council.style, army * prospect.reach
    strength = (ratio * ratio) * (ratio * ratio)
    campaign = style.approach * min(ratio, 1.0) + style.march * strength / (1 + strength)
    return prospect.zeal * campaign + prospect.gain * army / (army + style.stride)


@small_kernel
def appraise(
    council: Council, source: ProvinceFeatures, province: ProvinceFeatures, own_plan: float
) -> Target:
    """`own_plan` is the chance of an attack that is already planned across the border in question."""
    style, turn, defenders = council.style, council.seen.turn, amount(province.divisions)
    rival = council.seen.factions[index(province.owner)]
    spite = _spite(council) * (1 + style.envy * max(rival.income - turn.income, 0.0))
    nearness = province.hostile / (1 + count(province.home_distance))
    prize = (
        _growth(council, province, defenders) + spite * _harm(council, province) + style.eviction * nearness
    )
    prize += style.buffer * province.hostile * _bonus_held(council, source)
    prize += style.capital * (province.capital < 0) + _CAPITAL_RETAKEN * (province.capital > 0)
    by_others = max(1 - (1 - province.planned) / max(1 - own_plan, 1e-6), 0.0)
    kill = style.kill * spite * province.hostile + style.dread * turn.home_danger * nearness
    return Target(
        prize * max(1 - style.overlap * by_others, 0.0), defenders, kill, _prospect(council, province)
    )


@small_kernel
def _planned_elsewhere(council: Council, province: ProvinceFeatures) -> float:
    """The conquests to expect in the rest of its region."""
    return max(count(region_of(council, province).planned) - province.planned, 0.0)


@small_kernel
def _bonus_held(council: Council, province: ProvinceFeatures) -> float:
    region = region_of(council, province)
    return count(region.bonus) * (region.missing == 0)


@small_kernel
def _growth(council: Council, province: ProvinceFeatures, defenders: int) -> float:
    """What taking a province does for one's own income."""
    style, region = council.style, region_of(council, province)
    to_take = max(count(region.missing) - 1 - style.foresight * _planned_elsewhere(council, province), 0.0)
    resistance = max(unsquashed(region.hostile_divisions) - province.hostile * defenders, 0.0)
    effort = 1 + style.focus * to_take + style.resistance * resistance
    share = style.progress * (1 + style.patience * _bystanders(council)) + style.completion * (
        count(region.missing) == 1
    )
    bonus = share * count(region.bonus) / (effort * (1 + style.insecurity * region.threat))
    return style.land + style.foothold * count(province.openings) + bonus


@small_kernel
def _harm(council: Council, province: ProvinceFeatures) -> float:
    """And what it does to a rival's."""
    style, region = council.style, region_of(council, province)
    whole = region.rival_missing == 0
    distance = 1 + count(region.rival_missing) + style.doubling * _planned_elsewhere(council, province)
    weight = style.breach if whole else style.denial
    return style.conquest * province.hostile + weight * count(region.bonus) / (distance * distance)


@small_kernel
def battle_worth(council: Council, target: Target, attackers: int) -> float:
    win, left = forecast(council.odds, attackers, target.defenders)
    kills = min(attackers - left + _OVERKILL * (1 - 2 * win), target.defenders)
    army = max(left / max(win, 1e-9) - GARRISON, 0.0)
    return target.kill * kills + win * (
        target.prize + target.onward.each * army + _promise(council, target.onward, army)
    )


@small_kernel
def stake(council: Council, post: ProvinceFeatures) -> float:
    style = council.style
    worth = style.hold + style.guard * _bonus_held(council, post)
    return worth + style.home * (post.capital > 0) + style.hostage * (post.capital < 0)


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
        worth += stake(council, post) * (bare - held)
        worth -= style.exposure * (post.openings > 0) * spare / (spare + _OVERKILL)
    return worth
