"""Polya from Python: beside its own command line, and beside peers from raw strings to topics.

PYTHONPATH=build/python python scripts/bench/python_api.py
"""

import argparse
import gzip
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import polya
from common import POLYA, hardware, table, timed

MIN_DOCUMENTS = 5
Pipeline = Callable[[list[str], int, int], object]  # (texts, topics, threads) to top words.


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(works: Sequence[Callable[[], object]], repeats: int) -> list[float]:
    """The works take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def read_texts(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def against_command_line(texts: list[str], topics: int, threads: int, repeats: int) -> str:
    """Python has the texts in memory; the command line reads them from a file and writes files."""
    model = polya.LDA(topics, n_jobs=threads)
    with tempfile.TemporaryDirectory() as folder:
        corpus, run = Path(folder, "texts.jsonl"), Path(folder, "run")
        corpus.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        train = [POLYA, "train", corpus, "-k", topics, "-o", run, "--force", "--threads", threads]
        infer = [POLYA, "infer", run, corpus, "--top", 1, "--threads", threads]
        times = {
            "fit": medians([partial(model.fit, texts), partial(timed, train)], repeats),
            "transform": medians([partial(model.transform, texts), partial(timed, infer)], repeats),
        }
    rows = [[name, f"{a:.2f}", f"{b:.2f}", f"{a / b:.2f}"] for name, (a, b) in times.items()]
    short = [" ".join(text.split()[:40]) for text in texts[:1000]]
    each = statistics.median(seconds(partial(model.transform, [text])) for text in short)
    return (
        table(["call", "Python, s", "command line, s", "ratio"], rows)
        + f"\n\ntransform of one document of up to 40 words: {each * 1e3:.3f} ms (median)"
    )


def with_polya(texts: list[str], topics: int, threads: int) -> object:
    return polya.LDA(topics, min_docs=MIN_DOCUMENTS, n_jobs=threads).fit(texts).top_words()


def with_tomotopy(texts: list[str], topics: int, threads: int, sweeps: int) -> object:
    import tomotopy
    from sklearn.feature_extraction.text import CountVectorizer

    words = CountVectorizer(stop_words="english").build_analyzer()
    model = tomotopy.LDAModel(k=topics, min_df=MIN_DOCUMENTS, seed=1)
    for document in filter(None, map(words, texts)):
        model.add_doc(document)
    model.train(sweeps, workers=threads)
    return [model.get_topic_words(topic) for topic in range(topics)]


def with_gensim(texts: list[str], topics: int, threads: int) -> object:
    from gensim import corpora, models, parsing, utils

    stop = parsing.preprocessing.STOPWORDS
    tokens = [[w for w in utils.simple_preprocess(text) if w not in stop] for text in texts]
    dictionary = corpora.Dictionary(tokens)
    dictionary.filter_extremes(no_below=MIN_DOCUMENTS)
    corpus = [dictionary.doc2bow(document) for document in tokens]
    train = partial(models.LdaMulticore, workers=threads) if threads > 1 else models.LdaModel
    return train(corpus, num_topics=topics, id2word=dictionary, random_state=1).show_topics(-1)


def with_scikit_learn(texts: list[str], topics: int, threads: int) -> object:
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import CountVectorizer

    vectorizer = CountVectorizer(stop_words="english", min_df=MIN_DOCUMENTS)
    model = LatentDirichletAllocation(topics, n_jobs=threads, random_state=1)
    model.fit(vectorizer.fit_transform(texts))
    return vectorizer.get_feature_names_out()[(-model.components_).argsort()[:, :10]]


def against_peers(texts: list[str], options: argparse.Namespace) -> str:
    topics, threads = options.peer_topics, options.threads
    sweeps = polya.LDA(topics, min_docs=MIN_DOCUMENTS).fit(texts).n_iter_
    pipelines: dict[str, tuple[Pipeline, str]] = {
        "polya": (with_polya, f"its default, {sweeps} sweeps"),
        "tomotopy": (partial(with_tomotopy, sweeps=sweeps), f"{sweeps} sweeps"),
        "gensim": (with_gensim, "its default, 1 pass"),
        "scikit-learn": (with_scikit_learn, "its default, 10 passes"),
    }
    rows = []
    for name in ["polya", *options.peers]:
        pipeline, training = pipelines[name]
        try:
            pipeline(texts[:200], 2, 1)  # Imports are not timed.
        except ImportError:
            rows.append([name, training, "missing"])
            continue
        (taken,) = medians([partial(pipeline, texts, topics, threads)], options.peer_repeats)
        rows.append([name, training, f"{taken:.1f}"])
    return table(["library", "training", "strings to top words, s"], rows)


def main() -> None:
    peers = ["tomotopy", "gensim", "scikit-learn"]
    corpus = Path(os.environ.get("POLYA_CORPORA", "."), "20ng.jsonl.gz")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=corpus, help="JSON Lines with a text field")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--topics", type=int, default=100, help="beside the command line")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peers", nargs="*", choices=peers, default=peers)
    parser.add_argument("--peer-topics", type=int, default=20)
    parser.add_argument("--peer-repeats", type=int, default=1)
    options = parser.parse_args()

    texts = read_texts(options.corpus)
    print(
        f"{hardware()}\n{options.corpus.name}, {len(texts)} documents, {options.threads} thread(s)"
    )
    print(f"\nK = {options.topics}\n")
    print(against_command_line(texts, options.topics, options.threads, options.repeats), flush=True)
    print(f"\nK = {options.peer_topics}\n")
    print(against_peers(texts, options))


if __name__ == "__main__":
    main()
