#!/usr/bin/env python3
"""Prints the tables of docs/accuracy.md: scripts/accuracy.py COLLPLAN MEASUREMENTS

MEASUREMENTS is a folder of the sets that the page credits. For each node count that it leaves out,
it repeats `scripts/refit collectives`, so that no parent has seen those rows either.
"""

import csv
import io
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

Row = dict[str, str]
Sets = dict[str, list[Row]]

ROOT = Path(__file__).resolve().parent.parent
LEAST_ROWS = 10


def read_sets(folder: Path) -> Sets:
    return {
        path.stem: list(csv.DictReader(path.read_text().splitlines()))
        for path in sorted(folder.glob("*.csv"))
    }


def as_csv(rows: list[Row], columns: list[str]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def predict(program: str, rows: list[Row], change: Callable[[Row], Row]) -> list[Row]:
    questions = [{**row, **change(row)} for row in rows]
    done = subprocess.run(
        [program, "predict", "--batch", "-", "--format", "csv"],
        input=as_csv(questions, list(rows[0])),
        capture_output=True,
        text=True,
        check=True,
    )
    return list(csv.DictReader(io.StringIO(done.stdout)))


def summary(answers: list[Row]) -> str:
    """The median and 90th-percentile error, and the share of rows inside their range."""
    if not answers:
        return ""
    errors = sorted(100 * abs(float(a["predicted_us"]) / float(a["time_us"]) - 1) for a in answers)
    inside = [float(a["low_us"]) <= float(a["time_us"]) <= float(a["high_us"]) for a in answers]
    return (
        f"{statistics.median(errors):.1f} / {errors[int(0.9 * len(errors))]:.0f}"
        f" ({100 * statistics.mean(inside):.0f})"
    )


def rows_at(rows: list[Row], nodes: str) -> list[Row]:
    """The rows at one node count, of the platforms that can be fitted without them."""
    others = Counter(row["platform"] for row in rows if row["nodes"] != nodes)
    return [row for row in rows if row["nodes"] == nodes and others[row["platform"]] >= LEAST_ROWS]


def platform_file(hwdb: Path, row: Row) -> str:
    """The file with the fitted profiles of a row's platform, or else its datasheet."""
    fitted = hwdb / "profiles" / f"{row['platform']}.yaml"
    return str(fitted if fitted.exists() else hwdb / "platforms" / fitted.name)


def left_out(program: str, sets: Sets, held: list[Row]) -> list[Row]:
    """Predicts rows from a fit that saw none of them."""
    held_ids = {id(row) for row in held}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for part in ("platforms", "profiles"):
            shutil.copytree(ROOT / "hwdb" / part, folder / part)
        for name, rows in sets.items():
            kept = [row for row in rows if id(row) not in held_ids]
            (folder / f"{name}.csv").write_text(as_csv(kept, list(rows[0])))
        subprocess.run(
            [str(ROOT / "scripts" / "refit"), "collectives", program, scratch, scratch],
            capture_output=True,
            check=True,
        )
        return predict(program, held, lambda row: {"platform": platform_file(folder, row)})


def by_profile(rows: list[Row], answers: list[Row]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row, answer in zip(rows, answers, strict=True):
        groups[f"{row['platform']} {row['profile']}".strip()].append(answer)
    return groups


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, sets = sys.argv[1], read_sets(Path(sys.argv[2]))
    rows = [row for rows in sets.values() for row in rows]
    fitted = by_profile(rows, predict(program, rows, lambda _: {}))
    datasheet = by_profile(rows, predict(program, rows, lambda _: {"profile": "datasheet"}))

    # Two nodes stay in: several platforms have no other runs across the network.
    counts = sorted({row["nodes"] for row in rows} - {"1", "2"}, key=int)
    folds = [fold for nodes in counts if (fold := rows_at(rows, nodes))]
    held = by_profile(
        [row for fold in folds for row in fold],
        [answer for fold in folds for answer in left_out(program, sets, fold)],
    )

    print("| Platform | Rows | Node counts | Fitted | Node count left out | Datasheet alone |")
    print("|---|---|---|---|---|---|")
    for name, answers in sorted(fitted.items()):
        nodes = ", ".join(sorted({a["nodes"] for a in answers}, key=int))
        figures = (summary(group[name]) for group in (fitted, held, datasheet))
        print(f"| {name} | {len(answers)} | {nodes} | {' | '.join(figures)} |")
    columns = (fitted, held, datasheet)
    totals = (summary([a for answers in group.values() for a in answers]) for group in columns)
    print(f"| All | {len(rows)} | | {' | '.join(totals)} |")
    return 0


if __name__ == "__main__":
    sys.exit(main())
