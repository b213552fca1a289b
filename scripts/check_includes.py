#!/usr/bin/env python3
"""Checks that the files named include only what their folder may, as docs/code.md lays out."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FRONT_ENDS = ["cli", "cluster", "python"]
TABLE = re.findall(r"^\| `src/(\w+)/` \|", (ROOT / "docs/code.md").read_text(), re.MULTILINE)
LIBRARY = [folder for folder in TABLE if folder not in FRONT_ENDS]


def includes(file: Path) -> list[str]:
    return re.findall(r'^#include ([<"][^>"]+)', file.read_text(), re.MULTILINE)


def folders_behind(header: str) -> Iterator[str]:
    """A public header belongs to the first folder with a source of its name, and brings others."""
    if not header.startswith("polya/"):
        yield header.split("/")[0]
        return
    source = Path(header).with_suffix(".cpp").name
    yield from [folder for folder in LIBRARY if (ROOT / "src" / folder / source).exists()][:1]
    for inner in includes(ROOT / "include" / header):
        if inner.startswith('"polya/'):
            yield from folders_behind(inner[1:])


def is_allowed(file: Path, include: str) -> bool:
    top, folder, *_ = file.relative_to(ROOT).parts
    if top == "include":
        return re.fullmatch(r'"polya/.*|<Eigen/.*|<[a-z_]+', include) is not None
    if include.startswith("<"):
        return True
    above = LIBRARY if folder in FRONT_ENDS else LIBRARY[: LIBRARY.index(folder)]
    if folder == "cluster":
        above = [*above, "cli"]
    forbidden = set(LIBRARY + FRONT_ENDS) - {*above, folder}
    return forbidden.isdisjoint(folders_behind(include[1:]))


def main() -> int:
    faults = [
        f"{name}: must not include {include[1:]}"
        for name in sys.argv[1:]
        for include in includes(Path(name))
        if not is_allowed(Path(name).resolve(), include)
    ]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
