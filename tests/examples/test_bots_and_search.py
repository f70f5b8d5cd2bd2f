import re
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("script", "output"),
    [
        ("bot_matches", r"(.*(Settler|Bully) wins (67|83|100)%.* 0 faults\n){2}.*sleeper.* 0 faults\n"),
        ("clone_and_restore", r".*itself: (\d+)%\n.*copies: \1%\n.*dice: [1-9]\d?%\n"),
        ("search", r"(.*search has rank 1\n){2}"),
        ("dataset", r"\d+ decisions.*\nscripted: mean return \+.*\nrandom: mean return -.*\n"),
        ("rewards", r"rank: \d%.*\nwin: \d%.*\nshaped: \d\d%.*\nown: \d\d%.*\n"),
    ],
)
def test_an_example_prints_what_it_should(script, output, capsys):
    runpy.run_path(str(EXAMPLES / f"{script}.py"), run_name="__main__")
    assert re.fullmatch(output, capsys.readouterr().out)
