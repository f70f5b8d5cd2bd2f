"""A game master's corrections, and the proof that nothing else was changed."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ..arena.replay import Replay
from ..display.style import counted, shorten
from ..engine.inputs import InputError, Json
from ..envs.batch import make_batch
from ..envs.history import History
from .campaign import Campaign, checked
from .desk import Step
from .secret import fingerprint
from .turns import dice_for
from .words import plain

_IDENTITY = ("empire", "number"), ("name",)  # the keys by which a list's entries are known


def edit(campaign: Campaign, position: Json, reason: str, source: object = "the edit") -> list[str]:
    """Replace the position, once the rules have checked it. Returns the changes, as they are logged."""
    campaign.refuse_if_closed()
    if not plain(reason):
        raise InputError("an edit needs a reason, for the log")
    desk, now = campaign.desk, campaign.now
    scenario = checked(campaign.charter.game, position, source)
    batch = make_batch(scenario, 1)
    batch.reset()
    position, fixed = batch.position(0), desk.fixtures(now.position)
    if moved := [name for name, value in desk.fixtures(position).items() if value != fixed[name]]:
        raise InputError(f"{source}: an edit cannot change the {moved[0]}")
    if not (changes := list(_changes("", now.position, position))):
        raise InputError(f"{source}: changes nothing")
    lore = now.lore
    if all(step.kind != "turn" for step in campaign.steps(now.turn)):  # the opening scans are made again
        lore = lore | {
            key: value for key, value in desk.opening(scenario, batch).lore.items() if key == "reports"
        }
    step = Step(now.turn, position, lore, kind="edit", reason=plain(reason), changes=changes)
    for seat, acts in now.standing.items():
        step.standing[seat] = list(filter(campaign.scribe(step, seat).can_stand, acts))
    campaign.advance(step)
    return changes


def _changes(place: str, old: Any, new: Any) -> Iterator[str]:
    if old == new:
        return
    old, new = _by_name(old), _by_name(new)
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _changes(f"{place}{key}: ", old.get(key), new.get(key))
    else:
        was, now = ("none" if value is None else shorten(str(value), 200) for value in (old, new))
        yield f"{place}was {was}, is now {now}"


def _by_name(value: Any) -> Any:
    for keys in _IDENTITY if isinstance(value, list) else ():
        if all(isinstance(entry, dict) and all(key in entry for key in keys) for entry in value):
            named = {" ".join(str(entry[key]) for key in keys): entry for entry in value}
            if len(named) == len(value):
                return named
    return value


def verify(campaign: Campaign, published_hash: str | None = None) -> list[str]:
    """Play every turn again from its orders and the secret. Returns what players may want to know."""
    campaign.refuse_other_rules()
    charter, told = campaign.charter, list[str]()
    for expected in filter(None, (charter.fingerprint, published_hash)):
        if fingerprint(charter.secret) != expected.strip().lower():
            raise InputError(f"the secret seed does not have the hash {expected}")
    steps = list(campaign.steps())[::-1]
    for before, step in pairwise(steps):
        if step.kind == "edit":
            told.append(f"Edited before turn {step.turn} ({step.reason}): {'; '.join(step.changes)}")
            continue
        again = campaign.desk.play(before, step.acts, dice_for(campaign, before.turn, step.rolls))
        for part in ("turn", "record", "position", "ranks", "lore"):
            if change := next(_changes("", getattr(step, part), getattr(again, part)), None):
                raise InputError(f"turn {before.turn} does not come out as it was stored: {part}: {change}")
        if step.rolls is not None:
            told.append(f"Turn {before.turn} was played with dice that the game master entered.")
    for entry in reversed(list(campaign.ledger.newest_first("step", struck=True))):
        undone = entry.content()["kind"] == "turn"
        told.append(
            f"Taken back: {f'turn {entry.turn - 1}' if undone else f'an edit before turn {entry.turn}'}."
        )
    turns = counted(steps[-1].turn - steps[0].turn, "turn")
    return [f"Verified: the rules and the seed with hash {charter.fingerprint} give {turns}.", *told]


def as_replay(campaign: Campaign) -> Replay:
    """It shows every seat's secrets, but holds neither the seed nor the players' messages."""
    turns = [step.record for step in campaign.steps() if step.kind == "turn"][::-1]
    history = History(campaign.now.position, turns, campaign.now.ranks)
    players = [campaign.player(seat).name for seat in campaign.seats]
    return Replay(campaign.charter.game, campaign.charter.scenario, players, history)
