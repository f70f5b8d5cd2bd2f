"""Redraws all that is hidden from a seat. Where evidence is silent, rivals are taken to be like the seat."""

import numpy as np

from ...engine.device import CPU
from ...engine.isis.constants import DEFAULT_PLAN, MAX_HP, NOBODY, UNITS_PER_ROUND
from ...engine.isis.knowledge import NEVER, Knowledge
from ...engine.isis.scans import scan_openings
from ...engine.isis.state import Fleet, Games, System
from ...engine.isis.tracking import learn
from ...engine.records import Array, zeros
from .evidence import Evidence, Sighting

_DOUBT = 0.3  # the spread of the logarithm of a rival's strength and stocks
_STRAYING = 0.4  # each month's travel from a rival's systems makes a sector this much less likely
_USUAL_CARGO = (10, 7, 8)  # for a seat with no fleet to judge by
_FAR = 20  # months: any further is as unlikely
_MOST_STOCK = 10**6


def guess_secrets(
    arrays: Games, knowledge: Knowledge, games: Array, seat: int, random: np.random.Generator
) -> None:
    """`games` are copies of one game."""
    evidence = Evidence(arrays, knowledge, int(games[0]), seat)
    guesser = _FleetGuesser(evidence, random)
    _write_fleets(arrays, games, evidence, [guesser.draw() for _ in games], random)
    _guess_stocks(arrays, games, evidence, random)
    _rebuild_knowledge(arrays, knowledge, games, evidence)


class _FleetGuesser:
    """Places what is sure first, so that the limit on fleets never keeps it out."""

    def __init__(self, evidence: Evidence, random: np.random.Generator) -> None:
        self._evidence, self._random, self._limit = evidence, random, int(evidence.memory["max_fleets"])
        self._own_hp = evidence.own_fleets["hp"].tolist() or [MAX_HP]
        self._held = evidence.standings["systems_held"].tolist()
        self._free = {rival: evidence.hiding_places(rival) for rival in evidence.rivals}
        self._months_out = {rival: self._months_from_systems(rival) for rival in evidence.rivals}
        self._haunts = {rival: self._likely_places(rival) for rival in evidence.rivals}
        self._fleets: list[list[tuple[int, int]]] = []  # by seat: sector and HP

    def draw(self) -> list[list[tuple[int, int]]]:
        evidence = self._evidence
        self._fleets = [[] for _ in evidence.standings]
        for fleet in evidence.fleets_seen:
            self._fleets[fleet.owner].append((fleet.sector, fleet.hp))
        for force in evidence.forces:
            if force.owner != NOBODY:
                self._add(force.owner, force.sector, min(force.hp, MAX_HP) or self._any_hp())
        for force in evidence.forces:
            self._place_echo(force)
        for rumour in evidence.rumours:
            self._place_rumour(rumour)
        for rival in evidence.rivals:
            self._place_unseen(rival)
        return self._fleets

    def _months_from_systems(self, rival: int) -> Array:
        held = self._evidence.systems["owner"] == rival
        return self._evidence.months_to[:, held].min(axis=1, initial=_FAR)

    def _likely_places(self, rival: int) -> Array:
        months = self._months_out[rival]
        reached = months < self._evidence.month if self._held[rival] else True
        return self._free[rival] * _STRAYING**months * reached

    def _pick(self, weights: Array) -> int | None:
        below = np.cumsum(weights)
        if not len(below) or below[-1] <= 0:
            return None
        return int(below.searchsorted(self._random.random() * below[-1], "right"))

    def _any_hp(self) -> int:
        return self._own_hp[self._random.integers(len(self._own_hp))]

    def _add(self, rival: int, sector: int, hp: int) -> int:
        """As few fleets as can have this HP. Returns the HP for which the rival has no room."""
        while hp > 0 and len(self._fleets[rival]) < self._limit:
            self._fleets[rival].append((sector, min(hp, MAX_HP)))
            hp -= MAX_HP
        return max(hp, 0)

    def _likely_owner(self, sector: int) -> int | None:
        rivals = [rival for rival in self._evidence.rivals if len(self._fleets[rival]) < self._limit]
        if len(rivals) > 1:
            picked = self._pick(
                _STRAYING ** (2.0 * np.array([self._months_out[one][sector] for one in rivals]))
            )
            return rivals[picked or 0]
        return rivals[0] if rivals else None

    def _place_echo(self, force: Sighting) -> None:
        hp = force.hp if force.owner == NOBODY else self._add(force.owner, force.sector, force.hp - MAX_HP)
        while hp and (owner := self._likely_owner(force.sector)) is not None:
            hp = self._add(owner, force.sector, hp)

    def _place_rumour(self, rumour: Sighting) -> None:
        """Somewhere that the fleets can have reached since, at two sectors a month."""
        if (owner := self._likely_owner(rumour.sector)) is None:
            return
        sectors, near = self._evidence.sectors, np.arange(len(self._free[owner])) == rumour.sector
        for _ in range(rumour.age):
            reached = sectors[near]
            places = np.arange(reached["reach"].shape[1]) < reached["reach_count"][:, None]
            near[reached["reach"][places]] = True
        if (sector := self._pick(near & self._free[owner])) is not None:
            self._add(owner, sector, rumour.hp)

    def _place_unseen(self, rival: int) -> None:
        evidence, held = self._evidence, self._held
        usual = len(evidence.own_fleets) * (held[rival] + 1) / (held[evidence.seat] + 1)
        wanted = min(round(usual * self._random.lognormal(0, _DOUBT)), self._limit)
        wanted = max(wanted, held[rival] == 0)  # or it would be out
        for _ in range(wanted - len(self._fleets[rival])):
            if (sector := self._pick(self._haunts[rival])) is not None:
                self._add(rival, sector, self._any_hp())


