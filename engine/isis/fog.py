"""A position as one empire knows it."""

from ..inputs import Json
from .position import Position


def fogged(position: Json, empire: str) -> Json:
    """Extra keys may be secrets, so only those of the empire's own pieces stay."""
    known = {key: position[key] for key in Position.model_fields}
    known["fleets"] = [fleet for fleet in position["fleets"] if fleet["empire"] == empire]
    known["empires"] = [
        entry if entry["name"] == empire else _only(entry, "name", "score", "out") | {"next_fleet": None}
        for entry in position["empires"]
    ]
    known["systems"] = [
        entry
        if entry["owner"] == empire
        else _only(entry, "name", "sector", "owner", "income") | {"stock": None}
        for entry in position["systems"]
    ]
    return known


def _only(entry: Json, *keys: str) -> Json:
    return {key: entry[key] for key in keys}
