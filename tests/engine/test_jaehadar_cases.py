"""The engine against results recorded from an independent adjudicator."""

import pytest
from jaehadar_cases import reference_cases

from starseat.engine import adjudicate


@pytest.mark.parametrize("line", range(1, len(reference_cases()) + 1))
def test_reference_case(line):
    recorded = reference_cases()[line - 1]
    result = adjudicate(recorded["case"])
    del result["log"]
    assert result == recorded["expect"], f"the case covers {', '.join(recorded['covers'])}"