def _write_fleets(
    arrays: Games,
    games: Array,
    evidence: Evidence,
    guesses: list[list[list[tuple[int, int]]]],
    random: np.random.Generator,
) -> None:
    own = evidence.own_fleets
    own["shields"] = own["hp_change"] = own["mettle_change"] = 0  # they tell of hostile spells
    counts = np.array([[len(fleets) for fleets in guess] for guess in guesses])
    counts[:, evidence.seat] = len(own)
    seats = np.tile(np.arange(counts.shape[1]), len(games)).repeat(counts.ravel())
    fleets = zeros(Fleet, len(seats))
    placed = np.array([fleet for guess in guesses for fleets in guess for fleet in fleets]).reshape(-1, 2)
    hostile = seats != evidence.seat
    fleets[hostile] = _equipped(evidence, seats[hostile], placed, random)
    fleets["number"] = np.arange(len(seats)) - (np.cumsum(counts) - counts.ravel()).repeat(counts.ravel()) + 1
    fleets[~hostile] = np.tile(own, len(games))
    table = zeros(Fleet, len(games), arrays.fleets.shape[1])
    table[np.arange(table.shape[1]) < counts.sum(axis=1)[:, None]] = fleets
    CPU.byte_rows(arrays.fleets)[games] = CPU.byte_rows(table)
    empires, others = arrays.empires, np.arange(counts.shape[1]) != evidence.seat
    empires["fleet_count"][games], empires["first_fleet"][games] = counts, counts.cumsum(axis=1) - counts
    empires["next_fleet"][games] = np.where(others, counts + 1, empires["next_fleet"][games])
    arrays.state["fleet_count"][games] = counts.sum(axis=1)


def _equipped(evidence: Evidence, seats: Array, placed: Array, random: np.random.Generator) -> Array:
    """Cargo and mettle are those of the seat's own fleets; plans follow what enemies have fielded."""
    own, fleets = evidence.own_fleets, zeros(Fleet, len(seats))
    fleets["cargo"], fleets["plan"] = _USUAL_CARGO, DEFAULT_PLAN
    if len(own):
        for field in ("cargo", "mettle", "plan"):
            fleets[field] = own[field][random.integers(len(own), size=len(fleets))]
    for round_, fielded in enumerate(evidence.memory["habits"]):
        if fielded.any():
            units = random.multinomial(UNITS_PER_ROUND, fielded / fielded.sum(), len(fleets))
            fleets["plan"][:, round_] = np.pad(units, ((0, 0), (0, 1)))
    fleets["seat"], fleets["hp"], fleets["powered"] = seats, placed[:, 1], ~evidence.standings["out"][seats]
    fleets["sector"] = fleets["destination"] = placed[:, 0]
    return fleets


def _guess_stocks(arrays: Games, games: Array, evidence: Evidence, random: np.random.Generator) -> None:
    """A held system has at least last month's income; a system that nobody has held is taken to be empty."""
    systems = evidence.systems
    own, income = systems["owner"] == evidence.seat, systems["income"].astype(np.int64)
    months_saved = systems["stock"][own].sum(axis=0) / np.maximum(income[own].sum(axis=0), 1)
    doubt = random.lognormal(0, _DOUBT, (len(games), *income.shape))
    guessed = (income * np.maximum(months_saved * doubt, 1)).clip(0, _MOST_STOCK).astype(np.int64)
    guessed[:, systems["owner"] == NOBODY] = 0
    table = zeros(System, len(games), len(systems))  # anew, so that no other field keeps a secret
    table["stock"] = np.where(own[:, None], systems["stock"], guessed)
    for field in ("income", "sector", "owner"):
        table[field] = systems[field]
    CPU.byte_rows(arrays.systems)[games] = CPU.byte_rows(table)


def _rebuild_knowledge(arrays: Games, knowledge: Knowledge, games: Array, evidence: Evidence) -> None:
    """Rivals know what is public and what they see now. The seat keeps its report and its memory."""
    forgotten = (knowledge.memory, knowledge.systems, knowledge.contacts, arrays.findings, arrays.battles)
    for array in forgotten:
        CPU.byte_rows(array)[games] = 0
    knowledge.looked[games] = NEVER
    arrays.empires["finding_count"][games] = arrays.empires["battle_count"][games] = 0
    scan_openings(games, arrays)
    learn(games, arrays, knowledge)
    knowledge.systems["held_since"][games] = evidence.systems["held_since"]
    seat, findings, battles = evidence.seat, evidence.findings, evidence.battles
    knowledge.memory[games, seat], knowledge.systems[games, seat] = evidence.memory, evidence.systems
    knowledge.contacts[games, seat, : len(evidence.contacts)] = evidence.contacts
    knowledge.looked[games, seat] = evidence.looked
    arrays.findings[games, seat, : len(findings)], arrays.battles[games, seat, : len(battles)] = (
        findings,
        battles,
    )
    arrays.empires["finding_count"][games, seat] = len(findings)
    arrays.empires["battle_count"][games, seat] = len(battles)
