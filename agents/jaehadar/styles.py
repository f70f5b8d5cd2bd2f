"""The numbers that steer the Jae'Hadar script. `benchmarks/tune_style.py` tunes them by self-play."""

from ...engine.records import Float


class Style:
    """Worth is counted in divisions."""

    # What a province is worth taking.
    land: Float  # any province
    progress: Float  # for each point of its region's bonus, shared among the provinces still to take
    focus: Float  # the weight, in that sharing, of each province still to take
    resistance: Float  # and of each hostile division in the region
    foresight: Float  # how far planned attacks count as conquests
    completion: Float  # more, for the last
    insecurity: Float  # how much less both pay in a region under threat
    foothold: Float  # for each province that it opens the way to
    eviction: Float  # a rival's province, near one's capital
    buffer: Float  # a rival's province, for each point of a bonus that it threatens
    conquest: Float  # a rival's province
    breach: Float  # for each point of a rival's bonus that it breaks
    doubling: Float  # how much less, for each conquest already planned in that region
    denial: Float  # for each point of a bonus that a rival is close to
    capital: Float  # a rival's capital
    crowd: Float  # how much less it pays to harm a rival, for each other rival
    restraint: Float  # how much less to march on its capital
    patience: Float  # how much more to work towards a bonus
    envy: Float  # how much more to harm a rival that has the larger income
    # What a battle leaves.
    kill: Float  # a rival's division destroyed
    dread: Float  # more, near one's capital when that is in danger
    momentum: Float  # a surviving division that can attack on
    stranded: Float  # one that cannot
    onward_gain: Float  # for each point of bonus that the next conquest would work towards
    onward_breach: Float  # or break
    stride: Float  # the survivors that earn half of those two
    approach: Float  # an army, by its share of one that could take a rival's capital
    march: Float  # an army that can reach a rival's capital and hold it
    overlap: Float  # how far an attack is wasted if another takes its province first
    # What a province is worth keeping.
    reserve: Float  # a spare division that waits
    hold: Float  # any province
    guard: Float  # for each point of a bonus that depends on it
    home: Float  # one's own capital
    hostage: Float  # a rival's capital
    vigil: Float  # the least expected loss that points are spent against
    alarm: Float  # the share of the worst possible attack to expect
    home_alarm: Float  # at a capital
    exposure: Float  # the price of a stack that lone divisions can wear down
    staging: Float  # the weight of what an army could do from there next turn
    # Sharing out.
    bulk: Float  # added to the points of each order, so that larger orders are preferred
    lone_first: Float  # added to the size of each attack, when the best gain for its size goes first
    split: Float  # the weight of moving half of the reserve, against all of it


_MARSHAL = {
    "land": 1.72,
    "progress": 1.13,
    "focus": 0.933,
    "resistance": 0.435,
    "foresight": 0.953,
    "completion": 0.479,
    "insecurity": 0.425,
    "foothold": 0.553,
    "eviction": 1.55,
    "buffer": 0.233,
    "conquest": 4.7,
    "breach": 1.98,
    "doubling": 0.712,
    "denial": 1.4,
    "capital": 4.67,
    "crowd": 0.06,
    "restraint": 1.4,
    "patience": 0.9,
    "envy": 0.6,
    "kill": 0.328,
    "dread": 2.32,
    "momentum": 1.44,
    "stranded": 1.26,
    "onward_gain": 0.773,
    "onward_breach": 1.41,
    "stride": 1.6,
    "approach": 18.7,
    "march": 25.3,
    "overlap": 0.308,
    "reserve": 0.104,
    "hold": 3.01,
    "guard": 0.377,
    "home": 5.19,
    "hostage": 20.3,
    "vigil": 3.35,
    "alarm": 0.357,
    "home_alarm": 1.33,
    "exposure": 0.504,
    "staging": 0.688,
    "bulk": 0.0882,
    "lone_first": 1.58,
    "split": 1.37,
}

STYLES = {
    "scripted": _MARSHAL,
    # Keeps one army together, and marches it on the nearest capital.
    "raider": _MARSHAL | {"bulk": 6, "march": 80, "capital": 25},
    # Completes its regions, garrisons their borders, and attacks only for a clear gain.
    "warden": _MARSHAL | {"progress": 4, "approach": 4, "guard": 4, "home": 40, "reserve": 1.3},
    # Spoils: it would rather break a rival's region than finish its own.
    "spoiler": _MARSHAL | {"progress": 0.5, "breach": 9, "denial": 9, "onward_breach": 6, "approach": 4},
}
