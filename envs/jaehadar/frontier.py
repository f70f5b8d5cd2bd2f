"""Forecasts for the provinces on both sides of a seat's frontier, and the choices that are open there."""

from ...engine.jaehadar.board import links_of
from ...engine.jaehadar.capitals import attack_horizon
from ...engine.jaehadar.constants import GARRISON, NOBODY, NOWHERE
from ...engine.jaehadar.holdings import spare_divisions
from ...engine.jaehadar.odds import forecast
from ...engine.jaehadar.state import Link, Stage
from ...engine.kernel import small_kernel
from ...engine.records import Array
from ..layout import FEATURE_BOUND, scaled
from .actions import ALL, HALF, ONE, SHARES, attack_choice, reinforce_choice, share_of
from .features import COUNT_SCALE, squashed
from .intents import is_post, reserve_for
from .view import Tables, View, known_divisions

MARCH_COST = 4  # what an army pays for a province with one defender: about three lost, and a garrison
_BEYOND_REACH = 1 << 20


@small_kernel
def describe_frontier(view: View, tables: Tables, home_threat: int, mask: Array) -> None:
    game, seat = view.game, view.seat
    if game.factions[seat].out:
        return
    horizon = attack_horizon(game, seat)
    for rival in range(len(game.factions)):
        if not game.factions[rival].out:
            tables.provinces[game.factions[rival].capital].capital = 1 if rival == seat else -1
    for index in range(len(game.provinces)):
        if (game.provinces[index].owner == seat) & is_post(game, index):
            _describe_post(view, tables, index, home_threat, mask)
            for link in links_of(game, index):
                if game.provinces[link.province].owner != seat:
                    if not tables.provinces[link.province].frontier:
                        _describe_surroundings(view, tables, link.province)
                    may_attack = view.acting and game.sites[link.province].distance[seat] < horizon
                    _describe_front(view, tables, index, link, may_attack, mask)


@small_kernel
def _describe_surroundings(view: View, tables: Tables, index: int) -> int:
    """What an army in this province could do next, and what could be done to it. Returns the latter's size."""
    game, row = view.game, tables.provinces[index]
    region, taken = game.sites[index].region, game.provinces[index].owner == view.seat
    openings = threat = 0
    gain = breach = 0.0
    for link in links_of(game, index):
        owner, onward = game.provinces[link.province].owner, game.sites[link.province].region
        foreign = owner != view.seat
        openings += foreign
        gain = max(gain, foreign * tables.regions[onward].gain)
        breach = max(breach, (taken | (onward != region)) * tables.regions[onward].breach)
        army = known_divisions(view, link.province) - GARRISON + game.factions[max(owner, 0)].income
        threat = max(threat, (foreign & (owner != NOBODY)) * army)
    row.frontier, row.openings, row.threat = 1, scaled(openings, COUNT_SCALE), squashed(threat)
    row.onward_gain, row.onward_breach, row.siege = gain, breach, squashed(_siege(view, index))
    return threat


@small_kernel
def _siege(view: View, index: int) -> int:
    """The least army that could march from here to a rival's capital, take it, and match a turn's income."""
    game, least = view.game, _BEYOND_REACH
    for seat in range(len(game.factions)):
        rival = game.factions[seat]
        if seat != view.seat and not rival.out and game.provinces[rival.capital].owner != view.seat:
            distance = game.sites[index].distance[seat]
            march = MARCH_COST * distance + known_divisions(view, rival.capital) * (distance > 0)
            least = min(least, march + rival.income)
    return least


@small_kernel
def _describe_post(view: View, tables: Tables, index: int, home_threat: int, mask: Array) -> None:
    game, row = view.game, tables.provinces[index]
    threat = _describe_surroundings(view, tables, index)
    if index == game.factions[view.seat].capital:
        threat = max(threat, home_threat)
        row.threat = squashed(threat)
    row.danger = forecast(view.odds, threat, game.provinces[index].divisions)[0]
    if view.acting:
        row.planned = view.aims[index] != NOWHERE
        reserve = reserve_for(game, view.aims, index) if game.state.stage == Stage.MOVE else game.state.points
        row.reserve = squashed(reserve)
        for share in (HALF, ALL):
            choice = reinforce_choice(len(game.borders), len(game.provinces), share, index)
            mask[choice] = reserve > (share == HALF)


@small_kernel
def _describe_front(
    view: View, tables: Tables, source: int, link: Link, may_attack: bool, mask: Array
) -> None:
    game, row = view.game, tables.borders[link.border]
    spare, defenders = spare_divisions(game.provinces[source]), game.provinces[link.province].divisions
    points, aim = game.state.points * view.acting, view.aims[source] if view.acting else NOWHERE
    for share in range(SHARES):
        row.odds[share] = forecast(view.odds, spare + share_of(points, share), defenders)[0]
    if aim == link.province:
        target, region = tables.provinces[aim], tables.regions[game.sites[aim].region]
        added = (1 - target.planned) * forecast(view.odds, spare, defenders)[0]
        target.planned += added
        region.planned = min(region.planned + added / COUNT_SCALE, FEATURE_BOUND)
    borders = len(game.borders)
    if may_attack and game.state.stage == Stage.ATTACK:
        mask[attack_choice(borders, ONE, link.border)] = spare > 0
    elif may_attack and game.state.stage == Stage.DEPLOY and aim in (NOWHERE, link.province):
        # Shares that come to the same number of points are offered once.
        mask[attack_choice(borders, ONE, link.border)] = (points > 1) & (aim == NOWHERE)
        mask[attack_choice(borders, HALF, link.border)] = points > 2
        mask[attack_choice(borders, ALL, link.border)] = points > 0
