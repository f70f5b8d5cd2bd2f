import json
import subprocess
import sys
from pathlib import Path


def test_a_section_measures_a_scenario_at_the_limits_and_reports_one_that_fails():
    words = ["adjudication", "--quick", "--json", "--scenarios", "jaehadar/largest", "isis/nowhere"]
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", *words], cwd=Path(__file__).parents[2], capture_output=True
    )
    [table] = json.loads(done.stdout)["tables"]
    measured, failed = table["rows"]
    assert {"`adjudicate`", "Peak MB"} <= measured.keys()
    assert failed == {"Scenario": "`isis/nowhere`", "Failed": "InputError"}
    assert done.returncode == 1
