"""The manual's commands and orders do what it says."""

import re
import shlex
from pathlib import Path

import pytest
from game_master import ISIS, JAEHADAR
from typer.testing import CliRunner

from starseat.cli.main import app

DOCS = Path(__file__).parents[2] / "docs"


def test_the_game_masters_guide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = 0
    for kind, name, body in re.findall(
        r"```(\w+) ?(\S*)\n(.*?)```", (DOCS / "game-master.md").read_text(), re.S
    ):
        if kind == "text":
            Path(name).write_text(body)
            continue
        for command, *shown in map(str.splitlines, body.split("$ starseat ")[1:]):
            result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
            assert result.exit_code == (2 if "NOT ACCEPTED" in str(shown) else 0), result.output
            assert set(shown) <= set(result.output.splitlines()), result.output
            commands += 1
    assert commands > 15


@pytest.mark.parametrize(("scenario", "section"), [(ISIS, 1), (JAEHADAR, 2)], ids=["isis", "jaehadar"])
def test_the_sheet_of_orders(gm, scenario, section):
    orders = re.findall(r"^\| `(.*?)`", (DOCS / "orders.md").read_text().split("\n## ")[section], re.M)
    assert len(orders) > 5
    assert "Accepted" in gm.new(scenario, "human", "idle").submit("seat 1", "\n".join(orders))
    gm.resolve()
