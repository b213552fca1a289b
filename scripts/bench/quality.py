"""How good Polya's default topics are beside each peer's, and how soon it matches MALLET.

Every engine trains on the same tokens, on one thread, and scoring.py scores them all. MALLET runs
1000 sweeps with --optimize-interval 20; tomotopy and topica 1000 sweeps with their own defaults;
gensim 20 passes with alpha="auto". Each peer's results are kept in the work folder for --reuse.
"""

import argparse
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean, median

import trainers
from common import ROOT, hardware, table
from scoring import Scores, Split

CORPORA = ["kos:20", "stackoverflow:20", "ap:20", "nips:50", "20ng:20"]
PEERS = ["mallet", *trainers.PYTHON_PEERS]
SWEEP_LADDER = [10, 15, 20, 25, 30, 40, 50, 60, 75, 100, 125, 150, 200, 300, 400, 600, 1000]


@dataclass(frozen=True)
class Result(Scores):
    seconds: float


def medians(results: list[Result]) -> Result:
    nmi = [r.nmi for r in results if r.nmi is not None]
    return Result(
        median(r.perplexity for r in results),
        median(r.npmi for r in results),
        median(nmi) if nmi else None,
        median(r.seconds for r in results),
    )


def worst(results: list[Result]) -> Result:
    return Result(
        max(r.perplexity for r in results),
        min(r.npmi for r in results),
        min((r.nmi for r in results if r.nmi is not None), default=None),
        max(r.seconds for r in results),
    )


def cells(result: Result) -> list[str]:
    nmi = "" if result.nmi is None else f"{result.nmi:.3f}"
    return [f"{result.perplexity:.1f}", f"{result.npmi:.3f}", nmi, f"{result.seconds:.1f}"]


class Case:
    """One corpus at one number of topics."""

    def __init__(self, case: str, options: argparse.Namespace) -> None:
        name, _, topics = case.rpartition(":")
        self.split = Split(name, options.work)
        self.topics = int(topics)
        self.options = options
        self.title = f"{self.split.name}, K = {topics}"

    def peer(self, peer: str, seed: int) -> Result | None:
        options, tokens = self.options, self.split.training_file
        file = options.work / f"quality-{self.split.name}-{self.topics}-{peer}-{seed}.json"
        if options.reuse and file.exists():
            return Result(**json.loads(file.read_text()))
        if not trainers.is_installed(peer, options.mallet):
            return None
        if peer == "mallet":
            fit, seconds = trainers.train_mallet(options.mallet, tokens, self.topics, seed)
        else:
            fit, seconds = trainers.train_python_peer(peer, tokens, self.topics, seed)
        result = Result(**asdict(self.split.score(fit)), seconds=seconds)
        file.write_text(json.dumps(asdict(result)))
        return result

    def peer_medians(self, peer: str) -> Result | None:
        seeds = self.options.mallet_seeds if peer == "mallet" else self.options.peer_seeds
        results = [result for seed in range(1, seeds + 1) if (result := self.peer(peer, seed))]
        return medians(results) if results else None

    def polya(self, seed: int) -> Result:
        fit, seconds = trainers.train_polya(self.split.training_file, self.topics, seed)
        return Result(**asdict(self.split.score(fit)), seconds=seconds)

    def time_to(self, mallet: Result) -> list[object]:
        """The fewest sweeps at which Polya's median seed reaches MALLET's perplexity."""
        for sweeps in SWEEP_LADDER:
            runs = [
                trainers.train_polya(
                    self.split.training_file, self.topics, seed, ["--iterations", sweeps]
                )
                for seed in range(1, min(3, self.options.seeds) + 1)
            ]
            if median(self.split.completion(fit) for fit, _ in runs) <= mallet.perplexity:
                seconds = median(seconds for _, seconds in runs)
                return [sweeps, f"{seconds:.2f}", f"{mallet.seconds / seconds:.1f}x"]
        return ["not reached", "", ""]


def gains(polya: Result, mallet: Result) -> tuple[float, float, float | None]:
    nmi = None if polya.nmi is None or mallet.nmi is None else polya.nmi - mallet.nmi
    return polya.perplexity / mallet.perplexity - 1, polya.npmi - mallet.npmi, nmi


def gain_cells(perplexity: float, npmi: float, nmi: float | None) -> list[str]:
    return [f"{perplexity:+.1%}", f"{npmi:+.3f}", "" if nmi is None else f"{nmi:+.3f}"]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--corpora", nargs="+", default=CORPORA, metavar="NAME:K", help="names or files, with K")
    add("--peers", nargs="*", default=PEERS, choices=PEERS)
    add("--seeds", type=int, default=10, help="Polya's; 0 runs the peers alone")
    add("--mallet-seeds", type=int, default=3)
    add("--peer-seeds", type=int, default=1, help="the other peers'")
    add("--mallet", type=Path, default=os.environ.get("POLYA_MALLET"), help="its launcher")
    add("--work", type=Path, default=ROOT / "build" / "bench")
    add("--reuse", action="store_true", help="take the peers' results from the work folder")
    add("--no-race", action="store_true", help="skip the time to MALLET's perplexity")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    print(hardware())
    comparison: list[list[object]] = []
    all_gains = []
    for case in (Case(name, options) for name in options.corpora):
        peers = {peer: case.peer_medians(peer) for peer in options.peers}
        rows = [[peer, *(cells(r) if r else ["missing", "", "", ""])] for peer, r in peers.items()]
        ours = [case.polya(seed) for seed in range(1, options.seeds + 1)]
        if ours:
            rows.append(["Polya", *cells(medians(ours))])
            rows.append([f"Polya, worst of {len(ours)} seeds", *cells(worst(ours))])
        print("\n" + table([case.title, "perplexity", "NPMI", "NMI", "seconds"], rows), flush=True)
        if ours and (mallet := peers.get("mallet")):
            all_gains.append(gains(medians(ours), mallet))
            race = ["", "", ""] if options.no_race else case.time_to(mallet)
            comparison.append([case.title, *gain_cells(*all_gains[-1]), *race])
    if comparison:
        perplexity, npmi, nmi = (
            [x for x in c if x is not None] for c in zip(*all_gains, strict=True)
        )
        average = gain_cells(mean(perplexity), mean(npmi), mean(nmi) if nmi else None)
        header = ["Polya against MALLET", "perplexity", "NPMI", "NMI"]
        header += ["sweeps to its perplexity", "seconds", "sooner"]
        print("\n" + table(header, [*comparison, ["mean", *average, "", "", ""]]))


if __name__ == "__main__":
    main()
