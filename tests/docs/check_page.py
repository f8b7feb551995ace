"""check_page.py PROGRAM PAGE: the page's links resolve, and its `sh` blocks run.

The blocks run in order, in one shell, in an empty folder, with PROGRAM's folder on the PATH.
A block of another kind, such as `console`, is for what needs hardware or the reader's own files.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

SKIPPED = 77
UNAVAILABLE = 3

# The README's lines that fetch, build or test the checkout. CI runs those itself.
NEEDS_CHECKOUT = re.compile(r"(git|cd|cmake|cpack|\.ci/run|\./run (build|test|bench))(\s|$)")


def read_lines(page: Path) -> Iterator[tuple[int, str | None, str]]:
    """Yields each line's number, the language of its block (None in prose), and its text."""
    language: str | None = None
    indent = ""
    for number, line in enumerate(page.read_text(encoding="utf-8").splitlines(), 1):
        fence = re.fullmatch(r"( *)```(\S*)", line)
        if fence and language is None:
            indent, language = fence.groups()
        elif fence:
            indent, language = "", None
        else:
            yield number, language, line.removeprefix(indent)


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub makes of the headings."""
    return {
        re.sub(r"[^\w -]", "", line.lstrip("#").strip().lower()).replace(" ", "-")
        for _, language, line in read_lines(page)
        if language is None and line.startswith("#")
    }


def broken_links(page: Path) -> Iterator[str]:
    for number, language, line in read_lines(page):
        prose = re.sub(r"`[^`]*`", "", line) if language is None else ""
        for link in re.findall(r"\]\(([^):]+)\)", prose):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists():
                yield f"{page}:{number}: there is no {name}"
            elif anchor and target.suffix == ".md" and anchor not in anchors(target):
                yield f"{page}:{number}: {target.name} has no heading #{anchor}"


def script_of(page: Path) -> str:
    """The page with all but its examples blanked, so that bash's line numbers are the page's."""
    lines: dict[int, str] = {}
    for number, language, line in read_lines(page):
        if language == "sh" and page.name != "README.md":
            lines[number] = line
        elif language == "sh" and not NEEDS_CHECKOUT.match(line):
            lines[number] = line.replace("./run ", "collplan ")
    strict = """set -euo pipefail; trap 'echo "$0:$LINENO: status $?: $BASH_COMMAND" >&2' ERR;"""
    return strict + "\n".join(lines.get(n + 1, "") for n in range(max(lines, default=0)))


def run_examples(program: Path, page: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(
            ["bash", "-c", script_of(page), str(page)],
            cwd=folder,
            env={**os.environ, "PATH": f"{program.parent}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            check=False,
        ).returncode


def main() -> int:
    program, page = (Path(argument).resolve() for argument in sys.argv[1:])
    problems = list(broken_links(page))
    for problem in problems:
        print(problem)
    status = run_examples(program, page)
    if problems:
        return 1
    if status == UNAVAILABLE and not (program.parent / "modules/fabric.so").exists():
        return SKIPPED
    return 1 if status else 0


if __name__ == "__main__":
    sys.exit(main())
