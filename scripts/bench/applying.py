"""The answers of infer, left-to-right and coherence beside those of MALLET and gensim.

MALLET trains one model, and every engine is given that model. everything.py has their speed.
"""

import argparse
import importlib.util
import json
import os
import tempfile
from pathlib import Path

import numpy as np

from calls import as_gensim
from common import MALLET_ENV, POLYA, ROOT, mallet_import, table, timed, write_tokens
from scoring import Floats, Split, polya_fit

Row = list[object]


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

    def polya(self, command: str, part: str, *more: object) -> str:
        files = [self.folder / "run", self.folder / part]
        return timed([POLYA, command, *files, "--format", "tokens", *more]).stdout

    def mallet(self, command: str, part: str, *more: object) -> None:
        words = [self.options.mallet, command, "--input", self.folder / f"{part}.mallet"]
        timed([*words, "--random-seed", 1, *more], MALLET_ENV)

    def held_out_fit(self, shares: Floats) -> str:
        return f"{self.split.perplexity(self.phi, shares / shares.sum(axis=1, keepdims=True)):.1f}"

    def gensim_infer(self) -> str:
        from gensim.corpora import Dictionary

        words = Dictionary([self.split.words])
        model = as_gensim(words, self.phi.T, self.fit.alpha)
        return self.held_out_fit(model.inference([words.doc2bow(d) for d in self.split.seen])[0])

    def infer(self) -> list[Row]:
        output = self.folder / "shares"
        columns = range(2, 2 + self.options.topics)
        self.polya("infer", "seen", "-o", output)
        ours = np.loadtxt(output, delimiter=",", skiprows=1, usecols=columns, ndmin=2)
        files = ["--inferencer", self.folder / "inferencer", "--output-doc-topics", output]
        self.mallet("infer-topics", "seen", *files)
        mallet = np.loadtxt(output, usecols=columns, ndmin=2)
        gensim = self.gensim_infer() if self.has_gensim else "missing"
        return [["perplexity after infer", *map(self.held_out_fit, [ours, mallet]), gensim]]

    def left_to_right(self) -> list[Row]:
        score = json.loads(self.polya("evaluate", "test", "--method", "left-to-right", "--json"))
        files = ["--evaluator", self.folder / "evaluator", "--output-prob", self.folder / "total"]
        self.mallet("evaluate-topics", "test", "--use-resampling", "true", *files)
        mallet = np.exp(-float((self.folder / "total").read_text()) / score["scored_tokens"])
        return [["left-to-right perplexity", f"{score['perplexity']:.1f}", f"{mallet:.1f}", ""]]

    def gensim_coherence(self, topics: list[list[str]], measure: str) -> str:
        from gensim.corpora import Dictionary
        from gensim.models import CoherenceModel

        words = Dictionary(self.split.training)
        settings = {"coherence": measure, "topn": len(topics[0]), "processes": 1}
        model = CoherenceModel(
            topics=topics, texts=self.split.training, dictionary=words, **settings
        )
        return f"{model.get_coherence():.4f}"

    def coherence(self) -> list[Row]:
        result = json.loads(self.polya("evaluate", "train", "--json"))
        topics = [topic["words"] for topic in result["topics"]]
        rows: list[Row] = []
        for ours, theirs in [("npmi", "c_npmi"), ("c_v", "c_v"), ("umass", "u_mass")]:
            gensim = self.gensim_coherence(topics, theirs) if self.has_gensim else "missing"
            rows.append([ours, f"{result[ours]:.4f}", "", gensim])
        return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    jobs = ["infer", "left_to_right", "coherence"]
    add("--corpus", default="20ng", help="a known name, or a file")
    add("--topics", "-k", type=int, default=100)
    add("--sweeps", type=int, default=100, help="of the model that all engines use")
    add("--jobs", nargs="+", default=jobs, choices=jobs)
    add("--mallet", type=Path, default=os.environ.get("POLYA_MALLET"), help="its launcher")
    add("--work", type=Path, default=ROOT / "build" / "bench")
    options = parser.parse_args()
    if not options.mallet:
        raise SystemExit("skipped: MALLET trains the shared model; give --mallet or POLYA_MALLET")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        rows = [row for job in options.jobs for row in getattr(bench, job)()]
    print(f"{bench.split.name}, K = {options.topics}\n")
    print(table(["", "Polya", "MALLET", "gensim"], rows))


if __name__ == "__main__":
    main()
