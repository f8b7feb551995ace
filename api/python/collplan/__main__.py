"""The collplan command, which is the program that is installed with the package."""

import os
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).parent / "native" / "bin" / "collplan"
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
