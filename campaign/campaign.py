"""An open campaign: its steps, its players and their messages."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from ..arena.replay_file import RULES_VERSION
from ..display.frame import frames_of
from ..display.style import counted
from ..engine.games import Scenario, game_module, load_scenario
from ..engine.inputs import InputError, Json, blame
from ..envs.batch import make_batch
from .desk import Books, Step, desk_of
from .ledger import Access, Ledger, open_ledger
from .lexicon import Lexicon, seat_lexicon
from .players import Player, recruit
from .receipt import Address, Receipt, read_message
from .scribe import Act, Scribe
from .secret import fingerprint, new_secret, seed_for


class Charter(NamedTuple):
    """What never changes."""

    game: str
    scenario: str
    seats: list[str]
    secret: str
    fingerprint: str
    rules_version: int


class Message(NamedTuple):
    text: str
    acts: list[Act]
    errors: int


class Campaign:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.charter = Charter(**next(ledger.newest_first("charter")).content())
        self.desk, self.seats = desk_of(self.charter.game), self.charter.seats
        # Each bot of a turn reads the same few steps.
        self._unpack = lru_cache(maxsize=16)(lambda entry: Step(**entry.content()))
        self.now = next(self.steps())

    def steps(self, first: int = 0, last: int = 2**31) -> Iterator[Step]:
        """Those whose next turn is in this range, the newest first."""
        return map(self._unpack, self.ledger.newest_first("step", first, last))

    def past(self, last: int = 2**31) -> Iterator[Step]:
        """The step on which each turn began, the newest first."""
        for step in self.steps(last=last):
            if step.turn <= last:
                last = step.turn - 1
                yield step

    def undone(self, first: int, last: int) -> list[Step]:
        """What came of these turns each time that they were taken back, the newest first."""
        entries = self.ledger.newest_first("step", first + 1, last + 1, struck=True)
        return [step for step in map(self._unpack, entries) if step.kind == "turn"]

    def advance(self, step: Step) -> None:
        self.ledger.add("step", step.turn, vars(step))
        self.now = step

    @cached_property
    def seat_names(self) -> Lexicon[str]:
        return seat_lexicon(self.seats)

    def due(self) -> list[str]:
        return [] if self.now.ranks else self.desk.seats_due(self.now.position)

    def player(self, seat: str) -> Player:
        return Player(*next(self.ledger.newest_first("player", seat=seat)).content()["player"])

    def set_player(self, seat: str, player: Player) -> None:
        self.ledger.add("player", 0, {"player": player, "turn": self.now.turn}, seat)

    def hand_over(self, seat: str, name: str, keep_orders: bool = False) -> list[str]:
        """Returns what to tell the game master."""
        self.refuse_if_closed()
        was, scenario = (
            self.player(seat),
            checked(self.charter.game, self.now.position, self.charter.scenario),
        )
        self.set_player(seat, player := recruit(name, scenario).store(self.ledger))
        told = [f"From turn {self.now.turn}, {seat} is played by {player.name} (before: {was.name})."]
        if keep_orders and self.whole_set(seat) is not None:
            told.append("The orders already sent for this turn are kept, and will be played.")
        elif self.drop_messages(self.now.turn, seat):
            told.append("The orders already sent for this turn are dropped.")
        if self.now.standing.get(seat):
            told.append(
                f"The seat's standing orders {'go on' if player.is_human else 'rest while a bot plays'}."
            )
        return told

    def messages(self, seat: str) -> Iterator[Message]:
        """For the next turn, the newest first."""
        entries = self.ledger.newest_first("message", self.now.turn, self.now.turn, seat)
        return (Message(**entry.content()) for entry in entries)

    def whole_set(self, seat: str) -> list[Act] | None:
        return next((message.acts for message in self.messages(seat) if not message.errors), None)

    def drop_messages(self, first_turn: int, seat: str | None = None) -> list[str]:
        """They stay in the file, but no longer count. Returns whose they were."""
        entries = list(self.ledger.newest_first("message", first_turn, seat=seat))
        for entry in entries:
            self.ledger.strike(entry)
        return [seat for seat in self.seats if any(entry.seat == seat for entry in entries)]

    def scribe(self, step: Step, seat: str) -> Scribe:
        return self.desk.scribe(self.desk.seen_by(step, seat), seat)

    def address(self, step: Step, seat: str) -> Address:
        calendar = self.desk.CALENDAR
        return Address(seat, self.seat_names, {"turn": step.turn, calendar: step.position[calendar]})

    def refuse_if_closed(self) -> None:
        if self.now.ranks:
            raise InputError(f"the game is over; turn {self.now.turn - 1} was its last")
        self.refuse_other_rules()

    def refuse_other_rules(self) -> None:
        if (version := self.charter.rules_version) != RULES_VERSION:
            raise InputError(f"the campaign is played by rules version {version}; these are {RULES_VERSION}")

    def submit(self, seat: str, text: str, source: object = "the message") -> Receipt:
        """The message is kept even if it has errors, but then it does not count."""
        self.refuse_if_closed()
        if not self.player(seat).is_human:
            raise InputError(f"a bot plays {seat!r}; give the seat to a human first, with `campaign seat`")
        if seat not in self.due():
            raise InputError(
                f"{seat!r} gives no orders in turn {self.now.turn}; {', '.join(self.due())} must"
            )
        now = self.now
        with blame(source):
            receipt = read_message(
                text, self.scribe(now, seat), self.address(now, seat), now.standing.get(seat, [])
            )
        receipt.follows_whole_set = self.whole_set(seat) is not None
        self.ledger.add("message", now.turn, Message(text, receipt.acts, len(receipt.errors))._asdict(), seat)
        return receipt

    def status(self) -> Json:
        """Who is in, missing or in error. It holds no orders."""
        return {
            "game": self.charter.game,
            "turn": self.now.turn,
            self.desk.CALENDAR: self.now.position[self.desk.CALENDAR],
            "over": self.now.ranks is not None,
            "ranks": self.now.ranks,
            "seed_hash": self.charter.fingerprint,
            "seats": [self._seat_status(seat) for seat in self.seats],
        }

    def _seat_status(self, seat: str) -> Json:
        player, errors = self.player(seat), [message.errors for message in self.messages(seat)]
        if seat not in self.due():
            orders = "not due"
        elif 0 in errors:
            orders = "in"
        elif not player.is_human:
            orders = "bot"
        else:
            orders = "error" if errors else "missing"
        latest = errors[0] if errors else 0
        return {
            "seat": seat,
            "player": player.name,
            "orders": orders,
            "messages": len(errors),
            "errors": latest,
        }


@contextmanager
def open_campaign(path: str | Path, access: Access = "read") -> Generator[Campaign]:
    """All that is done inside is one transaction."""
    with open_ledger(Path(path), access) as ledger:
        yield Campaign(ledger)


def new_campaign(
    path: str | Path, source: str | Path | Json, players: Sequence[str], books: Books | None = None
) -> None:
    """There is a player for each seat, or one for all: `human` or an agent's name."""
    secret = new_secret()
    scenario, opening = opening_of(source, books or Books(), seed_for(secret, "map"))
    seats = frames_of(scenario.game).seat_names(opening.position)
    if len(players) not in (1, len(seats)):
        raise InputError(
            f"{scenario.name} has {len(seats)} seats ({', '.join(seats)}): "
            f"name a player for each, or one for all (got {counted(len(players), 'player')})"
        )
    recruits = {name: recruit(name, scenario) for name in dict.fromkeys(players)}
    title = scenario.name if isinstance(source, dict) or not Path(source).suffix else Path(source).stem
    charter = Charter(scenario.game, title, seats, secret, fingerprint(secret), RULES_VERSION)
    with open_ledger(Path(path), "create") as ledger:
        ledger.add("charter", 0, charter._asdict())
        ledger.add("step", opening.turn, vars(opening))
        campaign = Campaign(ledger)
        for index, seat in enumerate(seats):
            campaign.set_player(seat, recruits[players[index % len(players)]].store(ledger))


def opening_of(source: str | Path | Json, books: Books, seed: int) -> tuple[Scenario, Step]:
    """The seed draws a random scenario's map."""
    scenario = load_scenario(source)
    desk, batch = desk_of(scenario.game), make_batch(scenario, 1, seed)
    batch.reset()
    if books.tables or books.date or books.to_play:
        batch = make_batch(checked(scenario.game, desk.from_books(batch.position(0), books), "the tables"), 1)
        batch.reset()
    return scenario, desk.opening(scenario, batch)


def checked(game: str, position: Json, source: object) -> Scenario:
    with blame(source):
        return game_module("engine", game, "scenario").from_position(position, str(source))
