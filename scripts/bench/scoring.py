"""One scorer for every engine: held-out perplexity, NPMI and NMI from phi and alpha alone.

It shares no code with Polya. To score a run that was trained on a split's training file:

    scoring.py CORPUS --work FOLDER            prints the training file
    scoring.py CORPUS --work FOLDER RUN...     prints each run's scores
"""

import argparse
import copy
import csv
import io
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

import corpora
from common import POLYA, Documents, timed, write_tokens

Floats = NDArray[np.float64]

HOLD_OUT_EVERY = 10
EM_STEPS = 50
TOP_WORDS = 10


@dataclass(frozen=True)
class Fit:
    """What an engine learned."""

    words: list[str]
    phi: Floats  # words x topics; the columns need not be normalised
    alpha: Floats


@dataclass(frozen=True)
class Scores:
    perplexity: float
    npmi: float
    nmi: float | None


def polya_fit(run: Path) -> Fit:
    table = timed([POLYA, "export", run, "topic-words", "--raw"]).stdout
    _, *rows = csv.reader(io.StringIO(table))
    alpha = json.loads(timed([POLYA, "info", run, "--json"]).stdout)["alpha"]
    phi = np.array([row[1:] for row in rows], dtype=float)
    return Fit([row[0] for row in rows], phi, np.array(alpha))


def parse_word_counts(text: str, topics: int) -> tuple[list[str], Floats]:
    """MALLET's word-topic counts: the words, and a row of counts for each."""
    rows = [line.split() for line in text.splitlines()]
    counts = np.zeros((len(rows), topics))
    for word, row in enumerate(rows):
        for topic, count in (entry.split(":") for entry in row[2:]):
            counts[word, int(topic)] = int(count)
    return [row[1] for row in rows], counts


def _padded_blocks(counts: sparse.csr_matrix) -> Iterator[tuple[NDArray[np.intp], ...]]:
    """Rows of like length together: their numbers, their words and their counts."""
    lengths = np.diff(counts.indptr)
    order = np.argsort(-lengths, kind="stable")
    start = 0
    while start < len(order) and (width := lengths[order[start]]) > 0:
        rows = order[start : start + max(1, 2000 // width)]
        inside = np.arange(width) < lengths[rows, None]
        at = np.where(inside, counts.indptr[rows, None] + np.arange(width), 0)
        yield rows, counts.indices[at], counts.data[at] * inside
        start += len(rows)


def em_shares(counts: sparse.csr_matrix, phi: Floats, alpha: Floats) -> Floats:
    """Each document's shares by EM, with alpha as pseudo-counts."""
    shares = np.tile(alpha / alpha.sum(), (counts.shape[0], 1))
    for rows, words, times in _padded_blocks(counts):
        columns, theta = phi[words], shares[rows, None, :]
        for _ in range(EM_STEPS):
            ratio = times[:, None, :] / (theta @ columns.transpose(0, 2, 1))
            theta = theta * (ratio @ columns) + alpha
            theta /= theta.sum(axis=2, keepdims=True)
        shares[rows] = theta[:, 0]
    return shares


class Split:
    """Every tenth document is held out and shuffled. Its first half is seen, its second scored."""

    def __init__(self, name: str, work: Path) -> None:
        corpus = corpora.load(name, work)
        self.name = Path(name).name
        last = HOLD_OUT_EVERY - 1
        kept = [d for d in range(len(corpus.documents)) if d % HOLD_OUT_EVERY != last]
        self.training = [corpus.documents[d] for d in kept]
        self.labels = corpus.labels and [corpus.labels[d] for d in kept]
        self.words = sorted({word for document in self.training for word in document})
        self.ids = {word: number for number, word in enumerate(self.words)}
        self.held_out = [
            [word for word in document if word in self.ids]
            for document in corpus.documents[last::HOLD_OUT_EVERY]
        ]
        shuffled = [random.Random(n).sample(d, len(d)) for n, d in enumerate(self.held_out)]
        self.seen = [document[: len(document) // 2] for document in shuffled]
        self.unseen = [document[len(document) // 2 :] for document in shuffled]
        self.training_counts = self.counts(self.training)
        self.training_file = work / f"{self.name}.train.tokens"
        if name not in corpora.KNOWN or not self.training_file.exists():
            write_tokens(self.training, self.training_file)

    def thinned(self, most_tokens: int) -> "Split":
        """The same split with only every nth held-out document, for large K."""
        step = 1 + sum(map(len, self.held_out)) // most_tokens
        fewer = copy.copy(self)
        fewer.seen, fewer.unseen = self.seen[::step], self.unseen[::step]
        return fewer

    def counts(self, documents: Documents) -> sparse.csr_matrix:
        words = [self.ids[word] for document in documents for word in document]
        rows = np.repeat(np.arange(len(documents)), [len(document) for document in documents])
        shape = (len(documents), len(self.words))
        return sparse.csr_matrix((np.ones(len(words)), (rows, words)), shape=shape)

    def phi(self, fit: Fit) -> Floats:
        """The engine's topics in this split's order of words."""
        if sorted(fit.words) != self.words:
            raise ValueError(f"the model was not trained on {self.training_file}")
        phi = np.asarray(fit.phi, dtype=float)[
            sorted(range(len(self.words)), key=fit.words.__getitem__)
        ]
        return np.asarray(phi / phi.sum(axis=0))

    def perplexity(self, phi: Floats, shares: Floats) -> float:
        """Of the unseen halves, given shares for the seen halves."""
        unseen = self.counts(self.unseen).tocoo()
        probabilities = np.einsum("ik,ik->i", shares[unseen.row], phi[unseen.col])
        return float(np.exp(-unseen.data @ np.log(probabilities) / unseen.data.sum()))

    def npmi(self, phi: Floats) -> float:
        """The mean over topics and pairs of top words, by whole training documents."""
        present = (self.training_counts > 0).astype(float).tocsc()
        pairs = np.triu_indices(TOP_WORDS, 1)
        means = []
        for topic in phi.T:
            top = present[:, np.argsort(-topic, kind="stable")[:TOP_WORDS]]
            both = (top.T @ top).toarray() / top.shape[0] + 1e-12
            npmi = np.log(both / np.outer(both.diagonal(), both.diagonal())) / -np.log(both)
            means.append(npmi[pairs].mean())
        return float(np.mean(means))

    def nmi(self, phi: Floats, alpha: Floats) -> float | None:
        """Between each training document's largest topic and its label."""
        if not self.labels:
            return None
        from sklearn.metrics import normalized_mutual_info_score

        largest = em_shares(self.training_counts, phi, alpha).argmax(axis=1)
        return float(normalized_mutual_info_score(self.labels, largest))

    def completion(self, fit: Fit) -> float:
        phi = self.phi(fit)
        return self.perplexity(phi, em_shares(self.counts(self.seen), phi, fit.alpha))

    def score(self, fit: Fit) -> Scores:
        phi = self.phi(fit)
        return Scores(self.completion(fit), self.npmi(phi), self.nmi(phi, fit.alpha))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus")
    parser.add_argument("runs", nargs="*", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    options = parser.parse_intermixed_args(arguments)
    split = Split(options.corpus, options.work)
    if not options.runs:
        print(split.training_file)
    for run in options.runs:
        print(run, split.score(polya_fit(run)))


if __name__ == "__main__":
    main()
