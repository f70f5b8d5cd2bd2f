"""The shipped TOML files: `scenarios/GAME/NAME.toml` and `training/GAME/NAME.toml`."""

from pathlib import Path


def shipped(kind: str) -> dict[str, Path]:
    """The files of one kind ("scenarios" or "training"), by names such as `isis/duel`."""
    paths = sorted((Path(__file__).parent / kind).glob("*/*.toml"))
    return {f"{path.parent.name}/{path.stem}": path for path in paths}
