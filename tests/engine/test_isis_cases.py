"""The engine against results recorded from an independent adjudicator."""

import pytest
from isis_cases import reference_cases

from starseat.engine import adjudicate


def _ruled(report):
    """A report may hold more than the rules fix."""
    return {key: report[key] for key in ("deep_scans", "pulses", "local_scans")}


@pytest.mark.parametrize("line", range(1, len(reference_cases()) + 1))
def test_reference_case(line):
    recorded = reference_cases()[line - 1]
    result = adjudicate(recorded["case"])
    del result["notes"]
    result["reports"] = {empire: _ruled(report) for empire, report in result["reports"].items()}
    assert result == recorded["expect"], f"the case covers {', '.join(recorded['covers'])}"
