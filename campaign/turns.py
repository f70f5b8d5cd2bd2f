"""Resolving a turn, taking one back, and asking a bot for advice."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..agents import Agent, make_agent
from ..display.style import counted
from ..engine.inputs import InputError, Json, blame
from .campaign import Campaign, opening_of
from .desk import Books, Dice, Step, desk_of
from .lexicon import seat_lexicon
from .players import HUMAN, Player, summon
from .receipt import Address
from .scribe import Act, acts_in_force
from .secret import seed_for
from .words import plain, read_text

WAIT, HOLD = "wait", "hold"


@dataclass
class Ruling:
    """The game master's choices for one turn."""

    missing: str = WAIT  # or HOLD, or the agent that stands in
    missing_by_seat: dict[str, str] = field(default_factory=dict)
    rolls: list[list[int]] | None = None
    allow_code: bool = False

    def if_missing(self, seat: str) -> str:
        choice = self.missing_by_seat.get(seat, self.missing).strip()
        return {WAIT: WAIT, HOLD: HOLD, "bot": "scripted"}.get(choice.lower(), choice)


def resolve(campaign: Campaign, turn: int, ruling: Ruling, to_human: bool = False) -> list[Step]:
    """With `to_human`, go on while only bots are due."""
    campaign.refuse_if_closed()
    if turn != (due := campaign.now.turn):
        state = "has been resolved already" if turn < due else "has not begun"
        raise InputError(f"turn {turn} {state}; the turn to resolve is {due}")
    steps = [_resolve_one(campaign, ruling, turn)]
    while to_human and campaign.due() and not any(campaign.player(seat).is_human for seat in campaign.due()):
        steps.append(_resolve_one(campaign, Ruling(allow_code=ruling.allow_code), turn))
    return steps


def dice_for(campaign: Campaign, turn: int, rolls: list[list[int]] | None) -> Dice:
    return Dice(seed_for(campaign.charter.secret, "dice", turn), rolls)


def _resolve_one(campaign: Campaign, ruling: Ruling, first_turn: int) -> Step:
    now, rolls = campaign.now, ruling.rolls
    if rolls is None:  # an undo changes no dice, not even those that were entered
        rolls = next((step.rolls for step in campaign.undone(now.turn, now.turn)), None)
    dice = dice_for(campaign, now.turn, rolls)
    written = {seat: campaign.whole_set(seat) for seat in campaign.due()}
    missed = [seat for seat, given in written.items() if given is None and campaign.player(seat).is_human]
    if awaited := [seat for seat in missed if ruling.if_missing(seat) == WAIT]:
        raise InputError(
            f"turn {now.turn} waits for the orders of {', '.join(awaited)}; "
            "to go on without them, add --missing hold or --missing bot"
        )
    acts, authors, faults, standing = {}, {}, {}, dict(now.standing)
    for seat, given in written.items():
        if given is not None or (seat in missed and ruling.if_missing(seat) == HOLD):
            authors[seat] = HOLD if given is None else HUMAN
            acts[seat], standing[seat] = acts_in_force(
                campaign.scribe(now, seat), standing.get(seat, []), given or []
            )
            continue
        player = Player(ruling.if_missing(seat)) if seat in missed else campaign.player(seat)
        luck = seed_for(campaign.charter.secret, "luck", now.turn, campaign.seats.index(seat))
        # A stand-in was named on the command line, which is consent to run it.
        with summon(player, campaign.ledger, ruling.allow_code or seat in missed) as agent:
            acts[seat] = campaign.desk.ask_bot(agent, campaign.past, seat, luck, dice)
        authors[seat] = f"{'stand-in' if seat in missed else 'bot'} {player.name}"
        if agent.faults:
            faults[seat] = agent.faults[-1].cause
    step = campaign.desk.play(now, acts, dice)
    for seat, kept in standing.items():
        step.standing[seat] = list(filter(campaign.scribe(step, seat).can_stand, kept)) if kept else []
    step = replace(
        step, kind="turn", acts=acts, authors=authors, faults=faults, rolls=rolls, first_turn=first_turn
    )
    campaign.advance(step)
    return step


def undo(campaign: Campaign, turn: int | None = None) -> list[str]:
    """Take back the last edit, or all that the last `resolve` played. Returns a message."""
    last = campaign.now
    if last.kind == "opening":
        raise InputError("there is nothing to undo")
    if turn is not None and last.kind == "edit":
        raise InputError(f"an edit was made since turn {last.turn - 1}; undo it first, without --turn")
    if turn is not None and not last.first_turn <= turn < last.turn:
        raise InputError(f"turn {turn} is not the last that was resolved, which is {last.turn - 1}")
    entries = list(
        campaign.ledger.newest_first("step", last.first_turn + 1 if last.kind == "turn" else last.turn)
    )
    for entry in entries if last.kind == "turn" else entries[:1]:
        campaign.ledger.strike(entry)
    campaign.now = next(campaign.steps())
    if last.kind == "edit":
        return [f"Took back the edit: {last.reason}"]
    told = [
        f"Took back {counted(len(entries), 'turn')}. Turn {last.first_turn} is open again, "
        "with the orders that were in, and will have the same dice."
    ]
    if last.ranks:
        told.append("If you have posted the last report, the seed is known, and with it all dice to come.")
    if dropped := campaign.drop_messages(last.first_turn + 1):
        told.append(f"Dropped the orders that {', '.join(dropped)} had sent for a later turn.")
    return told


def read_rolls(path: Path) -> list[list[int]]:
    """Each roll is the attacker's sum and then the defender's; any punctuation may part them."""
    sums: list[int] = []
    lines = read_text(path).splitlines()
    with blame(path):
        for number, line in enumerate(lines, 1):
            words = re.findall(r"[^\W_]+", plain(line).partition("#")[0])
            words = [word for word in words if word.lower() not in ("v", "vs", "attacker", "defender")]
            if strays := [word for word in words if not re.fullmatch("0?[2-9]|1[0-2]", word)]:
                raise InputError(f"line {number}: {strays[0][:40]!r} is not a sum of two dice, from 2 to 12")
            if len(words) % 2:
                raise InputError(f"line {number}: a roll is two sums, the attacker's and the defender's")
            sums += map(int, words)
    return [sums[start : start + 2] for start in range(0, len(sums), 2)]


def advise(source: str | Path | Json, books: Books, seat: str, bot: str | Agent, seed: int = 0) -> str:
    """A bot's orders for one seat of a game that is kept elsewhere, as a message that `submit` would take."""
    scenario, step = opening_of(source, books, seed)
    desk, seats = desk_of(scenario.game), seat_lexicon(scenario.seat_names)
    seat = seats.find(seat)
    if seat not in (due := desk.seats_due(step.position)):
        raise InputError(f"{seat!r} gives no orders now; {', '.join(due)} must")
    with bot if isinstance(bot, Agent) else make_agent(bot) as agent:
        acts: list[Act] = desk.ask_bot(agent, lambda: iter([step]), seat, seed, None)
    if agent.faults:
        raise InputError(f"{agent.name} {agent.faults[0].cause}")
    scribe = desk.scribe(desk.seen_by(step, seat), seat)
    heading = Address(seat, seats, {desk.CALENDAR: step.position[desk.CALENDAR]}).heading(scribe)
    return "\n".join([heading, *(map(scribe.words, acts) if acts else ["pass"])])
