"""The inputs of everything.py: one corpus for each size, in every format.

| Size | Corpus |
|---|---|
| tiny | The sample |
| usual | The State of the Union addresses, cut in 80 words or a little more |
| tenth, large | As much text as the UN speeches, and ten times that, made from their sentences |
| titles | A million texts of eight made-up words |
"""

import bz2
import csv
import gzip
import json
import lzma
import os
import random
import re
import shutil
import string
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from common import POLYA, ROOT, mallet_import, timed

Record = dict[str, Any]  # It has a text and a year.


class Missing(Exception):
    """A peer, a program or a corpus is not on this machine."""


def from_environment(name: str) -> Path:
    if not os.environ.get(name):
        raise Missing(name)
    return Path(os.environ[name])


def read_records(path: Path) -> Iterator[Record]:
    opener: Any = {".xz": lzma.open, ".gz": gzip.open}.get(path.suffix, open)
    with opener(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _corpus(name: str) -> Iterator[Record]:
    return read_records(from_environment("POLYA_CORPORA") / name)


def _sample() -> Iterator[Record]:
    """Without its ids, so that the documents of every size are numbered."""
    for record in read_records(ROOT / "corpora" / "sample.jsonl"):
        del record["id"]
        yield record


def _addresses() -> Iterator[Record]:
    csv.field_size_limit(1 << 30)
    with gzip.open(from_environment("POLYA_CORPORA") / "sotu.csv.gz", "rt", newline="") as rows:
        for row in csv.DictReader(rows):
            for text in re.findall(r"(?:\S+\s+){80}[^.]*\.\s*", row["text"]):
                yield row | {"text": text}


def _speeches(times: int) -> Iterator[Record]:
    """Each has sentences of one year, and five new names so that words keep coming."""
    sentences: dict[int, list[str]] = defaultdict(list)
    shapes = []
    for speech in _corpus("ungdc.jsonl.xz"):
        own = speech["text"].split(". ")
        sentences[speech["year"]] += own
        shapes.append((speech["year"], len(own)))
    draw = random.Random(1)
    for year, length in shapes * times:
        names = ("".join(draw.choices(string.ascii_lowercase, k=8)) for _ in range(5))
        yield {"year": year, "text": ". ".join([*draw.choices(sentences[year], k=length), *names])}


def _titles() -> Iterator[Record]:
    draw = random.Random(1)
    themes = [[f"w{draw.randrange(20_000)}x" for _ in range(300)] for _ in range(100)]
    for _ in range(1_000_000):
        text = " ".join(draw.choices(draw.choice(themes), k=8))
        yield {"year": draw.randint(1990, 2023), "text": text}


@dataclass(frozen=True)
class Size:
    records: Callable[[], Iterator[Record]]
    topics: int
    sweeps: int  # 0 is Polya's default.


SIZES = {
    "tiny": Size(_sample, 8, 0),
    "usual": Size(_addresses, 50, 50),
    "tenth": Size(partial(_speeches, 1), 20, 2),
    "large": Size(partial(_speeches, 10), 20, 2),
    "titles": Size(_titles, 100, 20),
}


@dataclass(frozen=True)
class Inputs:
    """`inputs["texts.csv"]` is that file, made if need be.

    What Polya or a peer stores goes in `scratch`, so that it is always this build's.
    """

    size: str
    cache: Path
    scratch: Path
    topics: int
    threads: int

    @property
    def sweeps(self) -> int:
        return SIZES[self.size].sweeps

    def __getitem__(self, name: str) -> Path:
        if name in _STORED:
            if not (self.scratch / name).exists():
                _STORED[name](self)
            return self.scratch / name
        path = self.cache / self.size / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            partial_path = path.with_name(f"partial-{name}")
            _CACHED[name](self, partial_path)
            partial_path.rename(path)
        return path

    def words(self, command: str) -> list[str]:
        """In `command`, <name is a file that it reads, and >name one that it writes."""
        sweeps = f"--iterations {self.sweeps}" if self.sweeps else ""
        settings = {"k": self.topics, "sweeps": sweeps, "threads": f"--threads {self.threads}"}
        files = {"<": self.__getitem__, ">": self.scratch.joinpath}
        return [
            str(files[word[0]](word[1:])) if word[0] in files else word
            for word in command.format_map(settings).split()
        ]

    def records(self) -> Iterator[Record]:
        return read_records(self["texts.jsonl"])

    def lines(self) -> Iterator[str]:
        return (" ".join(record["text"].split()) for record in self.records())

    def bags(self, first_word: int) -> Iterator[list[tuple[int, int]]]:
        words = self["vocab"].read_text(encoding="utf-8").split()
        numbers = {word: number for number, word in enumerate(words, first_word)}
        with self["tokens"].open(encoding="utf-8") as lines:
            for line in lines:
                yield sorted(Counter(map(numbers.__getitem__, line.split())).items())


Writer = Callable[[Inputs, Path], object]


def _lines(make: Callable[[Inputs], Iterable[str]]) -> Writer:
    def write(inputs: Inputs, path: Path) -> None:
        with path.open("w", encoding="utf-8") as out:
            out.writelines(line + "\n" for line in make(inputs))

    return write


def _json_lines(make: Callable[[Inputs], Iterable[Record]]) -> Writer:
    return _lines(lambda inputs: (json.dumps(row, ensure_ascii=False) for row in make(inputs)))


def _json_array(inputs: Inputs) -> Iterator[str]:
    for number, record in enumerate(inputs.records()):
        yield ("," if number else "[") + json.dumps(record)
    yield "]"


def _table(dialect: str, inputs: Inputs, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, list(next(inputs.records())), dialect=dialect)
        writer.writeheader()
        writer.writerows(inputs.records())


def _folder(inputs: Inputs, path: Path) -> None:
    path.mkdir(exist_ok=True)
    for number, record in enumerate(inputs.records()):
        (path / f"{number}.txt").write_text(record["text"], encoding="utf-8")


def _packed(opener: Callable[..., Any], **options: int) -> Writer:
    def write(inputs: Inputs, path: Path) -> None:
        with inputs["texts.txt"].open("rb") as text, opener(path, "wb", **options) as out:
            shutil.copyfileobj(text, out)

    return write


def _zstd(inputs: Inputs, path: Path) -> None:
    if shutil.which("zstd") is None:
        raise Missing("zstd")
    subprocess.run(["zstd", "-qf", inputs["texts.txt"], "-o", path], check=True)


def _vocabulary(inputs: Inputs) -> Iterable[str]:
    with inputs["tokens"].open(encoding="utf-8") as lines:
        return sorted({word for line in lines for word in line.split()})


def _entries(banner: list[str], separator: str, inputs: Inputs) -> Iterator[str]:
    """UCI and Matrix Market differ only in their headers."""
    lengths = [len(bag) for bag in inputs.bags(1)]
    words = len(inputs["vocab"].read_bytes().split())
    yield from [*banner, separator.join(map(str, [len(lengths), words, sum(lengths)]))]
    for document, bag in enumerate(inputs.bags(1), 1):
        yield from (f"{document} {word} {count}" for word, count in bag)


def _pairs(first_word: int, inputs: Inputs) -> Iterator[str]:
    """LDA-C, or SVMlight with the number of words for a label."""
    for bag in inputs.bags(first_word):
        yield " ".join([str(len(bag)), *(f"{word}:{count}" for word, count in bag)])


def _tokens_of(texts: str) -> Writer:
    return lambda inputs, path: timed([POLYA, "tokenize", inputs[texts], "-o", path])


def _random_counts(_: Inputs) -> Iterator[str]:
    draw = random.Random(1)
    return (" ".join(str(draw.randrange(4) ** 2) for _ in range(50)) for _ in range(10_000))


_CACHED: dict[str, Writer] = {
    "texts.jsonl": _json_lines(lambda inputs: SIZES[inputs.size].records()),
    "some.jsonl": _json_lines(lambda inputs: islice(inputs.records(), 0, None, 20)),
    "chinese.jsonl": _json_lines(lambda _: _corpus("thucnews_zh.jsonl.gz")),
    "japanese.jsonl": _json_lines(lambda _: _corpus("livedoor_ja.jsonl.gz")),
    "texts.json": _lines(_json_array),
    "texts.csv": partial(_table, "excel"),
    "texts.tsv": partial(_table, "excel-tab"),
    "folder": _folder,
    "texts.txt": _lines(Inputs.lines),
    "texts.txt.gz": _packed(gzip.open, compresslevel=1),
    "texts.txt.bz2": _packed(bz2.open),
    "texts.txt.xz": _packed(lzma.open, preset=0),
    "texts.txt.zst": _zstd,
    "labelled": _lines(lambda inputs: ("name label " + line for line in inputs.lines())),
    "tokens": _tokens_of("texts.jsonl"),
    "some.tokens": _tokens_of("some.jsonl"),
    "vocab": _lines(_vocabulary),
    "counts.uci": _lines(partial(_entries, [], "\n")),
    "counts.mm": _lines(partial(_entries, ["%%MatrixMarket matrix coordinate real general"], " ")),
    "counts.ldac": _lines(partial(_pairs, 0)),
    "counts.svmlight": _lines(partial(_pairs, 1)),
    "polya-counts": _lines(_random_counts),
}

IMPORT = "import <texts.jsonl -o >corpus {threads}"
TRAIN = "train <texts.jsonl -k {k} {sweeps} -o >run --force {threads}"
EXPORT_STATE = "export <run mallet-state -o >state.gz"


def _polya(command: str) -> Callable[[Inputs], object]:
    return lambda inputs: timed([POLYA, *inputs.words(command)])


def _mallet_tokens(tokens: str, output: str, more: str, inputs: Inputs) -> None:
    mallet = from_environment("POLYA_MALLET")
    mallet_import(mallet, inputs[tokens], inputs.scratch / output, *inputs.words(more))


def _mallet_model(inputs: Inputs) -> None:
    command = "train-topics --input <tokens.mallet --num-topics {k} --num-iterations 20"
    command += " --alpha 5 --inferencer-filename >inferencer --evaluator-filename >evaluator"
    timed([from_environment("POLYA_MALLET"), *inputs.words(command)])


_STORED: dict[str, Callable[[Inputs], object]] = {
    "corpus": _polya(IMPORT),
    "run": _polya(TRAIN),
    "state.gz": _polya(EXPORT_STATE),
    "page.html": _polya("report <run -o >page.html"),
    "tokens.mallet": partial(_mallet_tokens, "tokens", "tokens.mallet", ""),
    "some.mallet": partial(
        _mallet_tokens,
        "some.tokens",
        "some.mallet",
        "--use-pipe-from-without-rewrite <tokens.mallet",
    ),
    "inferencer": _mallet_model,
    "evaluator": _mallet_model,
}
