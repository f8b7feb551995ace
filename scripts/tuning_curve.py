#!/usr/bin/env python3
"""Prints regret against runs, for docs/tune.md: scripts/tuning_curve.py COLLPLAN PLATFORM SWEEPS

SWEEPS is measurement CSV in which every pick of all-reduce was forced at every size. It answers the
runs that `collplan tune` asks for, and as many chosen at random. Regret is the mean time that the
table's picks lose to the fastest measured, over the sizes of one shape.
"""

import csv
import io
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

Row = dict[str, str]
Pick = tuple[str, str, int]

RUNS_PER_ROUND = 20
ROUNDS = 4
RANDOM_ORDERS = 5
SHAPE = ("nodes", "ranks", "groups")
RUN = ("platform", *SHAPE, "collective", "algorithm", "protocol", "channels", "bytes")


def pick_of(row: Row) -> Pick:
    return row["algorithm"], row["protocol"], int(row["channels"] or 0)


class Shape:
    """The runs of one shape, with the library's own count of channels written as 0."""

    def __init__(self, program: str, platform: str, rows: list[Row], folder: Path) -> None:
        self.program, self.folder = program, folder
        self.nodes, ranks, groups = (rows[0][column] for column in SHAPE)
        self.per_node = str(int(ranks) // int(self.nodes))
        self.tune = ["tune", "-p", platform, "-n", self.nodes, "-r", ranks, "--groups", groups]
        rows = [{**row, "platform": platform} for row in rows]
        self.rows: dict[tuple[Pick, int], Row] = {}
        for row, own in zip(rows, self.predict([{**row, "channels": "0"} for row in rows])):
            if int(row["channels"]) <= int(own["chosen_channels"]):
                row["channels"] = (
                    "0" if row["channels"] == own["chosen_channels"] else row["channels"]
                )
                self.rows[pick_of(row), int(row["bytes"])] = row
        unforced = [{**row, "algorithm": "nccl", "protocol": "", "channels": "0"} for row in rows]
        self.stock = {
            int(row["bytes"]): (row["chosen_algorithm"], row["chosen_protocol"], 0)
            for row in self.predict(unforced)
        }

    def call(self, *arguments: str) -> list[Row]:
        done = subprocess.run(
            [self.program, *arguments], cwd=self.folder, capture_output=True, text=True, check=True
        )
        return list(csv.DictReader(io.StringIO(done.stdout)))

    def write(self, name: str, rows: list[Row], *more: str) -> str:
        with (self.folder / name).open("w", newline="") as file:
            writer = csv.DictWriter(file, [*RUN, *more], extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        return name

    def predict(self, rows: list[Row]) -> list[Row]:
        return self.call("predict", "--batch", self.write("questions.csv", rows))

    def measured(self, done: list[Row]) -> list[str]:
        return ["--measurements", self.write("done.csv", done, "time_us")] if done else []

    def ask(self, done: list[Row]) -> list[Row]:
        listed = self.write("possible.csv", list(self.rows.values()))
        asked = self.call(
            *self.tune, *self.measured(done), "--from", listed, "--next", str(RUNS_PER_ROUND)
        )
        return [self.rows[pick_of(row), int(row["bytes"])] for row in asked]

    def regret(self, done: list[Row], trust_model: bool = False) -> float:
        """A size is left out if it lacks a pick that the next has, as that may be the fastest."""
        self.call(*self.tune, *self.measured(done), "-o", "out")
        if trust_model:
            build = ["table", "build", "-p", "out/platform.yaml", "-n", self.nodes, "--margin", "0"]
            self.call(*build, *self.measured(done), "-o", "out/tuner.table")
        regions = self.call("table", "export", "out/tuner.table", "--to", "csv", "-n", self.nodes)
        times: dict[int, dict[Pick, float]] = defaultdict(dict)
        for (pick, size), row in self.rows.items():
            times[size][pick] = float(row["time_us"])
        sizes, losses = sorted(times), []
        for size, larger in zip(sizes, [*sizes[1:], sizes[-1]]):
            picks = [
                pick_of(region)
                for region in regions
                if (region["collective"], region["max_per_node"]) == ("allreduce", self.per_node)
                and int(region["min_bytes"]) <= size <= int(region["max_bytes"] or size)
                and (region["algorithm"], region["protocol"], 0) in times[size]
            ]
            here = times[size]
            if here.keys() >= times[larger].keys():
                pick = picks[0] if picks else self.stock[size]
                taken = here.get(pick) or here.get((*pick[:2], 0), max(here.values()))
                losses.append(100 * (taken / min(here.values()) - 1))
        return statistics.mean(losses)


def chosen_curve(shape: Shape) -> list[float]:
    done: list[Row] = []
    curve = [shape.regret(done)]
    for _ in range(ROUNDS):
        done += shape.ask(done)
        curve.append(shape.regret(done))
    return curve


def random_curve(shape: Shape, seed: int, trust_model: bool) -> list[float]:
    order = random.Random(seed).sample(list(shape.rows.values()), len(shape.rows))
    return [
        shape.regret(order[: rounds * RUNS_PER_ROUND], trust_model) for rounds in range(ROUNDS + 1)
    ]


def main() -> int:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    program, platform, sweeps = (Path(argument).resolve() for argument in sys.argv[1:])
    by_shape = defaultdict(list)
    with sweeps.open(newline="") as file:
        for row in csv.DictReader(file):
            by_shape[tuple(row[column] for column in SHAPE)].append(row)
    with tempfile.TemporaryDirectory() as folder:
        shapes = [
            Shape(str(program), str(platform), rows, Path(folder)) for rows in by_shape.values()
        ]
        chosen = [chosen_curve(shape) for shape in shapes]
        at_random, by_model = (
            [random_curve(shape, seed, trust) for shape in shapes for seed in range(RANDOM_ORDERS)]
            for trust in (False, True)
        )

    print(f"| Runs | {' | '.join(str(i * RUNS_PER_ROUND) for i in range(ROUNDS + 1))} |")
    print("|---" * (ROUNDS + 2) + "|")
    for name, figures in (
        ("Chosen by `tune`, mean", [statistics.mean(column) for column in zip(*chosen)]),
        ("Chosen by `tune`, worst shape", [max(column) for column in zip(*chosen)]),
        ("Chosen at random, mean", [statistics.mean(column) for column in zip(*at_random)]),
        ("At random, trusting the fit", [statistics.mean(column) for column in zip(*by_model)]),
    ):
        print(f"| {name} | {' | '.join(f'{figure:.2f}%' for figure in figures)} |")
    return 0


if __name__ == "__main__":
    sys.exit(main())
