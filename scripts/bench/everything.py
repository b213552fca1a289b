"""Times every command, and the same job from Python and C++, beside the fastest peer.

    PYTHONPATH=build/python python scripts/bench/everything.py --brief

A cell has seconds, then the process's peak memory in MB. A command is timed whole. A call in
Python or C++ is timed without starting the process or loading what it is given, and so is a Python
peer, which is therefore held against Polya's Python call where there is one. Peers run on the usual
input. inputs.py describes the sizes, and jobs.py the jobs.
"""

import argparse
import os
import pickle
import re
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common import MALLET_ENV, POLYA, ROOT, hardware, table, table_row, timed
from inputs import SIZES, Inputs, Missing, from_environment
from jobs import JOBS, Job

INTERFACES = {"command": "Command", "python": "Python", "cpp": "C++"}
LIBRARY = Path(os.environ.get("POLYA_BENCH_LIBRARY", POLYA.parent / "bench_library"))
GENERATED = ("tenth", "large", "titles")


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float

    def __str__(self) -> str:
        digits = 3 if self.seconds < 0.1 else 2 if self.seconds < 10 else 1
        return f"{self.seconds:.{digits}f} / {self.peak_mb:.0f}"


def once(name: str, who: str, inputs: Inputs) -> Cost:
    """`who` is an interface or a peer."""
    job = JOBS[name]
    way = job.ways().get(who)
    if isinstance(way, str):
        program = POLYA if who == "command" else from_environment("POLYA_MALLET")
        done = timed([program, *inputs.words(way)], MALLET_ENV)
        return Cost(done.seconds, done.peak_mb)
    if who == "cpp":
        if not LIBRARY.exists():
            raise Missing(LIBRARY)
        files = inputs.words("<texts.jsonl <some.jsonl <run >out")
        files.append(str(inputs[job.file]) if job.file else "")
        done = timed([LIBRARY, name, *files, inputs.topics, inputs.sweeps, inputs.threads])
    else:
        message = pickle.dumps((name, who, inputs)).hex()
        threads = dict.fromkeys(["OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], str(inputs.threads))
        done = timed([sys.executable, Path(__file__).with_name("calls.py"), message], threads)
    if done.stdout.endswith("missing\n"):
        raise Missing(who)
    return Cost(float(done.stdout.split()[-1]), done.peak_mb)


def measure(name: str, who: str, inputs: Inputs, repeats: int) -> Cost | None:
    """The median, or None if something is missing."""
    try:
        costs = [once(name, who, inputs) for _ in range(repeats)]
    except Missing:
        return None
    return Cost(statistics.median(c.seconds for c in costs), max(c.peak_mb for c in costs))


def applies(job: Job, interface: str, size: str, brief: bool) -> bool:
    if not getattr(job, interface) or (job.only_usual and size != "usual"):
        return False
    return job.main or not (brief and size in GENERATED)


Costs = dict[tuple[str, str], Cost | None]  # By interface and size.


def growth(costs: Costs, interface: str) -> str:
    tenth, large = costs.get((interface, "tenth")), costs.get((interface, "large"))
    if not (tenth and large):
        return ""
    return f"{large.seconds / tenth.seconds:.1f}x / {large.peak_mb / tenth.peak_mb:.1f}x"


def fastest_peer(name: str, costs: Costs, inputs: Inputs) -> list[str]:
    """The peer over which Polya's lead is least, and that lead."""
    leads, missing = [], []
    for peer, way in JOBS[name].peers.items():
        python = costs.get(("python", "usual")) if callable(way) else None
        ours = python or costs.get(("command", "usual"))
        if theirs := measure(name, peer, inputs, 1):
            leads.append((theirs.seconds / ours.seconds if ours else 0, f"{peer} {theirs}"))
        else:
            missing.append(f"{peer} missing")
    lead, fastest = min(leads, default=(0, ""))
    return ["; ".join(filter(None, [fastest, *missing])), f"{lead:.1f}x" if lead else ""]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--jobs", default="", help="a regular expression that picks them by name")
    add("--sizes", nargs="+", choices=SIZES, default=["tiny", "usual", "tenth", "large"])
    add("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    add(
        "--brief",
        action="store_true",
        help="Python and C++ only on the usual input, and only the main jobs on generated ones",
    )
    add("--no-peers", action="store_true")
    add("--repeats", type=int, default=3, help="of Polya on the tiny and usual inputs")
    add("--topics", "-k", type=int, help="in place of each size's own")
    add("--threads", type=int, default=1)
    add("--work", type=Path, default=ROOT / "build" / "bench", help="keeps the inputs")
    return parser.parse_args()


def print_table(options: argparse.Namespace, inputs: dict[str, Inputs]) -> None:
    columns = [
        (interface, size)
        for interface in options.interfaces
        for size in options.sizes
        if interface == "command" or size == "usual" or not options.brief
    ]
    grows = [way for way, size in columns if size == "large" and "tenth" in options.sizes]
    shown = [(way, size) for way, size in columns if not (size == "tenth" and grows)]
    with_peers = "usual" in inputs and not options.no_peers
    header = ["Job", *(f"{INTERFACES[interface]}, {size}" for interface, size in shown)]
    header += [f"{INTERFACES[interface]}, large over its tenth" for interface in grows]
    print(table(header + ["Fastest peer", "Lead"] * with_peers), flush=True)
    for name in filter(re.compile(options.jobs).search, JOBS):
        costs: Costs = {
            (way, size): measure(
                name, way, inputs[size], 1 if size in GENERATED else options.repeats
            )
            for way, size in columns
            if applies(JOBS[name], way, size, options.brief)
        }
        if not costs:
            continue
        cells = [name, *(costs[key] or "missing" if key in costs else "" for key in shown)]
        cells += [growth(costs, interface) for interface in grows]
        cells += fastest_peer(name, costs, inputs["usual"]) if with_peers else []
        print(table_row(cells), flush=True)


def main() -> None:
    options = parse_options()
    options.work.mkdir(parents=True, exist_ok=True)
    print(f"{hardware()}; {options.threads} thread(s); seconds / peak MB\n")
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        inputs = {}
        for size in options.sizes:
            Path(folder, size).mkdir()
            topics = options.topics or SIZES[size].topics
            inputs[size] = Inputs(size, options.work, Path(folder, size), topics, options.threads)
        print_table(options, inputs)


if __name__ == "__main__":
    main()
