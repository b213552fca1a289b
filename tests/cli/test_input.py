"""Compression, count formats, and the import and tokenize commands."""

import bz2
import gzip
import lzma
import random

import pytest

WORDS = ["pear", "plum", "bolt"]
COUNTS = [[2, 1, 0], [0, 0, 0], [1, 1, 2]]
TOKENS = "pear pear plum\n\npear plum bolt bolt\n"


def zstd_frame(data):
    """A Zstandard frame of raw blocks (RFC 8878), which needs no library to write."""
    blocks = [data[at : at + 50_000] for at in range(0, len(data), 50_000)]
    frame = b"\x28\xb5\x2f\xfd\x00\x58"
    for number, block in enumerate(blocks, 1):
        frame += (len(block) << 3 | (number == len(blocks))).to_bytes(3, "little") + block
    return frame


PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd_frame}


@pytest.fixture(scope="module")
def lines():
    """Enough to fill several buffers, packed or not."""
    rng = random.Random(1)
    return "".join(f"{rng.getrandbits(64):x} {rng.getrandbits(64):x}\n" for _ in range(6000))


@pytest.fixture
def vocab(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("\n".join(WORDS) + "\n")
    return path


@pytest.mark.parametrize("ending", PACKERS)
def test_joined_streams_are_read_to_the_end(polya, tmp_path, lines, ending):
    path = tmp_path / f"a.txt.{ending}"
    path.write_bytes(PACKERS[ending](lines.encode()) + PACKERS[ending](b"last line\n"))
    assert polya("tokenize", path, "--format", "tokens").stdout == lines + "last line\n"
    with path.open("rb") as packed:
        assert polya("tokenize", "-", "--format", "tokens", stdin=packed).stdout.startswith(lines)


@pytest.mark.parametrize("ending", PACKERS)
def test_a_cut_off_stream_is_refused(polya, tmp_path, lines, ending):
    first = PACKERS[ending](lines.encode())
    whole = first + PACKERS[ending](b"last line\n")
    path = tmp_path / f"a.txt.{ending}"
    for size in [0, 3, 11, len(first) // 2, len(first) - 1, len(first) + 1, len(whole) - 1]:
        path.write_bytes(whole[:size])
        assert "cut off" in polya.fails("import", path, "-o", tmp_path / "out"), size
        assert not (tmp_path / "out").exists()


BANNER = "%%MatrixMarket matrix coordinate"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("docword.a.txt", "3\n3\n5\n1 1 2\n1 2 1\n3 1 1\n3 2 1\n3 3 2\n"),
        ("a.ldac", "2 1:1.0 0:2\r\n0 \r\n3 0:1 1:1 2:2e+00"),
        ("A.MTX", f"{BANNER} real general\n%\n3 3 6\n1 1 1\n3 1 1\n1 2 1\n3 2 1\n3 3 2.0\n1 1 1\n"),
        ("a.svmlight", "# made up\n1 qid:4 1:2 2:1 # one\n0 \n\n-1 1:1 2:1 3:2\n"),
    ],
)
def test_count_formats(polya, tmp_path, vocab, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert polya("tokenize", tmp_path / name, "--vocab", vocab).stdout == TOKENS
    assert "--vocab" in polya.fails("tokenize", tmp_path / name)


@pytest.mark.parametrize(
    ("name", "writer"),
    [
        ("uci", "UciCorpus"),
        ("ldac", "BleiCorpus"),
        ("mm", "MmCorpus"),
        ("svmlight", "SvmLightCorpus"),
    ],
)
def test_counts_as_gensim_writes_them(polya, tmp_path, vocab, name, writer):
    documents = [[(word, float(n)) for word, n in enumerate(row) if n] for row in COUNTS]
    path = tmp_path / "counts"
    getattr(pytest.importorskip("gensim.corpora"), writer).serialize(
        str(path), documents, id2word=dict(enumerate(WORDS))
    )
    given = [] if name in ("uci", "ldac") else ["--vocab", vocab]
    assert polya("tokenize", path, "--format", name, *given).stdout == TOKENS


@pytest.mark.parametrize("counts", [COUNTS, [[1, 2, 0], [2, 0, 1], [0, 1, 3]]])
@pytest.mark.parametrize("layout", ["array", "csr_matrix", "csc_matrix"])
def test_matrices_as_scipy_writes_them(polya, tmp_path, vocab, counts, layout):
    matrix = pytest.importorskip("numpy").array(counts)
    if layout != "array":
        matrix = getattr(pytest.importorskip("scipy.sparse"), layout)(matrix)
    pytest.importorskip("scipy.io").mmwrite(tmp_path / "a.mtx", matrix)
    found = polya("tokenize", tmp_path / "a.mtx", "--vocab", vocab).stdout.splitlines()
    assert [[line.split().count(word) for word in WORDS] for line in found] == counts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("docword.a", "2\n3\n3\n1 1 2\n2 2 1\n", "line 5: the file ends 1 entries short"),
        ("docword.a", "2\n3\n2\n2 1 2\n1 2 1\n", "line 5: the documents are out of order"),
        ("docword.a", "1\n3\n1\n1 4 1\n", "line 4: there is no word 4"),
        ("docword.a", "4000000000\n3\n1\n1 1 1\n", "too many"),
        ("a.ldac", "1 0:1\n2 0:1\n", "line 2: the line declares 2 words"),
        ("a.ldac", "1 0:99999999999\n", "line 1: a count must be"),
        ("a.mm", f"{BANNER} real general\n1 3 1\n1 1 0.25\n", "tf-idf"),
        ("a.mm", f"{BANNER} real general\n3 9 1\n1 1 1\n", "rows are documents"),
        ("a.svmlight", "1 0:1\n", "zero_based=False"),
    ],
)
def test_bad_counts_are_refused(polya, tmp_path, vocab, name, content, message):
    (tmp_path / name).write_text(content)
    assert message in polya.fails("tokenize", tmp_path / name, "--vocab", vocab)


