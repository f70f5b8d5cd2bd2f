"""The Isis policy and critic. Fleets share their weights, as do systems, so any map fits."""

from typing import Any

import torch
from torch import Tensor, nn

from ...engine.isis.constants import RESOURCES, ROUNDS
from ...envs.isis import actions, features
from ..network import (
    Critic,
    HeadGroup,
    NamedLinear,
    OutputLayer,
    Policy,
    Refinement,
    Review,
    sum_by,
)
from . import encoding
from .encoding import TRIP_FEATURES, Encoded, Encoder, StateEncoder

_FLEET_SCALE = 8  # a usual number of fleets


def _by_choice(layer: nn.Linear, hidden: Tensor) -> Tensor:
    """A layer's outputs as [choices, rows]."""
    return torch.addmm(layer.bias[:, None], layer.weight, hidden.T)


class _Menu(nn.Module):
    """Scores a menu's entries by what they hold, so that a scenario may replace the menu."""

    def __init__(self, entry_features: int, width: int) -> None:
        super().__init__()
        self.fixed = nn.Parameter(torch.zeros(actions.MENU, width + 1))
        self.entries = nn.Sequential(
            nn.Linear(entry_features, width), nn.ReLU(), OutputLayer(width, width + 1)
        )

    def forward(self, entries: Tensor, hidden: Tensor) -> Tensor:
        weights = torch.cat([self.fixed, self.entries(entries)])
        return torch.addmm(weights[:, -1:], weights[:, :-1], hidden.T)


class _Conference(nn.Module):
    """Fleets and systems tell each other of themselves along every trip."""

    def __init__(self, width: int, system: int, trip: int) -> None:
        super().__init__()
        self.read_trip = NamedLinear(TRIP_FEATURES, trip)
        self.as_goal, self.as_traveller = (
            nn.Linear(system, trip, bias=False),
            nn.Linear(width, trip, bias=False),
        )
        self.whole = Review(width, 2 * system + width)
        self.systems, self.fleets = Refinement(system, trip, width), Refinement(width, trip, width)

    def forward(self, encoded: Encoded, whole: Tensor, systems: Tensor, fleets: Tensor) -> tuple[Tensor, ...]:
        trips, owner = _trips(self, encoded, systems, fleets), encoded.owner
        armada = sum_by(owner, fleets, len(whole)) / _FLEET_SCALE
        whole = self.whole(whole, systems.mean(1), systems.max(1).values, armada)
        systems = self.systems(systems, [sum_by(owner, trips, len(whole)) / _FLEET_SCALE], whole)
        return whole, systems, self.fleets(fleets, [trips.max(1).values], whole, owner)


def _trips(layers: "_Conference | IsisPolicy", encoded: Encoded, systems: Tensor, fleets: Tensor) -> Tensor:
    """[fleets, systems, trip]"""
    trips = layers.as_goal(systems).index_select(0, encoded.owner)
    trips += layers.read_trip(encoded.trips)
    trips += layers.as_traveller(fleets)[:, None]
    return trips.relu_()


