"""The benchmarks' corpora, as the same tokens for every engine.

A name from KNOWN is looked up in the folder POLYA_CORPORA. Any other file is tokenized by Polya.
"""

import csv
import gzip
import json
import lzma
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from common import POLYA, Documents, read_tokens, timed, write_tokens

MIN_DOCUMENTS = 5
PASSAGE_TOKENS = 100


@dataclass(frozen=True)
class Corpus:
    documents: Documents
    labels: list[str] | None = None


def _pruned(documents: Documents) -> Documents:
    frequency = Counter(word for document in documents for word in set(document))
    kept = {word for word, count in frequency.items() if count >= MIN_DOCUMENTS}
    return [[word for word in document if word in kept] for document in documents]


def _words(texts: Iterable[str]) -> Documents:
    """Lower case, three or more letters, scikit-learn's stop list, in five documents or more."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    stop = ENGLISH_STOP_WORDS | {"email"}
    letters = re.compile("[a-z]{3,}")
    return _pruned([[w for w in letters.findall(text.lower()) if w not in stop] for text in texts])


def _labelled(path: Path) -> Corpus:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    return Corpus(_words(r["text"] for r in records), [r["label"] for r in records])


def _passages(path: Path) -> Corpus:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        speeches = _words(json.loads(line)["text"] for line in lines)
    size = PASSAGE_TOKENS
    return Corpus([s[at : at + size] for s in speeches for at in range(0, len(s), size)])


def _addresses(path: Path) -> Corpus:
    csv.field_size_limit(1 << 30)
    with gzip.open(path, "rt", encoding="utf-8", newline="") as lines:
        return Corpus(_words(row["text"] for row in csv.DictReader(lines)))


def _uci(folder: Path, name: str) -> Corpus:
    words = (folder / f"vocab.{name}.txt").read_text().split()
    with gzip.open(folder / f"docword.{name}.txt.gz", "rt") as lines:
        count, _, _, *entries = lines
    documents: Documents = [[] for _ in range(int(count))]
    for entry in entries:
        document, word, times = map(int, entry.split())
        documents[document - 1] += [words[word - 1]] * times
    return Corpus(documents)


def _ldac(folder: Path) -> Corpus:
    words = (folder / "vocab.txt").read_text().split()
    lines = (folder / "ap.dat").read_text().splitlines()
    rows = ([entry.split(":") for entry in line.split()[1:]] for line in lines)
    return Corpus([[words[int(w)] for w, times in row for _ in range(int(times))] for row in rows])


KNOWN: dict[str, Callable[[Path], Corpus]] = {
    "20ng": lambda folder: _labelled(folder / "20ng.jsonl.gz"),
    "kos": lambda folder: _uci(folder / "uci", "kos"),
    "nips": lambda folder: _uci(folder / "uci", "nips"),
    "ap": lambda folder: _ldac(folder / "ap"),
    "stackoverflow": lambda folder: _labelled(folder / "stackoverflow_titles.jsonl.gz"),
    "sotu": lambda folder: _addresses(folder / "sotu.csv.gz"),
    "un": lambda folder: _passages(folder / "ungdc.jsonl.xz"),
}


def _prepare(name: str) -> Corpus:
    if name not in KNOWN:
        lines = timed([POLYA, "tokenize", name]).stdout.splitlines()
        return Corpus(_pruned([line.split() for line in lines]))
    if "POLYA_CORPORA" not in os.environ:
        raise SystemExit(f"{name}: skipped; set POLYA_CORPORA to the folder of corpora")
    return KNOWN[name](Path(os.environ["POLYA_CORPORA"]))


def token_file(name: str, work: Path) -> Path:
    """The corpus with one document a line and no empty one. A known corpus is prepared once."""
    path = work / f"{Path(name).name}.tokens"
    if name not in KNOWN or not path.exists():
        work.mkdir(parents=True, exist_ok=True)
        corpus = _prepare(name)
        if corpus.labels:
            pairs = zip(corpus.labels, corpus.documents, strict=True)
            write_tokens(([label] for label, words in pairs if words), path.with_suffix(".labels"))
        write_tokens(filter(None, corpus.documents), path)
    return path


def load(name: str, work: Path) -> Corpus:
    path = token_file(name, work)
    labels = path.with_suffix(".labels")
    return Corpus(read_tokens(path), labels.read_text().splitlines() if labels.exists() else None)
