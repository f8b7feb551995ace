"""Predicts the fastest way to run a collective on a cluster, and how long it takes.

Each function answers the collplan command of the same name, through libcollplan. Keyword arguments
are that command's long options, with '_' for '-'. An option that repeats takes a list, `set` also
takes a dict, and None leaves an option out. Rows are dicts with the columns of `--format csv`, and
pandas.DataFrame takes a list of them as it is.
"""

from __future__ import annotations

import csv
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, Union, runtime_checkable

from ._library import VERSION, CollplanWarning, Context, Error, InputError, Row, Value

__all__ = [
    "CollplanWarning",
    "Communicator",
    "Comparison",
    "Error",
    "Estimate",
    "InputError",
    "Prediction",
    "Row",
    "batch",
    "compare",
    "plan",
    "platform_figures",
    "platforms",
    "predict",
    "step",
    "table_build",
    "table_pack",
    "table_read",
    "tactic_allreduce",
    "tactic_exchange",
    "tactic_moe",
]
__version__ = VERSION

_Path = Union[str, "os.PathLike[str]"]


@runtime_checkable
class _Frame(Protocol):
    def to_dict(self, orient: Literal["records"], /) -> list[Any]: ...


@dataclass(frozen=True)
class Estimate:
    """What would run, and its time. The range is meant to hold nine real runs in ten."""

    chosen_algorithm: str
    chosen_protocol: str
    chosen_channels: int
    predicted_us: float
    low_us: float
    high_us: float
    basis: str


@dataclass(frozen=True)
class Prediction(Estimate):
    """An estimate with its question, as `collplan predict --format csv` prints them."""

    platform: str
    nodes: int
    ranks: int
    groups: int
    collective: str
    algorithm: str
    protocol: str | None
    channels: int | None
    bytes: int
    library: str | None
    profile: str
    note: str | None


@dataclass(frozen=True)
class Comparison:
    """The parts of `collplan compare --format json`. summary["passed"] is the gate."""

    summary: Row
    workload: Row | None
    differences: list[Row]
    failures: list[Row]
    cases: list[Row]
    calls: list[Row]


def platforms() -> list[Row]:
    """Returns a row for each built-in platform."""
    return Context().ask("platforms", {})


def platform_figures(platform: _Path, **options: Value) -> list[Row]:
    """Returns a row for each figure of a platform, with its source."""
    return Context().ask("platform_figures", {"platform": platform, **options})


def predict(
    platform: _Path, *, nodes: int, collective: str, size: int | str, **options: Value
) -> Prediction:
    """Predicts one collective call. A size is in bytes, or is text such as "64M"."""
    options.update(platform=platform, nodes=nodes, collective=collective, size=size)
    return Prediction(**Context().ask("predict", options)[0])


def plan(platform: _Path, *, nodes: int, **options: Value) -> list[Row]:
    """Returns a row for each collective and range of sizes, with the best choice there."""
    return Context().ask("plan", {"platform": platform, "nodes": nodes, **options})


def _cell(value: Any) -> str:
    """Returns a value as CSV text. None is empty, and so is NaN, which pandas puts in gaps."""
    return "" if value is None or str(value) in ("nan", "<NA>", "NaT") else str(value)


def batch(
    questions: _Path | _Frame | Iterable[Mapping[str, Any]],
    *,
    kind: Literal["predict", "allreduce", "moe", "exchange", "step"] = "predict",
    **options: Value,
) -> list[Row]:
    """Answers each row of a CSV file, a pandas.DataFrame or a list of dicts.

    A row without an answer keeps its place, with the reason in its note, and causes a warning.
    Messages locate a row as in a file named "questions", whose header is line 1.
    """
    options.update(kind=kind)
    if isinstance(questions, (str, os.PathLike)):
        return Context().ask("batch", {"batch": questions, **options})
    rows = questions.to_dict("records") if isinstance(questions, _Frame) else list(questions)
    if not all(isinstance(row, Mapping) and any(map(_cell, row.values())) for row in rows):
        raise InputError("expected a list of dicts, none of which is empty")
    if not rows:
        return []
    keys = list({key: None for row in rows for key in row})
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="", suffix=".csv") as file:
        # The quotes keep a cell that starts with '#' from being taken for a comment.
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerows([keys, *([_cell(row.get(key)) for key in keys] for row in rows)])
        file.flush()
        answers = Context({file.name: "questions"}).ask("batch", {"batch": file.name, **options})
    # A cell that was passed through as text gets the caller's type back.
    for row, answer in zip(rows, answers):
        answer.update({key: value for key, value in row.items() if answer.get(key) == _cell(value)})
    return answers


def tactic_allreduce(platform: _Path, **options: Value) -> list[Row]:
    """Returns a row for each token count, with an inference framework's best all-reduce."""
    return Context().ask("tactic_allreduce", {"platform": platform, **options})


def tactic_moe(platform: _Path, **options: Value) -> list[Row]:
    """Returns a row for each token count and backend of a mixture-of-experts layer."""
    return Context().ask("tactic_moe", {"platform": platform, **options})


def tactic_exchange(platform: _Path, **options: Value) -> list[Row]:
    """Returns a row for each token count and backend of an expert-parallel exchange."""
    return Context().ask("tactic_exchange", {"platform": platform, **options})


def step(
    platform: _Path | Sequence[_Path],
    *,
    nodes: int,
    workload: _Path,
    price: float | str | Sequence[float | str | None] | None = None,
    **options: Value,
) -> list[Row]:
    """Returns a row for each platform's training step, or with search=True for each layout."""
    names = [platform] if isinstance(platform, (str, os.PathLike)) else platform
    prices = [price] if price is None or isinstance(price, (str, float, int)) else price
    listed = ",".join(os.fspath(name) for name in names)
    options.update(platform=listed, nodes=nodes, workload=workload)
    return Context().ask("step", {"price": ",".join(map(_cell, prices)) or None, **options})


def table_build(platform: _Path, *, output: _Path, **options: Value) -> list[Row]:
    """Writes a tuner table, and returns a row for each collective with its expected gain."""
    return Context().ask("table_build", {"platform": platform, "output": output, **options})


def table_read(table: _Path) -> list[Row]:
    """Returns a row for each range of sizes in a tuner table."""
    return Context().ask("table_read", {"table": table})


def table_pack(table: _Path, *, output: _Path, **options: Value) -> Row:
    """Writes a tuner plugin that carries a table, and returns a row with the table's digest."""
    return Context().ask("table_pack", {"table": table, "output": output, **options})[0]


def compare(before: _Path, after: _Path, **options: Value) -> Comparison:
    """Compares two files or folders of runs. A regression is an answer, and raises nothing."""
    rows = Context().ask("compare", {"before": before, "after": after, **options})

    def part(first_column: str) -> list[Row]:
        return [row for row in rows if next(iter(row)) == first_column]

    return Comparison(
        summary=rows[0],
        workload=next(iter(part("workload")), None),
        differences=part("difference"),
        failures=part("file"),
        cases=part("collective"),
        calls=part("group"),
    )


class Communicator:
    """A platform and a shape that are read once, for many predictions. Threads may share it."""

    def __init__(self, platform: _Path, *, nodes: int, **options: Value) -> None:
        self._context = Context()
        self._context.open_comm({"platform": platform, "nodes": nodes, **options})

    def predict(
        self,
        collective: str,
        size: int,
        *,
        algorithm: str | None = None,
        protocol: str | None = None,
        channels: int | None = None,
    ) -> Estimate:
        """Predicts one call of `size` bytes. The times are not rounded."""
        return Estimate(**self._context.predict(collective, size, algorithm, protocol, channels))
