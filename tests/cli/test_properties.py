"""What must hold for any corpus, tried on seeded random ones."""

import csv
import gzip
import io
import json
import random
from collections import Counter

import pytest

SEEDS = range(6)
BANNER = "%%MatrixMarket matrix coordinate integer general"
SYLLABLES = ["zu", "qi", "vé", "xo", "ж", "ω"]


class Drawn:
    """A corpus whose documents are lists of rising word numbers; some are empty."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        spelled = {"".join(rng.choices(SYLLABLES, k=4)) for _ in range(rng.choice([1, 30, 500]))}
        self.words = sorted(spelled)
        weights = [1 / rank for rank in range(1, len(spelled) + 1)]
        lengths = [*rng.choices([0, 1, 5, 300], k=rng.choice([0, 8, 150])), 2]
        self.documents = [sorted(rng.choices(range(len(spelled)), weights, k=n)) for n in lengths]
        self.lines = [" ".join(self.words[word] for word in row) for row in self.documents]

    def as_text(self):
        """The same words in each format of text, with anything that is no word between them."""
        gaps = [" ", ", ", ' "', "\n", "\t", "; ", " \\ "]
        texts = [
            "".join(self.words[word] + self.rng.choice(gaps) for word in row)
            for row in self.documents
        ]
        rows = [{"id": n, "text": text} for n, text in enumerate(texts)]
        files = {
            "text": "\n".join(self.lines),
            "tokens": "\r\n".join(self.lines),
            "mallet": "\n".join(f"{n}\tx\t{line}" for n, line in enumerate(self.lines)),
            "jsonl": "\n".join(json.dumps(row, ensure_ascii=False) for row in rows),
            "json": json.dumps(rows, indent=self.rng.choice([None, 2])),
        }
        for name, dialect in (("csv", "excel"), ("tsv", "excel-tab")):
            table = io.StringIO()
            csv.writer(table, dialect).writerows([("id", "text"), *enumerate(texts)])
            files[name] = table.getvalue()
        return files

    def as_counts(self):
        rows = [Counter(row).items() for row in self.documents]
        cells = [f"{d} {word + 1} {n}\n" for d, row in enumerate(rows, 1) for word, n in row]
        sizes = [str(len(part)) for part in (rows, self.words, cells)]
        shuffled = "".join(self.rng.sample(cells, len(cells)))
        return {
            "uci": "\n".join([*sizes, "".join(cells)]),
            "mm": "\n".join([BANNER, " ".join(sizes), shuffled]),
            "ldac": "\n".join(f"{len(r)} " + " ".join(f"{w}:{n}" for w, n in r) for r in rows),
            "svmlight": "\n".join("0 " + " ".join(f"{w + 1}:{n}" for w, n in r) for r in rows),
        }

    def train(self, polya, folder, *options):
        (folder / "a.txt").write_text("\n".join(self.lines), encoding="utf-8")
        topics = self.rng.choice([1, 3, 41, 200, 700])
        polya("train", "a.txt", "-k", topics, "--iterations", 12, *options, "-o", "run", cwd=folder)
        return folder / "run"


@pytest.mark.parametrize("seed", SEEDS)
def test_every_format_gives_the_same_corpus(polya, tmp_path, seed):
    corpus = Drawn(seed)
    (tmp_path / "vocab").write_text("\n".join(corpus.words), encoding="utf-8")
    for files, vocab in ((corpus.as_text(), []), (corpus.as_counts(), ["--vocab", "vocab"])):
        for name, content in files.items():
            pack = corpus.rng.choice([bytes, gzip.compress])
            (tmp_path / name).write_bytes(pack(content.encode()))
            found = polya("tokenize", name, "--format", name, *vocab, cwd=tmp_path).stdout
            assert found.splitlines() == corpus.lines, name


@pytest.mark.parametrize("seed", SEEDS)
def test_counts_equal_a_recount_of_the_assignments(polya, tmp_path, seed):
    corpus = Drawn(seed)
    run = corpus.train(polya, tmp_path, "--format", "tokens", "--fixed-priors")
    polya("export", run, "mallet-state", "-o", tmp_path / "state.gz")
    with gzip.open(tmp_path / "state.gz", "rt", encoding="utf-8") as state:
        tokens = [line.split()[-2:] for line in state if not line.startswith("#")]
    assert [word for word, _ in tokens] == " ".join(corpus.lines).split()
    cells, sizes = Counter(map(tuple, tokens)), Counter(topic for _, topic in tokens)
    _, *rows = csv.reader(io.StringIO(polya("export", run, "topic-words").stdout))
    for word, *phi in rows:
        for k, probability in enumerate(phi):
            expected = (cells[word, str(k)] + 0.01) / (sizes[str(k)] + 0.01 * len(rows))
            assert abs(float(probability) / expected - 1) < 1e-9


@pytest.mark.parametrize("seed", SEEDS)
def test_loading_and_saving_change_nothing(polya, tmp_path, seed):
    corpus = Drawn(seed)
    run = corpus.train(polya, tmp_path, *corpus.rng.choice([[], ["--chunk", 20], ["--stem"]]))
    model = (run / "model.polya").read_bytes()
    polya("name", run, 0, "Fruit")
    assert (run / "model.polya").read_bytes() != model
    polya("name", run, 0, "")
    assert (run / "model.polya").read_bytes() == model
    polya("import", run / "corpus.polya", "-o", tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == (run / "corpus.polya").read_bytes()
