"""The map as a graph: who borders whom, and how far each capital is."""

from ..kernel import kernel, small_kernel
from ..records import Table
from .constants import NOWHERE
from .state import Game, Link


@small_kernel
def links_of(game: Game, province: int) -> Table[Link]:
    site = game.sites[province]
    return game.links[site.first_link : site.first_link + site.link_count]


@small_kernel
def are_bordering(game: Game, province: int, other: int) -> bool:
    found = False
    for link in links_of(game, province):
        found |= link.province == other
    return found


@kernel
def survey_map(game: Game) -> None:
    """Work out the sites and links from the regions, borders and capitals."""
    for index in range(len(game.regions)):
        region = game.regions[index]
        for site in game.sites[region.first : region.first + region.size]:
            site.region, site.link_count = index, 0
    _link_borders(game)
    for seat in range(len(game.factions)):
        _measure_distances(game, seat)


@small_kernel
def _link_borders(game: Game) -> None:
    for ends in game.borders:
        for province in ends:
            game.sites[province].link_count += 1
    links = 0
    for site in game.sites:
        site.first_link = links
        links += site.link_count
        site.link_count = 0
    for border in range(len(game.borders)):
        for side in range(2):
            site = game.sites[game.borders[border, side]]
            link = game.links[site.first_link + site.link_count]
            link.province, link.border = game.borders[border, 1 - side], border
            site.link_count += 1


@small_kernel
def _measure_distances(game: Game, seat: int) -> None:
    for site in game.sites:
        site.distance[seat] = NOWHERE
    game.trail[0], found = game.factions[seat].capital, 1
    game.sites[game.trail[0]].distance[seat] = 0
    for province in game.trail:  # the map is connected, so the trail fills as it is read
        for link in links_of(game, province):
            distance = game.sites[link.province].distance
            if distance[seat] == NOWHERE:
                distance[seat] = game.sites[province].distance[seat] + 1
                game.trail[found] = link.province
                found += 1
