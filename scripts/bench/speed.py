"""Seconds until each sampler is within 0.5% of the ln p(w,z)/N that MALLET has after 100 sweeps.

Every engine gets the same tokens, alpha = 0.1 and beta = 0.01. Polya's time counts only once its
held-out perplexity is also within 1% of MALLET's after all those sweeps. A peer is stopped when it
has taken longer than another, and only the fastest is run again.
"""

import argparse
import importlib.util
import math
import os
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import median

import racers
from common import ROOT, hardware, mallet_import, table, table_row
from racers import Job, Point, Racer, crossing, race
from scoring import Split

PEERS = ["tomotopy", "mallet", "topica", "warplda"]
LEVEL_SWEEPS = {"un": 20}
WITHIN = 0.005
PERPLEXITY_WITHIN = 0.01
SCORED_CELLS = 100_000_000  # Held-out tokens times topics; more are thinned out.

Curves = dict[str, list[Point]]


def find_racer(peer: str, options: argparse.Namespace) -> Racer | None:
    if peer == "mallet":
        return partial(racers.mallet, options.mallet)
    if peer == "warplda":
        return partial(racers.warplda, options.warplda) if options.warplda else None
    return partial(racers.python_peer, peer) if importlib.util.find_spec(peer) else None


@dataclass(frozen=True)
class Result:
    curve: list[Point]
    seconds: float | None  # None if it was stopped short of the level.

    def cell(self) -> str:
        return f"{self.seconds:.2f}" if self.seconds else f"over {self.curve[-1].seconds:.1f}"


class UnmatchedError(Exception):
    """Polya reached the level, but not MALLET's perplexity."""


