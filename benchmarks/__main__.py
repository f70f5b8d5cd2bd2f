"""Times every interface of both games beside its peers, and prints tables in Markdown."""

import argparse
import json
import platform
import sys
import time
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from starseat.engine.machine import cores

from .scenarios import BUILT
from .table import Settings, Table, as_markdown, measure_rows

SECTIONS = (
    "batch",
    "growth",
    "faces",
    "vectors",
    "agents",
    "search",
    "training",
    "tournaments",
    "adjudication",
    "rendering",
    "campaigns",
    "startup",
)
ON_REQUEST = ("compiling", "gpu", "strength", "levels")


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", help=f"{', '.join(SECTIONS)}; and only if named: {', '.join(ON_REQUEST)}"
    )
    parser.add_argument(
        "--scenarios", nargs="+", help=f"in place of each table's own: any scenario, or {', '.join(BUILT)}"
    )
    parser.add_argument("--quick", action="store_true", help="one short timing of each figure")
    parser.add_argument("--json", action="store_true", help="print one JSON object in place of the tables")
    parser.add_argument(
        "--learned", action="append", default=[], metavar="GAME=RUN", help="a policy in place of `learned`"
    )
    arguments = parser.parse_args()
    if strays := set(arguments.sections) - {*SECTIONS, *ON_REQUEST}:
        parser.error(f"unknown section {min(strays)!r}; known: {', '.join(SECTIONS + ON_REQUEST)}")
    if not all("=" in choice for choice in arguments.learned):
        parser.error("write --learned as GAME=RUN, such as isis=runs/duel")
    return arguments


def machine() -> str:
    described = Path("/proc/cpuinfo").read_text().partition("model name")[2]
    processor = described.partition("\n")[0].strip("\t :") or platform.machine()
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", "torch"))
    return f"{cores()} cores of {processor}; Python {platform.python_version()}, {libraries}"


def main() -> None:
    arguments = parse()
    settings = Settings(arguments.quick, dict(choice.split("=", 1) for choice in arguments.learned))
    results = []
    if not arguments.json:
        print(f"{machine()}. Peak memory is a row's whole process, imports included.\n", flush=True)
    for section in arguments.sections or SECTIONS:
        started = time.monotonic()
        tables: list[Table] = import_module(f".{section}", __package__).TABLES
        for table in tables:
            rows = measure_rows(table, arguments.scenarios or table.scenarios, settings)
            results.append({"section": section, "title": table.title, "rows": rows})
            if not arguments.json:
                print(as_markdown(table, rows), flush=True)
        print(f"{section} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    if arguments.json:
        print(json.dumps({"machine": machine(), "tables": results}, default=vars))
    if any("Failed" in row for result in results for row in result["rows"]):
        sys.exit("Some rows failed.")


if __name__ == "__main__":
    main()