def test_an_imported_corpus_trains_as_its_source_does(polya, sample, tmp_path):
    log = polya("import", sample, "--stem", "-o", tmp_path / "corpus").stderr
    assert "240 documents" in log
    assert "stop words of English" in log
    short = ["-k", 4, "--iterations", 5]
    polya("train", tmp_path / "corpus", *short, "-o", tmp_path / "a")
    polya("train", sample, "--stem", *short, "-o", tmp_path / "b")
    assert (tmp_path / "a/model.polya").read_bytes() == (tmp_path / "b/model.polya").read_bytes()


@pytest.mark.parametrize("command", ["import", "tokenize"])
def test_no_output_replaces_an_input(polya, tmp_path, vocab, command):
    text = tmp_path / "a.txt"
    text.write_text("ripe fig\n")
    polya.fails(command, text, "-o", text)
    polya.fails(command, text, "--stop-words", vocab, "-o", vocab)
    assert (text.read_text(), vocab.read_text().split()) == ("ripe fig\n", WORDS)


def test_word_lists_are_files_or_words(polya, vocab):
    def words(*options):
        return polya("tokenize", "-", *options, input="The pear and C++ fig").stdout.split()

    assert words("--add-stop-words", vocab) == ["fig"]
    assert words("--stop-words", "pear,fig") == ["the", "and"]
    assert words("--no-stop-words", "--keep-words", "c++") == ["the", "pear", "and", "c++", "fig"]
    for missing in ("missing.txt", "Missing.CSV", "lists/english"):
        assert missing in polya.fails("tokenize", vocab, "--stop-words", missing)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("sotu.csv.gz", [], ["233 documents", "English"]),
        ("thucnews_zh.jsonl.gz", [], ["1,000 documents", "Chinese"]),
        ("livedoor_ja.jsonl.gz", [], ["2,290 documents", "Japanese"]),
        ("stackoverflow_titles.jsonl.gz", [], ["20,000 documents", "15 exact duplicates"]),
        ("uci/docword.kos.txt.gz", [], ["3,430 documents, 467,714 tokens", "6,906 words"]),
        ("uci/docword.nips.txt.gz", [], ["1,500 documents, 1,932,366 tokens", "12,419 words"]),
        (
            "ap/ap.dat",
            ["--format", "ldac", "--vocab", "ap/vocab.txt"],
            ["2,246 documents, 435,838 tokens", "10,473 words"],
        ),
    ],
)
def test_real_corpora_have_their_published_sizes(polya, corpora, tmp_path, name, options, expected):
    log = polya("import", name, *options, "-o", tmp_path / "corpus", cwd=corpora).stderr
    assert all(fact in log for fact in expected), log
