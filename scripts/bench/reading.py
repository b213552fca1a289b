"""Times `polya import` on each format, beside the peers that read it.

    POLYA_CORPORA=corpora python scripts/bench/reading.py --mallet mallet/bin/mallet

The text formats hold the UN General Debate speeches, and the count formats NIPS. Each time is a
whole command's, but for the Python peers, which leave out starting Python and saving.
"""

import argparse
import bz2
import csv
import gzip
import itertools
import json
import lzma
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from common import MALLET_ENV, POLYA, hardware, table, table_row, timed

PEERS = ["mallet", "scikit-learn", "gensim"]

VECTORIZE = """
import sys, time
from sklearn.feature_extraction.text import CountVectorizer
start = time.perf_counter()
CountVectorizer(stop_words="english").fit_transform(open(sys.argv[1], encoding="utf-8"))
print(time.perf_counter() - start)
"""

READ_COUNTS = """
import sys, time, gensim.corpora
start = time.perf_counter()
reader = getattr(gensim.corpora, sys.argv[1])
documents = list(reader(*sys.argv[2:]))
print(time.perf_counter() - start)
"""


@dataclass(frozen=True)
class Sources:
    corpora: Path
    documents: int | None

    def texts(self, name: str = "ungdc.jsonl.xz") -> Iterator[str]:
        opener = lzma.open if name.endswith(".xz") else gzip.open
        with opener(self.corpora / name, "rt", encoding="utf-8") as lines:
            for line in itertools.islice(lines, self.documents):
                yield json.loads(line)["text"]

    def lines(self, name: str = "ungdc.jsonl.xz") -> Iterator[str]:
        return (" ".join(text.split()) + "\n" for text in self.texts(name))

    @property
    def vocab(self) -> Path:
        return self.corpora / "uci/vocab.nips.txt"

    def uci(self) -> bytes:
        return gzip.decompress((self.corpora / "uci/docword.nips.txt.gz").read_bytes())

    def count_lines(self, first_word: int) -> Iterator[str]:
        """LDA-C, or SVMlight with the number of words for a label."""
        entries = (line.split() for line in self.uci().decode().splitlines()[3:])
        for _, row in itertools.groupby(entries, key=lambda entry: entry[0]):
            pairs = [f"{int(word) - 1 + first_word}:{count}" for _, word, count in row]
            yield f"{len(pairs)} {' '.join(pairs)}\n"


Writer = Callable[[Sources, Path], object]


def from_lines(lines: Callable[[Sources], Iterator[str]]) -> Writer:
    return lambda sources, path: path.write_text("".join(lines(sources)), encoding="utf-8")


def packed(pack: Callable[[bytes], bytes]) -> Writer:
    return lambda sources, path: path.write_bytes(pack("".join(sources.lines()).encode()))


