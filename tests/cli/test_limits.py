"""docs/limits.md: past each limit the refusal is clear, and takes little memory and time."""

import gzip
import lzma
import resource

import pytest

MB = 1 << 20
BANNER = "%%MatrixMarket matrix coordinate integer general\n"
STATE = "#doc source pos typeindex type topic\n#alpha : {}\n#beta : 0.01\n{} NA 0 0 pear 0\n"

# The sanitizers reserve terabytes of addresses.
pytestmark = pytest.mark.plain_build


def capped(megabytes=200, seconds=5):
    """Options that end the program if it passes this much memory or processor time."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes * MB, megabytes * MB))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    return {"preexec_fn": cap}


def packed(path, start, filling, megabytes, end=""):
    """A small gzip file that unpacks to a large one."""
    block = gzip.compress(filling.encode() * (MB // len(filling)))
    path.write_bytes(
        gzip.compress(start.encode()) + block * megabytes + gzip.compress(end.encode())
    )
    return path


@pytest.fixture
def load(tmp_path):
    """The command that imports a file."""
    (tmp_path / "words").write_text("pear\nplum\nfig\n")

    def command(file, *options):
        is_counts = file.name.split(".")[1] in ("uci", "mm", "ldac")
        vocab = ["--vocab", tmp_path / "words"] if is_counts else []
        return ["import", file, *vocab, "--threads", 1, "-o", tmp_path / "corpus", *options]

    return command


@pytest.mark.parametrize(
    ("name", "start", "filling", "options", "message"),
    [
        ("a.txt", "", "pear ", [], "a line can be at most 256 MB"),
        ("a.txt", "", "pear\n", ["--per", "file"], "a document can be at most 256 MB"),
        ("a.csv", 'n,text\n1,"', "pear " * 200 + "\n", [], "line 2: a row can be at most 256 MB"),
        ("a.json", '[{"text": "', "pear ", [], "document can be at most 256 MB"),
    ],
    ids=["line", "file", "row", "value"],
)
def test_a_text_of_gigabytes(polya, load, tmp_path, name, start, filling, options, message):
    file = packed(tmp_path / f"{name}.gz", start, filling, 4000)
    assert message in polya.fails(*load(file, *options), **capped(1500, 20))


REFUSED = {
    "nested.jsonl": ('{"text": ' + "[" * 10**6, "over 100 deep"),
    "nested.json": ("[" * 10**6, "over 100 deep"),
    "members.jsonl": ("{" + '"a":1,' * 2 * 10**6, "more than 20000 members"),
    "columns.csv": (",".join(f"c{n}" for n in range(20_001)), "at most 20000 columns"),
    "cells.csv": ("n,text\n" + "1,pear\n" * 50 + "," * 10**7, "line 52: this row has more than"),
    "fields.jsonl": (
        "".join(f'{{"text": "pear", "f{n}": 1}}\n' for n in range(20_001)),
        "more than 20000 different fields",
    ),
    "count.ldac": ("1 0:10000001", "from 0 to 10000000"),
    "nan.ldac": ("1 0:nan", "whole number"),
    "negative.ldac": ("1 0:-1", "whole number"),
    "document.ldac": ("11" + " 0:10000000" * 11, "more than 100000000 tokens"),
    "declared.ldac": (f"{10**18} 0:1", "declares"),
    "word.ldac": (f"1 {2**32}:1", "there is no word"),
    "rows.uci": (f"{10**7 + 2}\n3\n1\n1 1 1", "too many"),
    "columns.uci": (f"1\n{10**18}\n1\n1 1 1", "columns"),
    "entries.uci": (f"1\n3\n{10**18}\n1 1 1", "entries short"),
    "both.uci": (f"{4 * 10**9}\n3\n{4 * 10**9}\n{4 * 10**9} 1 1", "too many empty documents"),
    "rows.mm": (f"{BANNER}{2**32} 3 {2**32}\n1 1 1", "too many"),
    "both.mm": (f"{BANNER}{4 * 10**9} 3 {4 * 10**9}\n{4 * 10**9} 1 1", "entries short"),
    "dense.mm": (f"%%MatrixMarket matrix array real general\n{4 * 10**9} 3\n1", "entries short"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_past_a_limit(polya, load, tmp_path, name):
    content, message = REFUSED[name]
    (tmp_path / name).write_text(content)
    assert message in polya.fails(*load(tmp_path / name), **capped())


def test_a_file_at_the_limits_is_read(polya, load, tmp_path):
    names = ",".join(f"c{n}" for n in range(19_999))
    for name, content in {
        "a.csv": f"text,{names}\npear,{names}",
        "a.jsonl": '{"text": "pear", "deep": ' + "[" * 100 + "]" * 100 + "}",
        "a.ldac": "1 0:10000000",
    }.items():
        (tmp_path / name).write_text(content)
        polya(*load(tmp_path / name), **capped(400))


def test_a_word_of_more_than_64_characters_is_dropped(polya):
    text = f"{'a' * 64} {'b' * 65} " + "c’" * 2 * 10**6
    assert polya("tokenize", "-", "--threads", 1, input=text, **capped()).stdout == "a" * 64 + "\n"


def test_an_array_is_streamed(polya, load, tmp_path):
    item = '{"text": "pear' + " " * 4000 + '"},'
    file = packed(tmp_path / "a.json.gz", "[", item, 160, '"plum"]')
    assert "41,761 documents" in polya(*load(file), **capped(150)).stderr


def test_an_xz_dictionary_of_100_mb(polya, load, tmp_path):
    wide = [{"id": lzma.FILTER_LZMA2, "dict_size": 128 * MB, "mf": lzma.MF_HC3}]
    (tmp_path / "a.xz").write_bytes(lzma.compress(b"pear", filters=wide))
    assert "xz -dc" in polya.fails(*load(tmp_path / "a.xz"), **capped())


@pytest.mark.parametrize("option", ["--alpha", "--alpha-sum", "--beta"])
@pytest.mark.parametrize("value", ["nan", "inf", "-1", "0", "1e-9", "1e8"])
def test_a_prior_out_of_range(polya, sample, tmp_path, option, value):
    message = polya.fails("train", sample, option, value, "-o", tmp_path / "run", **capped())
    assert "must be from 1e-08 to 1000000" in message


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train SAMPLE -o new -k 50001", "from 1 to 50000"),
        ("train SAMPLE -o new --iterations 100000001", "to 100000000"),
        ("train SAMPLE -o new --chains 101", "from 1 to 100"),
        ("train SAMPLE -o new --threads 1025", "from 1 to 1024"),
        ("select SAMPLE -k 2,50001", "from 1 to 50000"),
        ("evaluate RUN SAMPLE --threads 1 --words 2000", "words"),
        ("evaluate RUN SAMPLE --threads 1 --method left-to-right --particles 1000001", "1000000"),
        ("generate --length 100000001", "100000000"),
        ("generate -k 1000 --vocabulary 200001", "from 1 to 200000"),
        ("dirichlet --alpha 1 -k 50001", "50000"),
    ],
)
def test_an_option_past_a_limit(polya, sample, sample_run, tmp_path, command, message):
    words = [{"SAMPLE": sample, "RUN": sample_run}.get(word, word) for word in command.split()]
    assert message in polya.fails(*words, cwd=tmp_path, **capped())


@pytest.mark.parametrize(
    ("alpha", "document", "message"),
    [("1 " * 50_001, 0, "at most 50000"), ("NaN", 0, "positive"), ("1", 10**7 + 2, "too many")],
    ids=["topics", "prior", "documents"],
)
def test_a_mallet_state_past_a_limit(polya, tmp_path, alpha, document, message):
    (tmp_path / "state").write_text(STATE.format(alpha, document))
    assert message in polya.fails("import-mallet", "state", "-o", "run", cwd=tmp_path, **capped())


def test_too_many_groups_for_their_topics(polya, tmp_path):
    (tmp_path / "a.csv").write_text("text,n\n" + "".join(f"pear,n{n}\n" for n in range(2001)))
    polya("train", "a.csv", "-k", 50_000, "--iterations", 1, "-o", "run", cwd=tmp_path)
    export = ["export", "run", "shares", "--by", "n", "--threads", 1]
    assert "2001" in polya.fails(*export, cwd=tmp_path, **capped())


def test_a_vocabulary_too_large_for_memory(polya, load, tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(map(str, range(2 * 10**6))))
    command = load(tmp_path / "a.txt", "--format", "tokens")
    assert "out of memory" in polya.fails(*command, **capped(120))
    assert not (tmp_path / "corpus").exists()


@pytest.mark.parametrize(
    ("text", "topics"),
    [("pears and plums and figs", 2), ("pear", 1), ("pear\npear pear", 3), ("pear\n\nfig", 1000)],
    ids=["one document", "one token", "one word", "more topics than tokens"],
)
def test_the_least_corpora_serve_every_command(polya, tmp_path, text, topics):
    (tmp_path / "a.txt").write_text(text)
    options = {"cwd": tmp_path, **capped(400)}
    polya("train", "a.txt", "-k", topics, "-o", "run", "--threads", 1, **options)
    assert sum(t["share"] for t in polya.json("topics", "run", **options)) == pytest.approx(1)
    row = polya("infer", "run", "a.txt", "--threads", 1, **options).stdout.splitlines()[1]
    assert sum(map(float, row.split(",")[2:])) == pytest.approx(1)
    for command in ("evaluate run", "report run -o a.html", "docs run --topic 0"):
        assert "nan" not in polya(*command.split(), "--threads", 1, **options).stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no documents"),
        ("id,text\n", "no documents"),
        ("id,text\n1,\n2, \n", "no words"),
        ("id,text\n1,the and 42\n", "after dropping 2 stop words"),
    ],
)
def test_a_corpus_without_words(polya, tmp_path, text, message):
    command = ["train", "-", "--format", "csv", "--threads", 1, "-o", tmp_path / "run"]
    assert message in polya.fails(*command, input=text, **capped())
    assert not (tmp_path / "run").exists()
