#!/usr/bin/env python3
"""Prints the first table of docs/accuracy.md: scripts/accuracy.py COLLPLAN MEASUREMENTS

MEASUREMENTS is a folder of the sets that the page credits. The joint fit is repeated without each
source, each platform and each node count, which takes about five minutes of CPU time.
"""

import csv
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

Row = dict[str, str]

ROOT = Path(__file__).resolve().parent.parent
COLUMNS = {
    "source": "Source left out",
    "nothing": "Fitted",
    "nodes": "Node count left out",
    "platform": "Platform left out",
}


def refit(program: Path, leave_out: str, sets: list[Path]) -> list[Row]:
    """Refits a copy of the profiles, and returns the answer to each row."""
    with tempfile.TemporaryDirectory() as scratch:
        for part in ("platforms", "profiles"):
            shutil.copytree(ROOT / "hwdb" / part, Path(scratch) / part)
        command = [str(program.with_name("collplan-refit")), leave_out, f"{scratch}/profiles"]
        done = subprocess.run([*command, *sets], stdout=subprocess.PIPE, text=True, check=True)
    return list(csv.DictReader(done.stdout.splitlines()))


def summary(answers: list[Row]) -> str:
    """The median and 90th-percentile error, and the share of rows inside their range."""
    errors = sorted(100 * abs(float(a["predicted_us"]) / float(a["time_us"]) - 1) for a in answers)
    inside = [float(a["low_us"]) <= float(a["time_us"]) <= float(a["high_us"]) for a in answers]
    return (
        f"{statistics.median(errors):.1f} / {errors[int(0.9 * len(errors))]:.0f}"
        f" ({100 * statistics.mean(inside):.0f})"
    )


def print_line(name: str, columns: list[list[Row]]) -> None:
    rows, sources = len(columns[0]), len({answer["source"] for answer in columns[0]})
    print(f"| {name} | {rows} | {sources} | {' | '.join(map(summary, columns))} |")


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sets = sorted(path for path in Path(sys.argv[2]).glob("*.csv") if path.stem != "strangers")
    columns = [refit(Path(sys.argv[1]).resolve(), leave_out, sets) for leave_out in COLUMNS]

    print(f"| Platform | Rows | Sources | {' | '.join(COLUMNS.values())} |")
    print("|---" * (3 + len(COLUMNS)) + "|")
    for name in sorted({answer["profile"] for answer in columns[0]}):
        print_line(name.removesuffix(":published"), [[a for a in column if a["profile"] == name] for column in columns])
    print_line("All with NCCL", [[a for a in column if a["library"]] for column in columns])
    print_line("All", columns)
    return 0


if __name__ == "__main__":
    sys.exit(main())
