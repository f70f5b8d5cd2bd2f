"""The numbers that steer the Isis script. `benchmarks/tune_style.py` tunes them by self-play."""

from ...engine.records import Float


class Style:
    # What a system is worth: 1, and these.
    income: Float  # for the square of its Energel, in usual incomes
    crossroads: Float  # for each system near it
    onward: Float  # for each of those that is not the seat's
    conquest: Float  # times all that, for a hostile one
    envy: Float  # and more for the leader's, with several rivals
    defence: Float  # times all that, for keeping one's own
    siege: Float  # and times this with the enemy there
    opening: Float  # and more for one just seen to be empty
    interception: Float  # for an own system with an enemy a month away
    hoard: Float  # for each fleet's worth of Energel in an own system's stock
    loot: Float  # for a hostile system long held, which has had time to gather
    # The hostile HP to expect at a system.
    near_target: Float  # of what is known to be a month from a target
    far_target: Float  # two months from it
    unseen_garrison: Float  # HP, at a hostile system that has not been scanned
    rival_claim: Float  # HP, at any target a month from a hostile system
    scanned_claim: Float  # times that, if it has just been scanned
    far_threat: Float  # of what is two months from an own system
    unseen_threat: Float  # HP, at an own system a month from a hostile one
    alarm: Float  # the threatening HP at which an attack is as likely as not
    attack_odds: Float  # the strength, for each hostile HP, that takes a system half of the time
    defence_odds: Float
    reserve: Float  # HP added to all opposition, so that spare fleets still back others up
    defence_reserve: Float
    # Factors on the numbers above, with several rivals or when ahead; the threats are HP added.
    crowd_conquest: Float
    crowd_defence: Float
    crowd_attack_odds: Float
    crowd_defence_odds: Float
    crowd_threat: Float
    leader_conquest: Float
    leader_defence: Float
    leader_threat: Float
    # Choosing a fleet's goal.
    attack_patience: Float  # what is left of a gain that is two months away
    settling_patience: Float
    defence_patience: Float
    weariness: Float  # how fast it falls for each month more
    rally: Float  # the share of the fleets nearby that may be counted on to join an effort
    repair_urge: Float
    supply_urge: Float
    drained_strength: Float  # of a fleet with an empty hold
    mettle_strength: Float  # HP for each Mettle
    caution: Float  # the price of joining a fight while outnumbered
    bloodlust: Float  # for a fight with a full hold
    hunger: Float  # against one with an empty hold
    engage_odds: Float  # below this, an attack waits for fleets that are on their way
    power_margin: Float  # months of Energel to have left on reaching a target
    battle_margin: Float  # and more if a fight is likely
    blackout_dread: Float  # for each month short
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
    "income": 1.57,
    "crossroads": 0.598,
    "onward": 2.18,
    "conquest": 1.01,
    "envy": 0.35,
    "defence": 1.03,
    "siege": 0.384,
    "opening": 0.341,
    "interception": 2.36,
    "hoard": 1.48,
    "loot": 0.351,
    "near_target": 0.224,
    "far_target": 0.0328,
    "unseen_garrison": 1.07,
    "rival_claim": 6.5,
    "scanned_claim": 1.01,
    "far_threat": 0.0367,
    "unseen_threat": 0.154,
    "alarm": 28.8,
    "attack_odds": 1.31,
    "defence_odds": 0.0849,
    "reserve": 3.96,
    "defence_reserve": 4.54,
    "crowd_conquest": 0.14,
    "crowd_defence": 0.935,
    "crowd_attack_odds": 0.28,
    "crowd_defence_odds": 0.901,
    "crowd_threat": 7.68,
    "leader_conquest": 0.158,
    "leader_defence": 2.59,
    "leader_threat": 0.935,
    "attack_patience": 0.272,
    "settling_patience": 0.419,
    "defence_patience": 0.485,
    "weariness": 1.08,
    "rally": 1.17,
    "repair_urge": 0.0963,
    "supply_urge": 0.4,
    "drained_strength": 0.31,
    "mettle_strength": 1.44,
    "caution": 1.25,
    "bloodlust": 0.233,
    "hunger": 0.253,
    "engage_odds": 0.137,
    "power_margin": 0.222,
    "battle_margin": 0.981,
    "blackout_dread": 2.36,
    "staying": 0.0108,
    "whim": 0.0266,
    "field_energel": 8.15,
    "garrison_energel": 5.75,
    "thrift": 2.95,
    "repair_first": 26.9,
    "scans": 1,
    "scan_reserve": 13.8,
    "port_scan_reserve": 3.34,
    "plan_whim": 2.99,
    "habit_trust": 1.5,
    "drain": 0.242,
    "energel_worth": 0.184,
    "blackout_fear": 3.67,
    "late_rounds": 0.584,
    "spells": 1,
    "shield_threshold": 0.296,
    "blessing_share": 0.259,
    "farsight_months": 2.41,
    "surplus": 8.33,
    "bluff": 0.0546,
}

