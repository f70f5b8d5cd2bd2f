"""A Python bot that does not think, so that only its seat is timed."""

from typing import Any


class Sleeper:
    def orders(self, message: dict[str, Any]) -> dict[str, Any]:
        return {}
