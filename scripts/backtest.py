#!/usr/bin/env python3
"""Prints the back-test of docs/accuracy.md: scripts/backtest.py COLLPLAN MEASUREMENTS

Each platform is predicted from the profile of the generation before it and its own hardware
figures. scripts/refit fits every such parent before its successor, and never from it.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from accuracy import Row, predict, read_sets, summary

PARENTS = {"p6-b200": "p5en", "p6-b300": "p6-b200", "hgx-b300": "dgx-b200"}
TARGET_MEDIAN, TARGET_P90 = 0.20, 0.45
LATENCY_BOUND = 0.25  # of the time is latency, or more; as in model/calibrate/assess.c


def figures(program: str, platform: str) -> dict[str, str]:
    shown = subprocess.check_output([program, "platforms", "show", platform, "--format", "json"])
    return {figure["key"]: figure["value"] for figure in json.loads(shown)["figures"]}


def successor(program: str, name: str) -> str:
    """A platform file that has the parent's profiles and the figures that differ. JSON is YAML."""
    before = figures(program, PARENTS[name])
    sections: dict[str, dict[str, str]] = defaultdict(dict)
    for key, value in figures(program, name).items():
        if value != before[key]:
            section, member = key.split(".")
            sections[section][member] = value
    return json.dumps({"name": name, "extends": PARENTS[name], **sections})


def with_nothing_to_send(answer: Row) -> Row:
    own_protocol = answer["chosen_algorithm"] == "p2p"  # it follows from the size
    return {
        "bytes": "1",
        "algorithm": answer["chosen_algorithm"],
        "protocol": "" if own_protocol else answer["chosen_protocol"],
        "channels": answer["chosen_channels"],
    }


def ninth_decile(values: list[float]) -> float:
    return sorted(values)[int(0.9 * len(values))]


def ratio(answer: Row) -> float:
    return float(answer["predicted_us"]) / float(answer["time_us"])


def spread(answers: list[Row]) -> str:
    """Nine runs in ten lie within a factor of 1 + this of their prediction."""
    apart = [max(ratio(a), 1 / ratio(a)) - 1 for a in answers]
    return f"{ninth_decile(apart):.2f} ({len(apart)})" if apart else ""


def print_row(label: str, answers: list[Row]) -> None:
    bias = statistics.median(ratio(a) for a in answers) - 1
    kinds = ([a for a in answers if a["bound"] == kind] for kind in ("latency", "bandwidth"))
    cells = [label, str(len(answers)), summary(answers), f"{bias:+.0%}", *map(spread, kinds)]
    print(f"| {' | '.join(cells)} |")


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, sets = sys.argv[1], read_sets(Path(sys.argv[2]))
    rows = [row for rows in sets.values() for row in rows if row["platform"] in PARENTS]
    if not rows:
        sys.exit(f"{sys.argv[2]}: found no measurements of {', '.join(PARENTS)}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in PARENTS:
            Path(scratch, f"{name}.yaml").write_text(successor(program, name))
        moved = [{**r, "platform": f"{scratch}/{r['platform']}.yaml", "profile": ""} for r in rows]
        answers = predict(program, moved, lambda _: {})
        empty = [{**r, **with_nothing_to_send(a)} for r, a in zip(moved, answers, strict=True)]
        floors = predict(program, empty, lambda _: {})
    if any(answer["basis"] != "datasheet" for answer in answers):
        sys.exit("a prediction did not come from a borrowed profile")

    groups = defaultdict(list)
    for row, answer, floor in zip(rows, answers, floors, strict=True):
        share = float(floor["predicted_us"]) / float(answer["predicted_us"])
        groups[f"{row['platform']} from {PARENTS[row['platform']]}"].append(answer)
        answer["bound"] = "latency" if share > LATENCY_BOUND else "bandwidth"
    print("| Platform | Runs | Error | Median bias | Latency spread | Bandwidth spread |")
    print("|---|---|---|---|---|---|")
    for label, group in sorted(groups.items()):
        print_row(label, group)
    print_row("All", answers)

    errors = [abs(ratio(answer) - 1) for answer in answers]
    met = statistics.median(errors) <= TARGET_MEDIAN and ninth_decile(errors) <= TARGET_P90
    print(f"\nThe target, {TARGET_MEDIAN:.0%} / {TARGET_P90:.0%}, is {'met' if met else 'missed'}.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
