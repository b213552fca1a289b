"""Training each engine on a token file, on one thread, timed as a whole command.

A Python peer runs in a process of its own, which is this file.
"""

import importlib.util
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter

import numpy as np

from common import MALLET_ENV, POLYA, Documents, mallet_import, read_tokens, timed
from scoring import Fit, parse_word_counts, polya_fit

SWEEPS = 1000
OPTIMIZE_INTERVAL = 20
GENSIM_PASSES = 20
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


def _tomotopy(documents: Documents, topics: int, seed: int) -> Fit:
    import tomotopy

    model = tomotopy.LDAModel(k=topics, seed=seed)
    for document in documents:
        model.add_doc(document)
    model.train(SWEEPS, workers=1)
    phi = np.array([model.get_topic_word_dist(k) for k in range(topics)]).T
    return Fit(list(model.used_vocabs), phi, np.array(model.alpha))


def _topica(documents: Documents, topics: int, seed: int) -> Fit:
    import topica

    model = topica.LDA(topics, seed=seed)
    model.fit(documents, iters=SWEEPS, keep_theta_draws=False)
    return Fit(list(model.vocabulary), np.array(model.topic_word).T, np.array(model.alpha))


def _gensim(documents: Documents, topics: int, seed: int) -> Fit:
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel

    words = Dictionary(documents)
    bags = [words.doc2bow(document) for document in documents]
    settings = {"passes": GENSIM_PASSES, "alpha": "auto", "eval_every": None, "random_state": seed}
    model = LdaModel(bags, topics, words, **settings)
    return Fit([words[w] for w in range(len(words))], model.get_topics().T, model.alpha)


PYTHON_PEERS: dict[str, Callable[[Documents, int, int], Fit]] = {
    "tomotopy": _tomotopy,
    "topica": _topica,
    "gensim": _gensim,
}


def save_fit(fit: Fit, file: Path) -> None:
    np.savez(file, words=fit.words, phi=fit.phi, alpha=fit.alpha)


def load_fit(file: Path) -> Fit:
    with np.load(file) as saved:
        return Fit(saved["words"].tolist(), saved["phi"], saved["alpha"].astype(float))


def is_installed(peer: str, mallet: Path | None) -> bool:
    return mallet is not None if peer == "mallet" else importlib.util.find_spec(peer) is not None


def train_python_peer(peer: str, tokens: Path, topics: int, seed: int) -> tuple[Fit, float]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "fit.npz")
        done = timed([sys.executable, __file__, peer, tokens, topics, seed, file], ONE_THREAD)
        return load_fit(file), done.seconds


def train_mallet(mallet: Path, tokens: Path, topics: int, seed: int) -> tuple[Fit, float]:
    with tempfile.TemporaryDirectory() as folder:
        imported, counts, keys = (Path(folder, name) for name in ("imported", "counts", "keys"))
        start = perf_counter()
        mallet_import(mallet, tokens, imported)
        command = [mallet, "train-topics", "--input", imported, "--num-topics", topics]
        command += ["--num-iterations", SWEEPS, "--optimize-interval", OPTIMIZE_INTERVAL]
        command += ["--random-seed", seed, "--show-topics-interval", 0]
        command += ["--word-topic-counts-file", counts, "--output-topic-keys", keys]
        log = timed(command, MALLET_ENV).stderr
        seconds = perf_counter() - start
        words, phi = parse_word_counts(counts.read_text(encoding="utf-8"), topics)
        alpha = [line.split("\t")[1] for line in keys.read_text(encoding="utf-8").splitlines()]
    beta = float(re.findall(r"\[beta: ([\d.]+)\]", log)[-1])
    return Fit(words, phi + beta, np.array(alpha, dtype=float)), seconds


def train_polya(
    tokens: Path, topics: int, seed: int, more: Sequence[object] = ()
) -> tuple[Fit, float]:
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder, "run")
        command = [POLYA, "train", tokens, "--format", "tokens", "-k", topics, "-o", run]
        done = timed([*command, "--seed", seed, "--threads", 1, *more])
        return polya_fit(run), done.seconds


if __name__ == "__main__":
    _, name, token_file, k, first_seed, output = sys.argv
    save_fit(
        PYTHON_PEERS[name](read_tokens(Path(token_file)), int(k), int(first_seed)), Path(output)
    )