# Tuned on against `learned`, which beats the admiral to the richest system and wears down its lone attacks.
_MENDED = _ADMIRAL | {
    "income": 2.95,
    "crossroads": 0.388,
    "onward": 2.11,
    "conquest": 1.4,
    "envy": 0.333,
    "defence": 0.906,
    "siege": 0.375,
    "opening": 0.364,
    "interception": 3.26,
    "hoard": 1.41,
    "loot": 0.376,
    "near_target": 0.259,
    "far_target": 0.0278,
    "unseen_garrison": 0.755,
    "rival_claim": 7.61,
    "scanned_claim": 1.07,
    "far_threat": 0.0416,
    "unseen_threat": 0.106,
    "alarm": 27.4,
    "attack_odds": 1.26,
    "defence_odds": 0.0662,
    "reserve": 5.15,
    "defence_reserve": 6.22,
    "crowd_conquest": 0.126,
    "crowd_defence": 0.767,
    "crowd_attack_odds": 0.417,
    "crowd_defence_odds": 1.19,
    "crowd_threat": 6.99,
    "leader_conquest": 0.165,
    "leader_defence": 2.22,
    "leader_threat": 0.884,
    "attack_patience": 0.195,
    "settling_patience": 0.368,
    "defence_patience": 0.483,
    "weariness": 1.16,
    "rally": 0.86,
    "repair_urge": 0.0993,
    "supply_urge": 0.46,
    "drained_strength": 0.297,
    "mettle_strength": 1.26,
    "caution": 1.13,
    "bloodlust": 0.3,
    "hunger": 0.29,
    "engage_odds": 0.127,
    "power_margin": 0.193,
    "battle_margin": 0.987,
    "blackout_dread": 1.81,
    "staying": 0.0147,
    "whim": 0.0292,
    "field_energel": 8.42,
    "garrison_energel": 6.01,
    "thrift": 2.54,
    "repair_first": 22.2,
    "scan_reserve": 18.9,
    "port_scan_reserve": 2.64,
    "plan_whim": 2.6,
    "habit_trust": 1.27,
    "drain": 0.273,
    "energel_worth": 0.158,
    "blackout_fear": 5.04,
    "late_rounds": 0.861,
    "shield_threshold": 0.258,
    "blessing_share": 0.285,
    "farsight_months": 2.63,
    "surplus": 8.88,
    "bluff": 0.0466,
}

STYLES = {
    "scripted": _MENDED,
    # Tuned against scripts alone. The styles below are variations on it.
    "admiral": _ADMIRAL,
    # Strikes at whatever looks weak, and trusts to speed rather than garrisons.
    "raider": _ADMIRAL
    | {
        "conquest": 3,
        "defence": 0.5,
        "income": 0.5,
        "attack_odds": 0.8,
        "attack_patience": 0.4,
        "caution": 0.1,
    },
    # Takes its share, garrisons it, and attacks only in strength.
    "warden": _ADMIRAL
    | {"income": 1, "conquest": 0.9, "defence": 2.5, "siege": 1, "unseen_threat": 20, "alarm": 60}
    | {
        "attack_odds": 1.8,
        "engage_odds": 1.5,
        "attack_patience": 0.3,
        "settling_patience": 0.4,
        "weariness": 1.5,
    },
    # Keeps its fleets together and whole, and spends its magic on illusions and Blessings.
    "magus": _ADMIRAL
    | {"reserve": 25, "repair_urge": 1.2, "blessing_share": 0.7, "bluff": 0.8, "surplus": 6},
}