def zstd(data: bytes) -> bytes:
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def write_csv(sources: Sources, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([("id", "text"), *enumerate(sources.texts())])


def write_json(sources: Sources, path: Path) -> None:
    path.write_text(json.dumps([{"text": text} for text in sources.texts()]))


def write_folder(sources: Sources, path: Path) -> None:
    path.mkdir()
    for number, text in enumerate(sources.texts()):
        (path / f"{number}.txt").write_text(text, encoding="utf-8")


def write_matrix_market(sources: Sources, path: Path) -> None:
    banner = b"%%MatrixMarket matrix coordinate real general\n"
    path.write_bytes(banner + sources.uci().replace(b"\n", b" ", 2))


@dataclass(frozen=True)
class Case:
    file: str
    write: Writer
    options: list[str] = field(default_factory=list)
    text_peers: bool = False  # Whether MALLET and scikit-learn find the same kind of words in it.
    gensim_reader: str = ""


CASES = {
    "text": Case("un.txt", from_lines(Sources.lines), text_peers=True),
    "jsonl": Case(
        "un.jsonl", from_lines(lambda s: (json.dumps({"text": t}) + "\n" for t in s.texts()))
    ),
    "json": Case("un.json", write_json),
    "csv": Case("un.csv", write_csv),
    "folder": Case("un", write_folder),
    "mallet": Case(
        "un.mallet",
        from_lines(lambda s: ("name label " + x for x in s.lines())),
        ["--format", "mallet"],
    ),
    "tokens": Case("un.txt", from_lines(Sources.lines), ["--format", "tokens"]),
    "stems": Case("un.txt", from_lines(Sources.lines), ["--stem"]),
    "phrases": Case("un.txt", from_lines(Sources.lines), ["--phrases"]),
    "passages": Case("un.txt", from_lines(Sources.lines), ["--chunk", "200"]),
    "gzip": Case("un.txt.gz", packed(lambda data: gzip.compress(data, 1))),
    "bzip2": Case("un.txt.bz2", packed(bz2.compress)),
    "xz": Case("un.txt.xz", packed(lambda data: lzma.compress(data, preset=0))),
    "zstd": Case("un.txt.zst", packed(zstd)),
    "chinese": Case("zh.txt", from_lines(lambda s: s.lines("thucnews_zh.jsonl.gz"))),
    "japanese": Case("ja.txt", from_lines(lambda s: s.lines("livedoor_ja.jsonl.gz"))),
    "uci": Case("nips.uci", lambda s, path: path.write_bytes(s.uci()), gensim_reader="UciCorpus"),
    "ldac": Case("nips.ldac", from_lines(lambda s: s.count_lines(0)), gensim_reader="BleiCorpus"),
    "mm": Case("nips.mm", write_matrix_market, gensim_reader="MmCorpus"),
    "svmlight": Case(
        "nips.svmlight", from_lines(lambda s: s.count_lines(1)), gensim_reader="SvmLightCorpus"
    ),
}

Timer = Callable[[], float]


def python_timer(module: str, *arguments: object) -> Timer | None:
    if find_spec(module) is None:
        return None
    return lambda: float(timed([sys.executable, "-c", *arguments]).stdout)


def mallet_timer(mallet: Path | None, path: Path, output: Path) -> Timer | None:
    if mallet is None:
        return None
    command = [mallet, "import-file", "--input", path, "--output", output, "--keep-sequence"]
    return lambda: timed([*command, "--remove-stopwords"], MALLET_ENV).seconds


def peer_timers(
    case: Case, path: Path, vocab: Path, mallet: Path | None
) -> dict[str, Timer | None]:
    """None stands for a peer that is not installed."""
    if case.text_peers:
        return {
            "mallet": mallet_timer(mallet, path, path.with_name("peer.out")),
            "scikit-learn": python_timer("sklearn", VECTORIZE, path),
        }
    if case.gensim_reader:
        words = [vocab] if case.gensim_reader in ("UciCorpus", "BleiCorpus") else []
        return {"gensim": python_timer("gensim", READ_COUNTS, case.gensim_reader, path, *words)}
    return {}


def measure(case: Case, sources: Sources, work: Path, options: argparse.Namespace) -> list[object]:
    path = work / case.file
    if not path.exists():
        case.write(sources, path)
    command = [POLYA, "import", path, *case.options, "-o", work / "polya.out"]
    command += ["--vocab", sources.vocab] if case.gensim_reader else []
    one, many = (
        [timed([*command, "--threads", threads]) for _ in range(options.repeats)]
        for threads in (1, options.threads)
    )
    seconds, parallel = (statistics.median(run.seconds for run in runs) for runs in (one, many))
    peers = []
    for name, timer in peer_timers(case, path, sources.vocab, options.mallet).items():
        if name not in options.peers:
            continue
        if timer is None:
            peers.append(f"{name} missing")
        else:
            theirs = statistics.median(timer() for _ in range(options.repeats))
            peers.append(f"{name} {theirs:.2f} s ({theirs / seconds:.1f}x)")
    size = sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
    figures = [f"{size / 1e6:.1f}", f"{seconds:.2f}", f"{parallel:.2f}", f"{one[0].peak_mb:.0f}"]
    return [*figures, ", ".join(peers)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--documents", type=int, help="read only so many texts, for a quick try")
    parser.add_argument("--mallet", type=Path, default=os.environ.get("POLYA_MALLET"))
    parser.add_argument("--work", type=Path, help="a folder that keeps the inputs between runs")
    options = parser.parse_args()
    if "POLYA_CORPORA" not in os.environ:
        sys.exit("skipped: POLYA_CORPORA is not set")
    sources = Sources(Path(os.environ["POLYA_CORPORA"]), options.documents)
    print(f"{hardware()}; medians of {options.repeats}\n")
    print(
        table(["input", "MB", "1 thread, s", f"{options.threads} threads, s", "peak MB", "peers"])
    )
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.work or Path(scratch)) / f"reading-{options.documents or 'all'}"
        work.mkdir(parents=True, exist_ok=True)
        for name in options.cases:
            if name == "zstd" and shutil.which("zstd") is None:
                print(table_row([name, "", "", "", "", "the zstd program is missing"]))
            else:
                print(table_row([name, *measure(CASES[name], sources, work, options)]), flush=True)


if __name__ == "__main__":
    main()
