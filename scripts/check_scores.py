#!/usr/bin/env python3
"""Fails if the scorer's figures fall behind docs/accuracy.md: check_scores.py SCORER COLLPLAN"""

import re
import subprocess
import sys
from pathlib import Path

Figures = dict[tuple[str, str], float]

PAGE = Path(__file__).resolve().parent.parent / "docs" / "accuracy.md"
LOWER_IS_BETTER = ("median", "p90", "high/low", "regret")
HIGHER_IS_BETTER = ("in range", "same pick")


def stated(page: str) -> Figures:
    """Reads every table whose first column is "Set"."""
    figures: Figures = {}
    for table in re.findall(r"^\| Set \|.*\n(?:\|.*\n)+", page, re.MULTILINE):
        head, _, *rows = ([c.strip(" `") for c in r.split("|")[1:-1]] for r in table.splitlines())
        for row in rows:
            for column, cell in zip(head, row, strict=True):
                if cell and column.lower() in LOWER_IS_BETTER + HIGHER_IS_BETTER:
                    figures[row[0], column.lower()] = float(cell)
    return figures


def scored(output: str) -> Figures:
    pattern = rf"({'|'.join(LOWER_IS_BETTER + HIGHER_IS_BETTER)}) ([\d.]+|inf)"
    return {
        (line.split()[0], column): float(value)
        for line in output.splitlines()
        for column, value in re.findall(pattern, line)
    }


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    # The scorer's own status is 1 when it misses a target, which the page may admit.
    done = subprocess.run(
        [sys.executable, *sys.argv[1:]], stdout=subprocess.PIPE, text=True, check=False
    )
    print(done.stdout, end="")
    want, got = stated(PAGE.read_text(encoding="utf-8")), scored(done.stdout)
    faults = [f"{key}: not scored" for key in want if key not in got]
    faults += [f"{key}: not stated in {PAGE.name}" for key in got if key not in want]
    for key in want.keys() & got.keys():
        if got[key] > want[key] if key[1] in LOWER_IS_BETTER else got[key] < want[key]:
            faults.append(f"{key}: {got[key]}, but {PAGE.name} states {want[key]}")
    print(*sorted(faults), sep="\n", file=sys.stderr)
    return 1 if faults or not got else 0


if __name__ == "__main__":
    sys.exit(main())