class IsisPolicy(Policy):
    def __init__(self, width: int, depth: int) -> None:
        super().__init__(width, depth)
        system, trip = 3 * width // 4, width // 4
        self.read_overview = NamedLinear(encoding.OVERVIEW_FEATURES, width)
        self.read_system = NamedLinear(encoding.SYSTEM_FEATURES, system)
        self.read_fleet = NamedLinear(encoding.FLEET_FEATURES, width)
        self.read_trip = NamedLinear(TRIP_FEATURES, trip)
        self.council = nn.Linear(width + system + width, width)
        self.brief_systems, self.brief_fleets = nn.Linear(width, system), nn.Linear(width, width)
        self.system = nn.Linear(system, system, bias=False)
        self.fleet = nn.Linear(width + system, width, bias=False)
        self.as_goal, self.as_traveller = nn.Linear(system, trip), nn.Linear(width, trip, bias=False)
        self.score_trip = OutputLayer(trip, 2)
        self.foresee = nn.Linear(trip, width, bias=False)
        self.expect_fleets = nn.Parameter(torch.zeros(system))
        self.score_nearby = OutputLayer(width, 2 + len(features.PLANES))
        self.score_load, self.score_plan = _Menu(RESOURCES, width), _Menu((ROUNDS + 1) * 4, width)
        self.score_fleet = OutputLayer(width, actions.STANCES + len(actions.FLEET_SPELLS))
        self.score_system = OutputLayer(system, sum(actions.system_heads()))
        self.conferences = nn.ModuleList(_Conference(width, system, trip) for _ in range(depth))

    @staticmethod
    def encoder(batch: Any) -> Encoder:
        return Encoder(batch)

    def forward(self, encoded: Encoded) -> list[HeadGroup]:
        systems, fleets = self._embed(encoded)
        trips, goals, inbound = self._choose_goals(encoded, systems, fleets)
        moves = torch.cat([self._score_nearby(encoded, fleets), goals.T])
        # The other heads are drawn apart from the move, so they are told where the fleet is likely to go.
        likely_trip = (goals.detach().softmax(1).to(trips.dtype)[:, :, None] * trips).sum(
            1, dtype=trips.dtype
        )
        fleets = torch.addmm(fleets, likely_trip, self.foresee.weight.T).relu_()
        stances, spells = _by_choice(self.score_fleet, fleets).split(
            [actions.STANCES, len(actions.FLEET_SPELLS)]
        )
        heads = [
            moves,
            self.score_load(encoded.loads, fleets),
            stances,
            self.score_plan(encoded.plans, fleets),
            spells,
        ]
        masks = encoded.fleet_masks.split([len(logits) for logits in heads])
        groups = [
            HeadGroup(heads[head] + masks[head], encoded.fleet_places + head) for head in range(len(heads))
        ]
        systems = torch.addcmul(systems, inbound[:, :, None], self.expect_fleets).flatten(0, 1)
        heads = (_by_choice(self.score_system, systems) + encoded.system_masks).split(actions.system_heads())
        return groups + [HeadGroup(logits, encoded.system_places + head) for head, logits in enumerate(heads)]

    def _embed(self, encoded: Encoded) -> tuple[Tensor, Tensor]:
        """Each piece is read alone, and then again in the light of the whole."""
        overview = self.read_overview(encoded.overview).relu_()
        systems, fleets = self.read_system(encoded.systems).relu(), self.read_fleet(encoded.fleets).relu_()
        armada = sum_by(encoded.owner, fleets, len(overview)) / _FLEET_SCALE
        whole = self.council(torch.cat([overview, systems.mean(1), armada], 1)).relu_()
        systems = (self.system(systems) + self.brief_systems(whole)[:, None]).relu_()
        fleets = torch.cat([fleets, systems.flatten(0, 1).index_select(0, encoded.nearest)], 1)
        briefing = self.brief_fleets(whole).index_select(0, encoded.owner)
        fleets = torch.addmm(briefing, fleets, self.fleet.weight.T).relu_()
        for conference in self.conferences:
            whole, systems, fleets = conference(encoded, whole, systems, fleets)
        return systems, fleets

    def _choose_goals(
        self, encoded: Encoded, systems: Tensor, fleets: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Score each fleet's trip to each system, then correct for the other fleets likely to make it."""
        trips = _trips(self, encoded, systems, fleets)
        appeal, company = self.score_trip(trips).unbind(2)
        sent = appeal.detach().softmax(1) * encoded.hp
        inbound = sum_by(encoded.owner, sent, len(systems))
        others = (inbound.index_select(0, encoded.owner) - sent).clamp_(max=3)
        return trips, torch.addcmul(appeal, company, others), inbound.clamp(max=3)

    def _score_nearby(self, encoded: Encoded, fleets: Tensor) -> Tensor:
        hold, wander, *tastes = _by_choice(self.score_nearby, fleets)
        for taste, plane in zip(tastes, encoded.nearby, strict=True):
            wander = torch.addcmul(wander, taste, plane)
        return torch.cat([hold[None], wander])


class IsisCritic(Critic):
    def __init__(self, width: int, depth: int) -> None:
        super().__init__(width, depth)
        system = 3 * width // 4
        self.read_overview = NamedLinear(encoding.TRUE_OVERVIEW_FEATURES, width)
        self.read_system = NamedLinear(encoding.TRUE_SYSTEM_FEATURES, system)
        self.judge = nn.Sequential(
            nn.Linear(width + system, 2 * width),
            nn.ReLU(),
            nn.Linear(2 * width, width),
            nn.ReLU(),
            OutputLayer(width, 1),
        )
        self.reviews = nn.ModuleList(Review(width, 2 * system) for _ in range(depth))
        self.refinements = nn.ModuleList(Refinement(system, 0, width) for _ in range(depth))

    @staticmethod
    def encoder(batch: Any) -> StateEncoder:
        return StateEncoder(batch)

    def forward(self, encoded: tuple[Tensor, Tensor]) -> Tensor:
        overview, systems = self.read_overview(encoded[0]).relu_(), self.read_system(encoded[1]).relu()
        for review, refinement in zip(self.reviews, self.refinements, strict=True):
            overview = review(overview, systems.mean(1), systems.max(1).values)
            systems = refinement(systems, [], overview)
        return self.judge(torch.cat([overview, 3 * systems.mean(1)], 1))[:, 0].float()


POLICY, CRITIC = IsisPolicy, IsisCritic
