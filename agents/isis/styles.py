"""The numbers that steer the Isis script. `benchmarks/tune_style.py` tunes them by self-play."""

from ...engine.records import Float


class Style:
    # What a system is worth, where a plain unowned one is worth 1.
    conquest: Float  # a hostile one
    defence: Float  # keeping one's own
    income: Float  # for each 8 Energel a month above 8
    hoard: Float  # for each 25 Energel in an own system's stock
    loot: Float  # for a hostile system long held, which has had time to gather
    envy: Float  # for a system of the leader's, with several rivals
    # The hostile HP to expect at a system.
    near_target: Float  # of what is known to be a month from a target
    far_target: Float  # two months from it
    unseen_garrison: Float  # HP, at a hostile system that has not been scanned
    rival_claim: Float  # HP, at any target a month from a hostile system
    far_threat: Float  # of what is two months from an own system
    unseen_threat: Float  # HP, at an own system a month from a hostile one
    alarm: Float  # the threatening HP at which an attack is as likely as not
    attack_odds: Float  # the strength, for each hostile HP, that takes a system half of the time
    defence_odds: Float
    reserve: Float  # HP added to all opposition, so that spare fleets still back others up
    # Choosing a fleet's goal.
    attack_patience: Float  # what is left of a gain for each month of travel
    defence_patience: Float
    repair_urge: Float
    supply_urge: Float
    drained_strength: Float  # of a fleet with an empty hold
    mettle_strength: Float  # HP for each Mettle
    caution: Float  # the price of joining a fight while outnumbered
    engage_odds: Float  # below this, an attack waits for fleets that are on their way
    power_margin: Float  # months of Energel to have left on reaching a target
    staying: Float  # for not moving
    whim: Float
    # Logistics.
    field_energel: Float  # loaded by a fleet that leaves
    garrison_energel: Float  # by one that stays
    thrift: Float  # the Energel that a fleet will do without so that its port can build
    repair_first: Float  # the damage at which repairs may hold up a build
    # Scouting.
    scans: Float  # 0 forbids deep scans
    scan_reserve: Float  # the Rahtium that a fleet keeps for combat
    port_scan_reserve: Float  # that a system far from any enemy keeps
    # Battle plans.
    plan_whim: Float
    habit_trust: Float
    drain: Float  # the share of fielded units expected to be countered
    energel_worth: Float  # in units fielded
    blackout_fear: Float
    late_rounds: Float  # the weight of each round against the one before
    # Spells.
    spells: Float  # 0 forbids them
    shield_threshold: Float  # the least chance of combat that is worth Shields
    blessing_share: Float  # how often a Blessing is cast instead
    farsight_months: Float  # look at an unscanned target from so many months away
    surplus: Float  # Psycho-Potential in one system beyond which it is spent freely
    bluff: Float  # how often an undefended system under threat raises a Mirage


_ADMIRAL = {
    "conquest": 0.584,
    "defence": 1.03,
    "income": 2.27,
    "hoard": 0.302,
    "loot": 0.155,
    "envy": 0.167,
    "near_target": 0.375,
    "far_target": 0.0985,
    "unseen_garrison": 10.4,
    "rival_claim": 7.59,
    "far_threat": 0.113,
    "unseen_threat": 1.85,
    "alarm": 64.1,
    "attack_odds": 1.45,
    "defence_odds": 0.136,
    "reserve": 6.14,
    "attack_patience": 0.361,
    "defence_patience": 0.345,
    "repair_urge": 0.441,
    "supply_urge": 0.484,
    "drained_strength": 0.261,
    "mettle_strength": 2.23,
    "caution": 0.315,
    "engage_odds": 0.628,
    "power_margin": 0.609,
    "staying": 0.00797,
    "whim": 0.038,
    "field_energel": 8.33,
    "garrison_energel": 5.88,
    "thrift": 2.99,
    "repair_first": 12.6,
    "scans": 1,
    "scan_reserve": 10.7,
    "port_scan_reserve": 6.93,
    "plan_whim": 6.38,
    "habit_trust": 0.721,
    "drain": 0.315,
    "energel_worth": 0.385,
    "blackout_fear": 1.31,
    "late_rounds": 0.755,
    "spells": 1,
    "shield_threshold": 0.293,
    "blessing_share": 0.201,
    "farsight_months": 2.16,
    "surplus": 14.2,
    "bluff": 0.0731,
}

STYLES = {
    "scripted": _ADMIRAL,
    # Strikes at whatever looks weak, and trusts to speed rather than garrisons.
    "raider": _ADMIRAL
    | {"conquest": 2.5, "defence": 0.5, "attack_odds": 0.6, "caution": 0.05, "engage_odds": 0.3},
    # Takes its share, garrisons it, and attacks only in strength.
    "warden": _ADMIRAL
    | {"conquest": 0.9, "defence": 2.5, "unseen_threat": 20, "attack_odds": 1.8, "engage_odds": 1.5},
    # Keeps its fleets together and whole, and spends its magic on illusions and Blessings.
    "magus": _ADMIRAL
    | {"reserve": 25, "repair_urge": 1.2, "blessing_share": 0.7, "bluff": 0.8, "surplus": 6},
}