class Case:
    """One corpus at one number of topics."""

    def __init__(self, split: Split, topics: int, options: argparse.Namespace) -> None:
        self.options = options
        self.split = split.thinned(SCORED_CELLS // topics)
        self.job = Job(split.training_file, topics, threads=1)
        self.run = options.work / "speed-run"
        sweeps = LEVEL_SWEEPS.get(split.name, 100)
        self.mallet, fit = racers.mallet_whole(options.mallet, self.job, sweeps)
        self.level = self.mallet.curve[-1].likelihood * (1 + WITHIN)
        self.mallet_perplexity = self.split.completion(fit)
        self.find_sweeps(sweeps // 2)

    def find_sweeps(self, first_try: int) -> None:
        """The sweeps that Polya needs to stay above the level, with a perplexity to match."""
        curve = racers.polya(self.job, first_try, self.run).curve
        while not (reached := crossing(curve, self.level)):
            curve = racers.polya(self.job, 2 * curve[-1].sweep, self.run).curve
        most = max(3 * first_try, 2 * reached.sweep)
        self.sweeps = 1 if reached == curve[0] else reached.sweep
        while self.sweeps <= most:
            self.first = racers.polya(self.job, self.sweeps, self.run)
            if self.first.curve[-1].likelihood >= self.level:
                ratio = (
                    self.split.completion(racers.polya_fit(self.run, self.job.topics))
                    / self.mallet_perplexity
                )
                self.perplexity = ratio - 1
                if self.perplexity <= PERPLEXITY_WITHIN:
                    return
            self.sweeps += math.ceil(self.sweeps / 12)
        raise UnmatchedError(f"no match of MALLET's perplexity in {most} sweeps")

    def polya_curve(self) -> list[Point]:
        """A run for each point, so that the start counts in full, until well past the level."""
        ladder = [2**n for n in range(self.sweeps.bit_length() + 2)]
        return [racers.polya(self.job, sweeps, self.run).curve[-1] for sweeps in ladder]

    def polya_seconds(self, threads: int) -> float:
        runs = [self.first] if threads == 1 else []
        while len(runs) < self.options.repeats:
            runs.append(racers.polya(replace(self.job, threads=threads), self.sweeps, self.run))
        return median(run.curve[-1].seconds for run in runs)

    def peers(self, threads: int) -> dict[str, Result]:
        job = replace(self.job, threads=threads)
        found = {p: racer for p in self.options.peers if (racer := find_racer(p, self.options))}
        results: dict[str, Result] = {}

        def record(peer: str, curve: list[Point]) -> None:
            reached = crossing(curve, self.level)
            results[peer] = Result(curve, reached.seconds if reached else None)

        def seconds(peer: str) -> float:
            return results[peer].seconds or math.inf

        if threads == 1:
            record("mallet", self.mallet.curve)
        # The likely winner goes first, so that the others can be stopped early.
        for peer in sorted(found, key=lambda p: (p == "mallet") != (job.topics > 100)):
            if peer not in results:
                patience = min(map(seconds, results), default=math.inf) * self.options.patience
                record(peer, race(found[peer], job, self.level, patience))
        best = min(results, key=seconds)
        times = [seconds(best)]
        for seed in range(2, self.options.peer_repeats + 1):
            curve = race(found[best], replace(job, seed=seed), self.level, math.inf)
            times.append((crossing(curve, self.level) or curve[-1]).seconds)
        results[best] = Result(results[best].curve, median(times))
        return results

    def row(self, threads: int) -> tuple[list[object], Curves]:
        peers = self.peers(threads)
        ours = self.polya_seconds(threads)
        best = min(result.seconds for result in peers.values() if result.seconds)
        cells: list[object] = [self.split.name, self.job.topics, threads]
        cells += [peers[p].cell() if p in peers else "missing" for p in self.options.peers]
        cells += [f"{ours:.3f}", f"**{best / ours:.1f}x**", self.sweeps, f"{self.perplexity:+.1%}"]
        cells += [f"{self.first.peak_mb:.0f} / {self.mallet.peak_mb:.0f}"]
        return cells, {peer: result.curve for peer, result in peers.items()}


def plot(panels: list[tuple[str, float, Curves]], file: Path) -> None:
    from matplotlib.figure import Figure

    columns = min(3, len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(3.6 * columns, 3 * rows), layout="constrained")
    for number, (title, level, curves) in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, number, title=title, xscale="log")
        for name, curve in curves.items():
            colour = f"C{['Polya', *PEERS].index(name)}"
            _, seconds, likelihoods = zip(*curve, strict=True)
            axes.plot(seconds, likelihoods, ".-", label=name, color=colour, markersize=4)
        axes.axhline(level, color="grey", linestyle=":", label="level")
        axes.set(xlabel="seconds", ylabel="ln p(w,z)/N", ylim=(level * 1.08, level * 0.985))
        axes.tick_params(which="minor", labelbottom=False)
        axes.legend(frameon=False, fontsize="small")
    figure.savefig(file, dpi=100)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpora", nargs="+", help="files that Polya reads, or names in POLYA_CORPORA")
    add("-k", "--topics", nargs="+", type=int, default=[10, 20, 50, 100, 200, 300, 1000])
    add("--threads", nargs="+", type=int, default=[1, 2])
    add("--peers", nargs="+", default=PEERS[:2], choices=PEERS)
    add("--repeats", type=int, default=3, help="Polya's runs; the median counts")
    add("--peer-repeats", type=int, default=3, help="the fastest peer's")
    add("--patience", type=float, default=1, help="stop a peer at this multiple of the best time")
    add("--mallet", type=Path, default=os.environ.get("POLYA_MALLET"), help="its launcher")
    add(
        "--warplda", type=Path, default=os.environ.get("POLYA_WARPLDA"), help="its programs' folder"
    )
    add("--work", type=Path, default=ROOT / "build" / "bench")
    add("--plot", type=Path, help="by default speed.png in the work folder")
    options = parser.parse_args()
    if options.mallet is None:
        parser.error("MALLET is missing, and it sets the level; give --mallet or POLYA_MALLET")
    return options


def main() -> None:
    options = parse_options()
    header = ["corpus", "K", "threads", *options.peers, "Polya", "ratio", "Polya's sweeps"]
    print(hardware(), "\n")
    print(table([*header, "its perplexity", "peak MB, Polya / MALLET"]), flush=True)
    panels = []
    for name in options.corpora:
        split = Split(name, options.work)
        tokens = split.training_file
        imported = tokens.with_suffix(".mallet")
        if not imported.exists() or imported.stat().st_mtime < tokens.stat().st_mtime:
            mallet_import(options.mallet, tokens, imported)
        for topics in options.topics:
            try:
                case = Case(split, topics, options)
            except UnmatchedError as miss:
                print(table_row([split.name, topics, miss]), flush=True)
                continue
            for threads in options.threads:
                cells, curves = case.row(threads)
                print(table_row(cells), flush=True)
                if threads == 1:
                    curves = {"Polya": case.polya_curve()} | curves
                    panels.append((f"{split.name}, K = {topics}", case.level, curves))
    if panels:
        file = options.plot or options.work / "speed.png"
        plot(panels, file)
        print(f"\nThe plot is in {file}")


if __name__ == "__main__":
    main()
