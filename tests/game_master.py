"""Drives `starseat campaign` in this process."""

import json
from copy import deepcopy
from pathlib import Path

from typer.testing import CliRunner

from starseat.campaign.campaign import open_campaign
from starseat.cli.main import app
from starseat.engine import InputError, load_scenario

ISIS, JAEHADAR = (
    str(Path(__file__).parent / f"campaign/scenarios/{game}.toml") for game in ("isis", "jaehadar")
)


class GameMaster:
    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.folder, self.file = folder, folder / "game.db"

    def run(self, command, *arguments, exit_code=0):
        """Returns what it printed. An InputError is raised as it is."""
        words = ["campaign", command, *map(str, (self.file, *arguments))]
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result.output

    def refused(self, command, *arguments):
        """Returns the error, having checked that the file is untouched."""
        before = self.file.read_bytes() if self.file.exists() else None
        try:
            output = self.run(command, *arguments)
        except InputError as error:
            assert (self.file.read_bytes() if self.file.exists() else None) == before
            return str(error)
        raise AssertionError(f"not refused: {output}")

    def write(self, name, content):
        path = self.folder / name
        text = content if isinstance(content, str) else json.dumps(content)
        path.write_bytes(text.encode())
        return path

    def new(self, scenario, *players):
        self.run(
            "new", scenario if isinstance(scenario, str) else self.write("start.json", scenario), *players
        )
        return self

    def submit(self, seat, text, exit_code=0):
        return self.run("submit", seat, self.write("orders.txt", text), exit_code=exit_code)

    def status(self):
        return json.loads(self.run("status", "--json"))

    def states(self):
        return [seat["orders"] for seat in self.status()["seats"]]

    def resolve(self, *options):
        return self.run("resolve", "--turn", self.status()["turn"], *options)

    def reports(self, *options):
        """The files' bytes, by path within the folder."""
        out = self.folder / f"reports-{len(list(self.folder.iterdir()))}"
        self.run("reports", "--out", out, *options)
        return {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*.*")}

    def report(self, folder):
        files = self.reports()
        return next(
            data.decode() for name, data in files.items() if name.startswith(folder) and name.endswith(".txt")
        )

    @property
    def now(self):
        with open_campaign(self.file) as campaign:
            return campaign.now


def opening(name):
    return deepcopy(load_scenario(name).opening.model_dump(exclude_unset=True))
