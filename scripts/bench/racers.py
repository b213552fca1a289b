"""Each engine's likelihood against time, at fixed priors, until it reaches a level.

Seconds count initialisation and sampling, but not reading the tokens. A Python peer runs in a
process of its own, which is this file.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np

from common import MALLET_ENV, POLYA, Documents, read_tokens, timed
from scoring import Fit, parse_word_counts

ALPHA = 0.1
BETA = 0.01
MOST_SWEEPS = 5000


class Point(NamedTuple):
    sweep: int
    seconds: float
    likelihood: float  # ln p(w,z)/N


@dataclass(frozen=True)
class Job:
    tokens: Path
    topics: int
    threads: int
    seed: int = 1


@dataclass
class Outcome:
    """What a whole run leaves besides its curve."""

    curve: list[Point] = field(default_factory=list)
    peak_mb: float = 0


Points = Generator[Point, None, None]
Racer = Callable[[Job], Points]


def race(racer: Racer, job: Job, level: float, patience: float) -> list[Point]:
    """The curve up to the level, or until `patience` seconds have passed."""
    curve = []
    with closing(racer(job)) as points:
        for point in points:
            curve.append(point)
            if point.likelihood >= level or point.seconds > patience:
                break
    return curve


def crossing(curve: Sequence[Point], level: float) -> Point | None:
    """Where the curve reaches the level for good. Between points it is linear in 1/sweep."""
    if not curve or curve[-1].likelihood < level:
        return None
    below = [i for i, point in enumerate(curve) if point.likelihood < level]
    if not below:
        return curve[0]
    a, b = curve[below[-1]], curve[below[-1] + 1]
    share = (level - a.likelihood) / (b.likelihood - a.likelihood)
    sweep = 1 / ((1 - share) / a.sweep + share / b.sweep)
    seconds = a.seconds + (b.seconds - a.seconds) * (sweep - a.sweep) / (b.sweep - a.sweep)
    return Point(int(np.ceil(sweep)), seconds, level)


def _lines(command: Sequence[object], env: Mapping[str, str]) -> Generator[str, None, None]:
    """A command's output as it comes. Closing the iterator ends the command."""
    with subprocess.Popen(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={**os.environ, **env},
        start_new_session=True,
    ) as process:
        assert process.stdout is not None
        try:
            last = ""
            for last in process.stdout:
                yield last
            if process.wait() != 0:
                raise RuntimeError(f"{command[0]} failed: {last}")
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def _fit(word_counts: str, topics: int) -> Fit:
    words, counts = parse_word_counts(word_counts, topics)
    return Fit(words, counts + BETA, np.full(topics, ALPHA))


def polya_fit(run: Path, topics: int) -> Fit:
    return _fit(timed([POLYA, "export", run, "mallet-word-counts"]).stdout, topics)


def _mallet_points(command: Sequence[object]) -> Points:
    start = 0.0
    with closing(_lines(command, MALLET_ENV)) as lines:
        for line in lines:
            if "Data loaded" in line:
                start = perf_counter()
            elif found := re.search(r"<(\d+)> LL/token: (\S+)", line):
                yield Point(int(found[1]), perf_counter() - start, float(found[2]))


def _mallet_command(mallet: Path, job: Job, sweeps: int) -> list[object]:
    command: list[object] = [mallet, "train-topics", "--input", job.tokens.with_suffix(".mallet")]
    command += ["--num-topics", job.topics, "--num-iterations", sweeps, "--random-seed", job.seed]
    command += ["--alpha", ALPHA * job.topics, "--beta", BETA, "--num-threads", job.threads]
    return [*command, "--show-topics-interval", 0]


def mallet(launcher: Path, job: Job) -> Points:
    return _mallet_points(_mallet_command(launcher, job, MOST_SWEEPS))


