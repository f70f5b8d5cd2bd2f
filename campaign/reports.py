"""The public post, each seat's private report, and the game master's own."""

import io
import textwrap
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from ..display.frame import Frame, frames_of
from ..display.poster import poster
from ..display.style import counted
from ..engine.inputs import InputError
from .campaign import Campaign
from .desk import PUBLIC, Step
from .document import Block, Bullets, Code, Document, Heading, Paragraph, listed, tabled
from .players import HUMAN
from .scribe import Scribe
from .turns import HOLD


class Edition:
    """The reports on a run of turns. A reader is a seat, PUBLIC, or None for the game master."""

    def __init__(self, campaign: Campaign, turn: int | None = None, since: int | None = None) -> None:
        """By default, on all that the last `resolve` played."""
        self._campaign, self._desk = campaign, campaign.desk
        self._frames = frames_of(campaign.charter.game)
        self.turn = campaign.now.turn - 1 if turn is None else turn
        # The turn's own step, or the opening, and then the edits made since.
        self._closing = list(campaign.steps(self.turn + 1, self.turn + 1))[::-1]
        if not self._closing:
            raise InputError(
                f"there is no report on turn {turn}; the last is on turn {campaign.now.turn - 1}"
            )
        self._played, self._now = self._closing[0], self._closing[-1]
        since = self._played.first_turn or self.turn if since is None else since
        self._turns = [step for step in campaign.steps(since + 1, self.turn + 1) if step.kind == "turn"][::-1]
        self._frame_cache: dict[tuple[int, str | None], Frame] = {}
        self._stage, self._pictures = self._frames.stage(self._played.position), dict[str | None, bytes]()

    def document(self, reader: str | None) -> Document:
        blocks = [*self._notices(reader)]
        for step in self._turns:
            blocks += self._news(step, reader)
        blocks += self._desk.tables(self._now, reader)
        if reader is None:
            blocks += self._housekeeping()
        blocks += self._outlook() if not reader else self._prompt(reader)
        return Document(self._title(reader), blocks)

    def picture(self, reader: str | None) -> bytes:
        """As a PNG. Without fog, one serves every reader."""
        reader = reader if self._stage.has_fog else None
        if reader not in self._pictures:
            if self._played.kind == "opening" or self._sees_edit(reader):
                image = self._desk.still(self._now, reader)
            else:
                image = poster(self._stage, self._frame(self._played, reader))
            image.save(png := io.BytesIO(), "PNG", compress_level=3)
            self._pictures[reader] = png.getvalue()
        return self._pictures[reader]

    def template(self, seat: str) -> list[str]:
        """Valid as it is; empty if the seat gives no orders next turn."""
        if seat not in self._due:
            return []
        scribe = self._campaign.scribe(self._now, seat)
        heading = self._campaign.address(self._now, seat).heading(scribe)
        return [
            heading,
            "# One order a line. All after a # is a comment.",
            *(
                f"# {part}"
                for line in scribe.prompts()
                for part in textwrap.wrap(line, 100, subsequent_indent="  ")
            ),
        ]

    @cached_property
    def _due(self) -> list[str]:
        return [] if self._now.ranks else self._desk.seats_due(self._now.position)

    @cached_property
    def _reissues(self) -> int:
        undone = self._campaign.undone(self._played.first_turn or self.turn, self.turn)
        return max(Counter(step.turn for step in undone).values(), default=0)

    def _title(self, reader: str | None) -> str:
        whose = {None: "Game master's report", PUBLIC: "Public report"}.get(
            reader, f"Private report for {reader}"
        )
        when = f"turn {self.turn}" if self._played.kind == "turn" else "the opening"
        if len(self._turns) > 1:
            when = f"turns {self._turns[0].turn - 1} to {self.turn}"
        return f"{whose}: {when}" + (f" (reissue {self._reissues})" if self._reissues else "")

    def _notices(self, reader: str | None) -> Iterator[Block]:
        if reader is None:
            yield Paragraph("This shows every secret. Do not post it.")
        if self._reissues:
            yield Paragraph("REISSUED: this was taken back and played again. Discard the earlier report.")
        if self._now.turn == self._campaign.now.turn and self._campaign.undone(
            self._now.turn, self._now.turn
        ):
            yield Paragraph(
                f"REISSUED: turn {self.turn + 1} was taken back, and is open again. Discard its report."
            )
        if self._sees_edit(reader):
            yield Paragraph(
                "CORRECTED: the game master has edited the position. The tables and the map are as it is now."
            )
        if ranks := self._now.ranks:
            yield from tabled(
                "The game is over", ["Rank", "Seat"], sorted((rank, seat) for seat, rank in ranks.items())
            )

    def _sees_edit(self, reader: str | None) -> bool:
        return self._desk.seen_by(self._played, reader) != self._desk.seen_by(self._now, reader)

    def _frame(self, step: Step, reader: str | None) -> Frame:
        reader = reader if self._stage.has_fog else None
        if (step.turn, reader) not in self._frame_cache:
            self._frame_cache[step.turn, reader] = self._frames.frame(step.record, step.position, reader)
        return self._frame_cache[step.turn, reader]

    def _news(self, step: Step, reader: str | None) -> Iterator[Block]:
        frame = self._frame(step, reader)
        yield Heading(f"Turn {step.turn - 1} ({frame.heading})")
        if step.rolls is not None:
            yield Paragraph("The game master entered this turn's dice.")
        if step.authors.get(reader or PUBLIC) == HOLD:
            yield Paragraph("No whole set of orders came from you, so only your standing orders were played.")
        elif step.authors.get(reader or PUBLIC, "").startswith("stand-in"):
            yield Paragraph("No whole set of orders came from you, so a bot played this turn for you.")
        yield from self._desk.news(frame.entries) or [Paragraph("Nothing to report.")]
        for seat in step.acts if reader is None else {reader} & set(step.acts):
            scribe = self._campaign.scribe(step.before_turn(), seat)
            if reader is None:
                yield Heading(f"Orders of {seat} ({step.authors[seat]})")
            elif step.authors[seat] != HUMAN:
                yield Heading("The orders that were played for you")
            if reader is None or step.authors[seat] != HUMAN:
                yield Code([scribe.words(act) for act in step.acts[seat]] or ["pass"])
            if reader is None and seat in step.faults:
                yield Paragraph(f"FAULT: the bot {step.faults[seat]}")
            whose = f"Orders of {seat}" if reader is None else "Your orders"
            yield from listed(f"{whose} that were cut or skipped", self._desk.hitches(step, scribe))
        if len(self._turns) > 1 and step is not self._turns[-1] and reader:
            yield from self._desk.sightings(step, reader)

    def _housekeeping(self) -> Iterator[Block]:
        for step in self._closing[1:]:
            yield from (Heading(f"Edit: {step.reason}"), Bullets(step.changes))
        players = [(seat, self._campaign.player(seat).name) for seat in self._campaign.seats]
        yield from tabled("Players", ["Seat", "Player"], players)

    def _outlook(self) -> Iterator[Block]:
        charter = self._campaign.charter
        yield Heading("The dice" if self._now.ranks else "Next")
        if self._due:
            yield Paragraph(self._call())
        yield Paragraph("The SHA-256 of the secret seed, which was fixed before the first turn:")
        yield Code([charter.fingerprint])
        if self._now.ranks:
            yield from (Paragraph("The secret seed:"), Code([charter.secret]))

    def _call(self) -> str:
        return f"Orders for turn {self._now.turn} are due from {', '.join(self._due)}."

    def _prompt(self, seat: str) -> Iterator[Block]:
        if standing := self._now.standing.get(seat):
            scribe: Scribe = self._campaign.scribe(self._now, seat)
            rows = [(number, scribe.words(act)) for number, act in enumerate(standing, 1)]
            yield from tabled(f"Your {counted(len(rows), 'standing order')}", ["No.", "Order"], rows)
        if template := self.template(seat):
            yield from (Heading(f"Your orders for turn {self._now.turn}"), Code(template))
        elif self._due:
            yield from (Heading("Next"), Paragraph(self._call()))
