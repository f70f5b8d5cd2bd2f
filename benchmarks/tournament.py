"""Times whole tournaments among four Isis scripts: start-up, games, ratings, replays and the report.

    python benchmarks/tournament.py --games 10000 100000

Memory is the peak of the sum over the command and its workers, read from Linux's /proc.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

COMMAND = [sys.executable, "-c", "from starseat.cli.main import main; main()", "tournament"]
FIELD = ["isis/duel", "scripted", "raider", "warden", "magus"]
SECONDS_BETWEEN_LOOKS = 0.05


def resident_bytes(process: int | str) -> int:
    """Of a process and all below it. Pages that they share count once for each."""
    with suppress(OSError, IndexError):
        folder = Path(f"/proc/{process}")
        own = int((folder / "status").read_text().split("VmRSS:")[1].split()[0]) * 1024
        children = (child for task in folder.glob("task/*/children") for child in task.read_text().split())
        return own + sum(map(resident_bytes, children))
    return 0


def measure(games: int, options: list[str]) -> tuple[float, int]:
    """Seconds and peak bytes."""
    with tempfile.TemporaryDirectory() as folder:
        command, peak = [*COMMAND, *FIELD, "--games", str(games), "--out", folder, *options], 0
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, resident_bytes(process.pid))
                time.sleep(SECONDS_BETWEEN_LOOKS)
        seconds = time.perf_counter() - start
        if process.returncode or json.loads(Path(folder, "standings.json").read_text())["games"] < games:
            sys.exit("the tournament failed")
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--workers", help="by default one for each core")
    arguments = parser.parse_args()
    options = ["--workers", arguments.workers] if arguments.workers else []
    measure(12, ["--replays", "0"])  # fills the cache of compiled kernels
    for games in arguments.games:
        seconds, peak = measure(games, options)
        print(f"{games:>9,} games {seconds:7.1f} s {games / seconds:7,.0f} games/s {peak / 1e6:6,.0f} MB")


if __name__ == "__main__":
    main()