def mallet_whole(launcher: Path, job: Job, sweeps: int) -> tuple[Outcome, Fit]:
    """The run that sets the level."""
    with tempfile.TemporaryDirectory() as folder:
        counts, peak = Path(folder, "counts"), Path(folder, "peak")
        command = [*_mallet_command(launcher, job, sweeps), "--word-topic-counts-file", counts]
        curve = list(_mallet_points(["time", "-f", "%M", "-o", peak, *command]))
        fit = _fit(counts.read_text(encoding="utf-8"), job.topics)
        return Outcome(curve, int(peak.read_text()) * 1024 / 1e6), fit


def warplda(folder: Path, job: Job) -> Points:
    """`folder` holds its programs, format and warplda. Its initialisation is not counted."""
    with tempfile.TemporaryDirectory() as work:
        prefix = Path(work, "corpus")
        timed([folder / "format", "-input", job.tokens, "-prefix", prefix, "-skip", 0])
        command: list[object] = [folder / "warplda", "-prefix", prefix, "-k", job.topics]
        command += ["-niter", MOST_SWEEPS, "-alpha", ALPHA * job.topics, "-beta", BETA]
        seconds = 0.0
        with closing(_lines(command, {"OMP_NUM_THREADS": str(job.threads)})) as lines:
            for line in lines:
                if found := re.match(r"Iteration (\d+), (\S+) s.* (\S+)$", line):
                    seconds += float(found[2])
                    yield Point(int(found[1]) + 1, seconds, float(found[3]))


def python_peer(name: str, job: Job) -> Points:
    command = [sys.executable, "-u", __file__, name, job.tokens, job.topics, job.threads, job.seed]
    with closing(_lines(command, {})) as lines:
        yield from (Point(*json.loads(line)) for line in lines if line.startswith("["))


def polya(job: Job, sweeps: int, run: Path, *more: object) -> Outcome:
    command: list[object] = [POLYA, "train", job.tokens, "--format", "tokens", "-k", job.topics]
    command += ["--fixed-priors", "--alpha", ALPHA, "--beta", BETA, "--iterations", sweeps, *more]
    done = timed([*command, "--threads", job.threads, "--seed", job.seed, "-o", run, "--force"])
    seconds = float(re.findall(r"trained in (\S+) s", done.stderr)[0])
    curve = json.loads(timed([POLYA, "info", run, "--json"]).stdout)["curve"]
    # Only the last point is timed; the others are placed in proportion, to guide a search.
    points = [(point["sweep"], point["log_likelihood_per_token"]) for point in curve]
    return Outcome([Point(n, seconds * n / sweeps, value) for n, value in points], done.peak_mb)


def _report(point: Point) -> None:
    print(json.dumps(point))


def _tomotopy(documents: Documents, job: Job) -> None:
    import tomotopy

    model = tomotopy.LDAModel(k=job.topics, alpha=ALPHA, eta=BETA, seed=job.seed)
    model.optim_interval = 0
    for document in documents:
        model.add_doc(document)
    seconds = 0.0
    for sweep in range(5, MOST_SWEEPS, 5):
        start = perf_counter()
        model.train(5, workers=job.threads)
        seconds += perf_counter() - start
        _report(Point(sweep, seconds, model.ll_per_word))


def _topica(documents: Documents, job: Job) -> None:
    import topica

    corpus = topica.Corpus.from_documents(documents)
    priors = {"alpha_sum": ALPHA * job.topics, "beta": BETA, "optimize_interval": 0}
    model = topica.LDA(job.topics, seed=job.seed, num_threads=job.threads, **priors)
    start = perf_counter()

    def progress(sweep: int, _: int, figures: Mapping[str, float]) -> None:
        _report(Point(sweep, perf_counter() - start, figures["ll"]))

    model.fit(corpus, iters=MOST_SWEEPS, progress=progress, progress_interval=10, check_every=0)


PYTHON_PEERS: dict[str, Callable[[Documents, Job], None]] = {
    "tomotopy": _tomotopy,
    "topica": _topica,
}

if __name__ == "__main__":
    _, peer, file, *numbers = sys.argv
    PYTHON_PEERS[peer](read_tokens(Path(file)), Job(Path(file), *map(int, numbers)))
