"""What the benchmarks share: the hardware, tables, timed commands and token files."""

import os
import platform
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
POLYA = Path(os.environ.get("POLYA_BIN", ROOT / "build" / "polya"))

Documents = list[list[str]]


def hardware() -> str:
    """The processor, its widest SIMD instructions and the usable cores."""
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    facts = {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in lines)}
    flags = facts.get("flags", "").split()
    simd = "AVX-512" if "avx512f" in flags else "AVX2" if "avx2" in flags else platform.machine()
    name = facts.get("model name", platform.machine())
    kind = f"family {facts.get('cpu family', '?')} model {facts.get('model', '?')}"
    return f"{name} ({kind}), {simd}, {len(os.sched_getaffinity(0))} cores"


def table_row(cells: Iterable[object]) -> str:
    return "| " + " | ".join(str(cell) for cell in cells) + " |"


def table(header: Sequence[str], rows: Iterable[Iterable[object]] = ()) -> str:
    """A Markdown table."""
    return "\n".join([table_row(header), "|---" * len(header) + "|", *map(table_row, rows)])


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_mb: float
    stdout: str
    stderr: str


def timed(command: Sequence[object], env: Mapping[str, str] | None = None) -> Finished:
    """Runs a command to its end, and raises if it fails."""
    words = [str(word) for word in command]
    # GNU time reports the command's own peak; a direct child would inherit this process's.
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", "-o", peak.name, *words],
            capture_output=True,
            text=True,
            env={**os.environ, **(env or {})},
            check=False,
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr[-2000:]}")
        return Finished(seconds, int(peak.read()) * 1024 / 1e6, done.stdout, done.stderr)


def read_tokens(path: Path) -> Documents:
    """Reads one document a line, as `--format tokens` does."""
    known: dict[str, str] = {}
    with path.open(encoding="utf-8") as lines:
        return [[known.setdefault(word, word) for word in line.split()] for line in lines]


def write_tokens(documents: Iterable[Sequence[str]], path: Path) -> None:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(" ".join(document) + "\n" for document in documents)


def mallet_import(mallet: Path, tokens: Path, output: Path, *more: object) -> None:
    """Gives MALLET exactly the tokens of a token file."""
    as_they_are = ["--line-regex", "^(.*)$", "--name", 0, "--label", 0, "--data", 1]
    as_they_are += ["--token-regex", r"\S+", "--preserve-case", "--keep-sequence"]
    files = ["--input", tokens, "--output", output]
    timed([mallet, "import-file", *files, *as_they_are, *more], MALLET_ENV)


# MALLET's launcher gives Java 1 GB, and its numbers follow the locale.
MALLET_ENV = {"MALLET_MEMORY": "8g", "LC_ALL": "C.UTF-8"}
