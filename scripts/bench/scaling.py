"""What more threads and a GPU gain, beside tomotopy, at fixed priors.

The first table times the same sweeps on each number of threads, and checks that the models are
identical. With --gpu, the second gives the seconds to reach the likelihood of the CPU's 200 sweeps.
"""

import argparse
import hashlib
import importlib.util
import json
import math
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import corpora
import racers
from common import POLYA, ROOT, hardware, table, table_row, timed
from racers import Job, Point, crossing

LEVEL_SWEEPS = 200


def tomotopy_cell(job: Job, sweeps: int) -> str:
    if importlib.util.find_spec("tomotopy") is None:
        return "missing"
    with closing(racers.python_peer("tomotopy", job)) as points:
        return next(f"{point.seconds:.1f}" for point in points if point.sweep >= sweeps)


def thread_rows(job: Job, options: argparse.Namespace) -> None:
    run = options.work / "scaling-run"
    alone = 0.0
    for threads in options.threads:
        job = replace(job, threads=threads)
        runs = [racers.polya(job, options.sweeps, run) for _ in range(options.repeats)]
        seconds = median(outcome.curve[-1].seconds for outcome in runs)
        alone = alone or seconds
        peer = tomotopy_cell(job, options.sweeps) if threads in options.peer_threads else ""
        model = hashlib.sha256((run / "model.polya").read_bytes()).hexdigest()[:8]
        cells = [job.topics, threads, f"{seconds:.2f}", f"{alone / seconds:.1f}x", model]
        print(table_row([*cells, peer]), flush=True)


def gpu_row(job: Job, options: argparse.Namespace) -> None:
    run = options.work / "scaling-run"
    cpu = racers.polya(job, LEVEL_SWEEPS, run).curve[-1]

    def on_gpu(sweeps: int) -> list[Point]:
        return racers.polya(job, sweeps, run, "--device", "cuda").curve

    longer = on_gpu(3 * LEVEL_SWEEPS)
    reached = crossing(longer, cpu.likelihood)
    if reached is None:
        raise SystemExit("the GPU did not reach the CPU's likelihood")
    sweeps = 10 * math.ceil(reached.sweep / 10)
    seconds = median(on_gpu(sweeps)[-1].seconds for _ in range(options.repeats))
    tokens = json.loads(timed([POLYA, "info", run, "--json"]).stdout)["tokens"]
    rate = tokens * (longer[-1].sweep - sweeps) / (longer[-1].seconds - seconds)
    cells = [
        job.topics,
        f"{cpu.seconds:.2f}",
        f"{seconds:.2f}",
        sweeps,
        f"{cpu.seconds / seconds:.1f}x",
    ]
    peer = "missing"
    if importlib.util.find_spec("tomotopy"):
        curve = racers.race(
            partial(racers.python_peer, "tomotopy"), job, cpu.likelihood, options.patience
        )
        end = crossing(curve, cpu.likelihood)
        peer = (
            f"{end.seconds:.0f}"
            if end
            else f"over {curve[-1].seconds:.0f} (at sweep {curve[-1].sweep})"
        )
    print(table_row([*cells, f"{rate / 1e9:.2f}", peer]), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpus", help="a file that Polya reads, or a name in POLYA_CORPORA")
    add("-k", "--topics", nargs="+", type=int, default=[100, 1000])
    add("--threads", nargs="*", type=int, default=[1, 2, 4, 8, 16])
    add("--peer-threads", nargs="*", type=int, default=[1, 2, 4, 8, 16], help="those for tomotopy")
    add("--sweeps", type=int, default=20, help="a multiple of 5")
    add("--repeats", type=int, default=3)
    add("--gpu", type=int, metavar="THREADS", help="race the GPU against this many threads")
    add("--patience", type=float, default=math.inf, help="seconds after which tomotopy gives up")
    add("--work", type=Path, default=ROOT / "build" / "bench")
    options = parser.parse_args()
    tokens = corpora.token_file(options.corpus, options.work)
    print(hardware(), "\n")
    if options.threads:
        print(table(["K", "threads", "Polya, s", "speed-up", "model's checksum", "tomotopy, s"]))
        for topics in options.topics:
            thread_rows(Job(tokens, topics, 1), options)
    if options.gpu:
        header = [
            "K",
            "CPU, s",
            "GPU, s",
            "its sweeps",
            "sooner",
            "billion tokens/s",
            "tomotopy, s",
        ]
        print("\n" + table(header))
        for topics in options.topics:
            gpu_row(Job(tokens, topics, options.gpu), options)


if __name__ == "__main__":
    main()
