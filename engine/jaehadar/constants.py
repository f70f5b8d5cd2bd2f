"""The numbers of the rules, and the limits on a map."""

BASE_INCOME = 3
CAPITAL_CLOCK = 3  # turns in which to retake a capital
STARTING_PROVINCES = 4
STARTING_DIVISIONS = 8
GARRISON = 1  # always stays behind

NOBODY = NOWHERE = -1

MAX_FACTIONS = 6
MAX_PROVINCES = 500
MAX_REGIONS = 100
MAX_BORDERS = 2_500
MAX_MORE_ANSWERS = 1_000
