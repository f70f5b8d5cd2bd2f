"""What one seat's last report and memory say about where hostile fleets are."""

from typing import NamedTuple

from ...engine.isis.constants import MAX_HP, NOBODY, Terrain
from ...engine.isis.knowledge import Knowledge
from ...engine.isis.routes import JUMPING
from ...engine.isis.state import FindingKind, Games
from ...engine.kernel import shared_row
from ...engine.records import Array


class Sighting(NamedTuple):
    sector: int
    hp: int  # of any number of fleets
    owner: int = NOBODY
    age: int = 0  # months


class Evidence:
    """Reads only what is public and what is the seat's own. Guesses are made from this and nothing else."""

    def __init__(self, arrays: Games, knowledge: Knowledge, game: int, seat: int) -> None:
        board, empire = shared_row(arrays.sectors, game), arrays.empires[game, seat]
        self.seat, self.memory = seat, knowledge.memory[game, seat].copy()
        self.standings, self.systems = knowledge.standings[game].copy(), knowledge.systems[game, seat].copy()
        self.sectors, self.months_to = arrays.sectors[board], knowledge.routes[board]["months"][..., JUMPING]
        self.own_fleets = arrays.fleets[game, empire["first_fleet"] :][: empire["fleet_count"]].copy()
        self.findings = arrays.findings[game, seat, : empire["finding_count"]].copy()
        self.battles = arrays.battles[game, seat, : empire["battle_count"]].copy()
        self.contacts = knowledge.contacts[game, seat, : self.memory["contact_count"]].copy()
        self.looked = knowledge.looked[game, seat].copy()
        self.month = int(self.memory["month"])
        self.rivals = [other for other, out in enumerate(self.standings["out"]) if other != seat and not out]
        self.watched = set(self._found(FindingKind.LOCAL_SCAN)["sector"].tolist())
        self.fleets_seen = [
            Sighting(*fleet) for fleet in self._found(FindingKind.FLEET)[["sector", "hp", "owner"]].tolist()
        ]
        self.forces = self._forces()
        self.rumours = self._rumours()

    def hiding_places(self, rival: int) -> Array:
        """Whether a fleet could be in each sector without having been scanned or having taken something."""
        free = (self.sectors["terrain"] == Terrain.OPEN) & (self.looked != self.month)
        free[self.systems["sector"][self.systems["owner"] != rival]] = False
        free[self.own_fleets["sector"]] = False
        return free

    def _found(self, kind: FindingKind) -> Array:
        return self.findings[self.findings["kind"] == kind]

    def _forces(self) -> list[Sighting]:
        """Fleets that must be there, first, and then echoes. An HP of 0 is unknown."""
        owners = {
            sector: enemy
            for sector, enemy, result in self.battles[["sector", "enemy", "result"]].tolist()
            if result < 0
        }
        taken = self.systems[self.systems["held_since"] == self.month]
        owners |= dict(taken[["sector", "owner"]].tolist())
        echoes = dict(self._found(FindingKind.ECHO)[["sector", "hp"]].tolist())
        for battle in self.battles:  # combat comes after the deep scans
            if (sector := int(battle["sector"])) in echoes:
                echoes[sector] = max(echoes[sector] - int(battle["dealt"][: battle["rounds"]].sum()), 0)
        sure = [
            Sighting(sector, max(echoes.get(sector, 0), int(self.looked[sector] == self.month)), owner)
            for sector, owner in owners.items()
            if owner in self.rivals
        ]
        heard = [Sighting(sector, hp) for sector, hp in echoes.items() if hp and sector not in owners]
        return [sighting for sighting in sure + heard if sighting.sector not in self.watched]

    def _rumours(self) -> list[Sighting]:
        """Pulses, and fleets seen in earlier months that no later scan accounts for. Newest first."""
        told = self.watched | {sighting.sector for sighting in self.forces}
        rumours = [
            Sighting(sector, min(hp, MAX_HP * int(self.memory["max_fleets"])), age=self.month - month)
            for sector, hp, month in self.contacts[["sector", "hp", "month"]].tolist()
            if month < self.month or (sector not in told and self.looked[sector] != self.month)
        ]
        return sorted(rumours, key=lambda rumour: rumour.age)
