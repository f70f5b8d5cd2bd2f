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
    completion: Float  # for each point of a bonus that it completes
    conquest: Float  # a rival's province
    breach: Float  # for each point of a rival's bonus that it breaks
    doubling: Float  # how much less, for each conquest already planned in that region
    denial: Float  # for each point of a bonus that a rival is close to
    capital: Float  # a rival's capital
    crowd: Float  # how much less it pays to harm a rival, for each other rival
    envy: Float  # how much more, if that rival has the larger income
    # What a battle leaves.
    kill: Float  # a rival's division destroyed
    neutral_kill: Float
    momentum: Float  # a surviving division that can attack on
    stranded: Float  # one that cannot
    onward_gain: Float  # for each point of bonus that the next conquest would work towards
    onward_breach: Float  # or break
    stride: Float  # the survivors that earn half of those two
    march: Float  # an army that can reach a rival's capital and hold it
    overlap: Float  # how far an attack is wasted if another takes its province first
    # What a province is worth keeping.
    reserve: Float  # a spare division that waits
    hold: Float  # any province
    guard: Float  # for each point of a bonus that depends on it
    home: Float  # one's own capital
    hostage: Float  # a rival's capital
    alarm: Float  # the share of the worst possible attack to expect
    home_alarm: Float  # at a capital
    exposure: Float  # the price of a stack that lone divisions can wear down
    staging: Float  # the weight of what an army could do from there next turn
    # Sharing out.
    bulk: Float  # added to the points of each order, so that larger orders are preferred
    lone_first: Float  # added to the size of each attack, when the best gain for its size goes first
    split: Float  # the weight of moving half of the reserve, against all of it


_MARSHAL = {
    "land": 2.29,
    "progress": 1.35,
    "focus": 0.947,
    "resistance": 0.221,
    "foresight": 0.413,
    "completion": 0.602,
    "conquest": 1.42,
    "breach": 1.57,
    "doubling": 1.03,
    "denial": 0.895,
    "capital": 5.8,
    "crowd": 0.301,
    "envy": 0.658,
    "kill": 1.01,
    "neutral_kill": 0.113,
    "momentum": 1.66,
    "stranded": 0.498,
    "onward_gain": 0.835,
    "onward_breach": 1.05,
    "stride": 3.06,
    "march": 18.1,
    "overlap": 0.774,
    "reserve": 0.382,
    "hold": 1.75,
    "guard": 0.681,
    "home": 6.29,
    "hostage": 43.0,
    "alarm": 0.423,
    "home_alarm": 1.13,
    "exposure": 0.781,
    "staging": 0.599,
    "bulk": 0.336,
    "lone_first": 1.99,
    "split": 1.42,
}

STYLES = {
    "scripted": _MARSHAL,
    # Keeps one army together, and marches it on the nearest capital.
    "raider": _MARSHAL | {"bulk": 6, "march": 80, "capital": 25},
    # Completes its regions, garrisons their borders, and attacks only for a clear gain.
    "warden": _MARSHAL | {"guard": 3, "hold": 4, "home": 40, "reserve": 1.1},
    # Spoils: it would rather break a rival's region than finish its own.
    "spoiler": _MARSHAL | {"breach": 5, "denial": 4, "onward_breach": 4, "envy": 3},
}
