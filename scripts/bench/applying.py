"""The speed of infer, left-to-right and coherence beside MALLET and gensim, on one thread.

MALLET trains one model, and every engine is given that model. Polya and MALLET are timed as whole
commands, MALLET on documents that it has already imported. gensim is timed in memory, without
reading or writing. Polya's evaluate computes all three coherences and a perplexity in its time.
"""

import argparse
import importlib.util
import json
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from common import MALLET_ENV, POLYA, ROOT, hardware, mallet_import, table, timed, write_tokens
from scoring import Floats, Split, polya_fit

Row = list[object]


def clock(work: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def rows_against(
    job: str, ours: tuple[float, str], peers: dict[str, tuple[float, str] | None]
) -> list[Row]:
    rows: list[Row] = [[job, "Polya", f"{ours[0]:.2f}", "", ours[1]]]
    for peer, result in peers.items():
        if result:
            rows.append([job, peer, f"{result[0]:.2f}", f"{result[0] / ours[0]:.1f}x", result[1]])
        else:
            rows.append([job, peer, "missing", "", ""])
    return rows


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.split = Split(options.corpus, options.work)
        self.has_gensim = importlib.util.find_spec("gensim") is not None
        parts = {"train": self.split.training, "test": self.split.held_out, "seen": self.split.seen}
        for name, documents in parts.items():
            write_tokens(documents, folder / name)
            pipe = ["--use-pipe-from-without-rewrite", folder / "train.mallet"]
            more = [] if name == "train" else pipe
            mallet_import(options.mallet, folder / name, folder / f"{name}.mallet", *more)
        self.train()
        self.fit = polya_fit(folder / "run")
        self.phi = self.split.phi(self.fit)

    def train(self) -> None:
        folder, options = self.folder, self.options
        command = [options.mallet, "train-topics", "--input", folder / "train.mallet"]
        command += ["--num-topics", options.topics, "--num-iterations", options.sweeps]
        command += ["--optimize-interval", 20, "--optimize-burn-in", 20, "--random-seed", 1]
        command += ["--output-state", folder / "state.gz"]
        command += ["--inferencer-filename", folder / "inferencer"]
        timed([*command, "--evaluator-filename", folder / "evaluator"], MALLET_ENV)
        timed([POLYA, "import-mallet", folder / "state.gz", "-o", folder / "run"])

    def polya(self, command: str, part: str, *more: object) -> tuple[float, str]:
        words = [POLYA, command, self.folder / "run", self.folder / part, "--format", "tokens"]
        runs = [timed([*words, "--threads", 1, *more]) for _ in range(self.options.repeats)]
        return median(run.seconds for run in runs), runs[0].stdout

    def mallet(self, command: str, part: str, *more: object) -> float:
        words = [self.options.mallet, command, "--input", self.folder / f"{part}.mallet"]
        return timed([*words, "--random-seed", 1, *more], MALLET_ENV).seconds

    def held_out_fit(self, shares: Floats) -> str:
        perplexity = self.split.perplexity(self.phi, shares / shares.sum(axis=1, keepdims=True))
        return f"perplexity {perplexity:.1f}"

    def gensim_infer(self) -> tuple[float, str]:
        from gensim.corpora import Dictionary
        from gensim.models import LdaModel

        words = Dictionary([self.split.words])
        model = LdaModel(None, self.options.topics, words, alpha=self.fit.alpha, random_state=1)
        model.expElogbeta = np.ascontiguousarray(self.phi.T, dtype=np.float32)
        seconds, _ = clock(model.inference, [words.doc2bow(d) for d in self.split.training])
        shares, _ = model.inference([words.doc2bow(d) for d in self.split.seen])
        return seconds, self.held_out_fit(shares)

    def infer(self) -> list[Row]:
        output = self.folder / "shares"
        columns = range(2, 2 + self.options.topics)
        seconds, _ = self.polya("infer", "train", "-o", output)
        self.polya("infer", "seen", "-o", output)
        shares = np.loadtxt(output, delimiter=",", skiprows=1, usecols=columns, ndmin=2)
        ours = seconds, self.held_out_fit(shares)
        files = ["--inferencer", self.folder / "inferencer", "--output-doc-topics", output]
        seconds = self.mallet("infer-topics", "train", *files)
        self.mallet("infer-topics", "seen", *files)
        mallet = seconds, self.held_out_fit(np.loadtxt(output, usecols=columns, ndmin=2))
        peers = {"MALLET": mallet, "gensim": self.gensim_infer() if self.has_gensim else None}
        return rows_against(f"infer, {len(self.split.training):,} documents", ours, peers)

    def left_to_right(self) -> list[Row]:
        seconds, printed = self.polya("evaluate", "test", "--method", "left-to-right", "--json")
        score = json.loads(printed)
        ours = seconds, f"perplexity {score['perplexity']:.1f}"
        files = ["--evaluator", self.folder / "evaluator", "--output-prob", self.folder / "total"]
        seconds = self.mallet("evaluate-topics", "test", "--use-resampling", "true", *files)
        perplexity = np.exp(-float((self.folder / "total").read_text()) / score["scored_tokens"])
        job = f"left-to-right, {len(self.split.held_out):,} documents"
        return rows_against(job, ours, {"MALLET": (seconds, f"perplexity {perplexity:.1f}")})

    def gensim_coherence(self, topics: list[list[str]], measure: str) -> tuple[float, str]:
        from gensim.corpora import Dictionary
        from gensim.models import CoherenceModel

        words = Dictionary(self.split.training)
        settings = {"coherence": measure, "topn": len(topics[0]), "processes": 1}
        model = CoherenceModel(
            topics=topics, texts=self.split.training, dictionary=words, **settings
        )
        seconds, value = clock(model.get_coherence)
        return seconds, f"{value:.4f}"

    def coherence(self) -> list[Row]:
        seconds, printed = self.polya("evaluate", "train", "--json")
        result = json.loads(printed)
        topics = [topic["words"] for topic in result["topics"]]
        rows = []
        for ours, theirs in [("npmi", "c_npmi"), ("c_v", "c_v"), ("umass", "u_mass")]:
            gensim = self.gensim_coherence(topics, theirs) if self.has_gensim else None
            rows += rows_against(theirs, (seconds, f"{result[ours]:.4f}"), {"gensim": gensim})
        return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    jobs = ["infer", "left_to_right", "coherence"]
    add("--corpus", default="20ng", help="a known name, or a file")
    add("--topics", "-k", type=int, default=100)
    add("--sweeps", type=int, default=100, help="of the model that all engines use")
    add("--jobs", nargs="+", default=jobs, choices=jobs)
    add("--repeats", type=int, default=3, help="of Polya's commands")
    add("--mallet", type=Path, default=os.environ.get("POLYA_MALLET"), help="its launcher")
    add("--work", type=Path, default=ROOT / "build" / "bench")
    options = parser.parse_args()
    if not options.mallet:
        raise SystemExit("skipped: MALLET trains the shared model; give --mallet or POLYA_MALLET")
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        bench = Bench(options, Path(folder))
        rows = [row for job in options.jobs for row in getattr(bench, job)()]
    print(f"{hardware()}; {bench.split.name}, K = {options.topics}\n")
    print(table(["job", "engine", "seconds", "Polya's lead", "result"], rows))


if __name__ == "__main__":
    main()
