"""infer, evaluate, select and generate."""

import csv
import io
import json
import math
import os
import shutil
import subprocess

import numpy as np
import pytest

TOKENS = ("--format", "tokens")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def phi_of(polya, run):
    rows = rows_of(polya("export", run, "topic-words").stdout)
    return {row.pop("word"): np.array(list(row.values()), dtype=float) for row in rows}


@pytest.fixture(scope="module")
def planted(polya, tmp_path_factory):
    """Six known topics (truth.polya), text drawn from them (train, test), and a run on train."""
    folder = tmp_path_factory.mktemp("planted")
    truth = folder / "truth.polya"
    priors = ("-k", 6, "--vocabulary", 500, "--alpha", 0.2, "--beta", 0.1)
    polya("generate", *priors, "--length", 60, "-o", folder / "train", "--save-model", truth)
    polya("generate", truth, "--documents", 100, "--seed", 2, "-o", folder / "test")
    polya("train", folder / "train", *TOKENS, "-k", 6, "-o", folder / "run")
    return folder


def test_infer_gives_the_rows_of_doc_topics(polya, sample, sample_run):
    exported = polya("export", sample_run, "doc-topics").stdout
    assert polya("infer", sample_run / "model.polya", sample, "--threads", 3).stdout == exported


def test_shares_do_not_depend_on_the_other_documents(polya, sample, sample_run):
    lines = sample.read_text(encoding="utf-8").splitlines(keepends=True)
    command = ("infer", sample_run, "-", "--format", "jsonl")
    forwards = rows_of(polya(*command, input="".join(lines)).stdout)
    assert rows_of(polya(*command, input="".join(lines[:-6:-1])).stdout) == forwards[:-6:-1]


def test_a_document_of_unknown_words_has_the_priors_mean(polya, sample_run):
    result = polya("infer", sample_run, "-", input="zzyzx qwertyuiop\n")
    (row,) = rows_of(result.stdout)
    alpha = polya.json("info", sample_run)["alpha"]
    assert row["tokens"] == "0"
    assert float(row["topic_3"]) == pytest.approx(alpha[3] / sum(alpha))
    assert "prior's mean" in result.stderr


def test_infer_gives_each_tokens_topic(polya, planted, tmp_path):
    command = ("infer", planted / "truth.polya", planted / "test", *TOKENS)
    shares = rows_of(polya(*command, "--token-topics", tmp_path / "t.csv").stdout)
    tokens = rows_of((tmp_path / "t.csv").read_text())
    assert [row["word"] for row in tokens] == (planted / "test").read_text().split()
    phi = phi_of(polya, planted / "truth.polya")
    theta = np.array([shares[0][f"topic_{k}"] for k in range(6)], dtype=float)
    for row in tokens[:100]:
        assert int(row["topic"]) == np.argmax(theta * phi[row["word"]])


def test_no_output_replaces_an_input_or_another_output(polya, planted, tmp_path):
    before = (planted / "test").read_bytes()
    command = ("infer", planted / "run", planted / "test", *TOKENS)
    assert "input" in polya.fails(*command, "--token-topics", planted / "test")
    assert "input" in polya.fails(*command, "-o", planted / "run" / "model.polya")
    assert "own" in polya.fails(*command, "-o", tmp_path / "a", "--token-topics", tmp_path / "a")
    assert "exists" in polya.fails("generate", "--save-model", planted / "test")
    assert (planted / "test").read_bytes() == before
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("method", "scored"), [("completion", 2), ("left-to-right", 4)])
def test_evaluate_accounts_for_every_token(polya, planted, method, scored):
    a, b, c, d = (planted / "train").read_text().split()[:4]
    text = f"{a} {b} nonsense {c}\nmore nonsense\n{d}\n"
    command = ("evaluate", planted / "run", "-", *TOKENS, "--method", method)
    result = polya.json(*command, input=text)
    assert (result["documents"], result["unknown_tokens"]) == (3, 3)
    assert (result["scored_tokens"], result["observed_tokens"]) == (scored, 4 - scored)
    assert result["perplexity"] == pytest.approx(math.exp(-result["log_likelihood"] / scored))
    assert "lower is better" in polya(*command, input=text).stdout
    assert "nothing to score" in polya.fails(*command, input="nonsense\n")


def test_evaluate_without_input_uses_the_runs_own_documents(polya, planted, tmp_path):
    alone = polya.json("evaluate", planted / "run")
    given = polya.json("evaluate", planted / "run", planted / "train", *TOKENS)
    assert alone["perplexity"] is None
    assert alone["topics"] == given["topics"]
    polya("train", planted / "train", *TOKENS, "-k", 6, "--holdout", 0.1, "-o", tmp_path / "run")
    held_out = polya.json("evaluate", tmp_path / "run")
    assert held_out["documents"] == pytest.approx(100, abs=30)
    assert held_out["perplexity"] == pytest.approx(given["perplexity"], rel=0.1)
    assert "run folder" in polya.fails("evaluate", planted / "truth.polya")


def test_coherence_is_by_documents_without_word_order(polya, planted, tmp_path):
    (tmp_path / "vocab").write_text("\n".join(phi_of(polya, planted / "run")))
    (tmp_path / "counts").write_text("2 0:3 1:20\n")
    counts = (tmp_path / "counts", "--format", "ldac", "--vocab", tmp_path / "vocab")
    assert polya.json("evaluate", planted / "run", *counts)["coherence_by"] == "documents"
    whole = polya.json("evaluate", planted / "run", "--whole-documents")
    assert whole["npmi"] != polya.json("evaluate", planted / "run")["npmi"]


def test_coherence_agrees_with_gensim(polya, planted, tmp_path):
    gensim = pytest.importorskip("gensim")
    # gensim miscounts a word that is twice in one sliding window, so no text here repeats one.
    lines = (planted / "train").read_text().splitlines()
    texts = [list(dict.fromkeys(line.split())) for line in lines]
    texts.append(list(phi_of(polya, planted / "run")))
    (tmp_path / "texts").write_text("".join(" ".join(text) + "\n" for text in texts))
    topics = polya.json("evaluate", planted / "run", tmp_path / "texts", *TOKENS)["topics"]
    for ours, theirs in [("umass", "u_mass"), ("npmi", "c_npmi"), ("c_v", "c_v")]:
        expected = gensim.models.CoherenceModel(
            topics=[topic["words"] for topic in topics],
            texts=texts,
            dictionary=gensim.corpora.Dictionary(texts),
            coherence=theirs,
            topn=10,
            processes=1,
        ).get_coherence_per_topic()
        assert [topic[ours] for topic in topics] == pytest.approx(expected, abs=1e-6)


def test_left_to_right_agrees_with_mallet(polya, planted, mallet, tmp_path):
    def run_mallet(*arguments):
        subprocess.run(
            [mallet, *map(str, arguments)], check=True, capture_output=True, cwd=tmp_path
        )

    plain = ("--keep-sequence", "--line-regex", "^(.*)$", "--name", 0, "--label", 0, "--data", 1)
    run_mallet("import-file", "--input", planted / "train", "--output", "train", *plain)
    run_mallet(
        "import-file",
        "--input",
        planted / "test",
        "--output",
        "test",
        *plain,
        "--use-pipe-from-without-rewrite",
        "train",
    )
    outputs = ("--output-state", "state.gz", "--evaluator-filename", "evaluator")
    run_mallet(
        "train-topics",
        "--input",
        "train",
        "--num-topics",
        6,
        "--num-iterations",
        50,
        "--alpha",
        1,
        "--random-seed",
        1,
        *outputs,
    )
    run_mallet(
        "evaluate-topics",
        "--evaluator",
        "evaluator",
        "--input",
        "test",
        "--use-resampling",
        "--random-seed",
        1,
        "--output-prob",
        "total",
    )
    polya("import-mallet", tmp_path / "state.gz", "-o", tmp_path / "run")
    command = ("evaluate", tmp_path / "run", planted / "test", *TOKENS)
    ours = polya.json(*command, "--method", "left-to-right")["log_likelihood"]
    assert ours == pytest.approx(float((tmp_path / "total").read_text()), rel=0.001)


def test_training_recovers_planted_topics_and_priors(polya, planted):
    truth, found = phi_of(polya, planted / "truth.polya"), phi_of(polya, planted / "run")
    overlap = sum(np.minimum.outer(truth[word], found[word]) for word in found)
    assert sorted(overlap.argmax(axis=1)) == list(range(6))
    assert overlap.max(axis=1).min() > 0.9
    info = polya.json("info", planted / "run")
    assert info["alpha"] == pytest.approx([0.2] * 6, rel=0.2)
    assert 0.07 < info["beta"] < 0.2


def test_select_finds_the_planted_number_of_topics(polya, planted):
    result = polya.json(
        "select",
        planted / "train",
        *TOKENS,
        "-k",
        "12, 3,5,6,8",
        "--iterations",
        150,
        "--threads",
        1,
    )
    assert [row["topics"] for row in result["candidates"]] == [3, 5, 6, 8, 12]
    assert result["recommended"] == {"fewest": 6, "most": 6, "try_more": False}
    assert result["candidates"][2]["stability"] > 0.95


def test_select_prints_a_row_for_each_number(polya, sample):
    lines = polya("select", sample, "-k", "2,8", "--chains", 1, "--iterations", 30).stdout.split(
        "\n"
    )
    assert [line.split()[0] for line in lines[:3]] == ["topics", "2", "8"]
    assert any(line.startswith("Recommended") for line in lines)


@pytest.mark.parametrize("option", [("-k", "5,x"), ("-k", "0,5"), ("-k", ","), ("--holdout", 0)])
def test_select_refuses_bad_options_before_training(polya, sample, option):
    assert "sweep" not in polya.fails("select", sample, *option)


def test_generate_follows_its_seed_and_sizes(polya, sample_run):
    command = ("generate", sample_run, "--documents", 3, "--length", 7)
    text = polya(*command).stdout
    assert [len(line.split()) for line in text.splitlines()] == [7, 7, 7]
    assert set(text.split()) <= set(phi_of(polya, sample_run))
    assert polya(*command).stdout == text != polya(*command, "--seed", 2).stdout
    assert "not both" in polya.fails(*command, "-k", 3)


def test_the_model_file_holds_no_ids_text_or_paths(sample, sample_run):
    model = (sample_run / "model.polya").read_bytes()
    first = json.loads(sample.read_text(encoding="utf-8").splitlines()[0])
    for private in (first["id"], first["text"][:30], sample.name, str(sample_run.parent)):
        assert private.encode() not in model


@pytest.mark.parametrize("piped", [False, True])
def test_infer_keeps_a_field_that_first_appears_late(polya, sample, tmp_path, piped):
    polya("train", sample, "-k", 2, "--iterations", 5, "--chunk", 20, "-o", tmp_path / "run")
    early = [{"id": n, "text": "butter oven " * 15, "notes": "x" * 5000} for n in range(1200)]
    text = "".join(json.dumps(row) + "\n" for row in [*early, {"text": "moon", "desk": "a,b"}])
    (tmp_path / "new.jsonl").write_text(text)
    result = polya("infer", tmp_path / "run", "-" if piped else tmp_path / "new.jsonl", input=text)
    rows = rows_of(result.stdout)
    assert [row["desk"] for row in rows] == [""] * 2400 + ["a,b"]
    assert [(row["id"], row["passage"], row["tokens"], row["notes"]) for row in rows[:-1]] == [
        (str(n), passage, "15", "x" * 5000) for n in range(1200) for passage in "12"
    ]


def test_infer_keeps_the_columns_of_a_later_file(polya, sample_run, tmp_path):
    (tmp_path / "a.csv").write_text("text,notes\n" + f"butter,{'x' * 5000}\n" * 1000)
    (tmp_path / "b.csv").write_text("text,desk\nmoon,space\n")
    rows = rows_of(polya("infer", sample_run, tmp_path / "a.csv", tmp_path / "b.csv").stdout)
    assert [row["desk"] for row in rows] == [""] * 1000 + ["space"]


@pytest.mark.parametrize("command", ["infer RUN - --top 1", "evaluate RUN -", "tokenize -"])
def test_a_longer_stream_takes_no_more_memory(polya, sample, sample_run, command):
    if not shutil.which("time"):
        pytest.skip("GNU time is missing")
    words = [sample_run if word == "RUN" else word for word in command.split()]

    def peak(copies):
        done = subprocess.run(
            ["time", "-f", "%M", polya.program, *words, "--threads", "1"],
            input=sample.read_bytes() * copies,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=0"},
            check=True,
        )
        return int(done.stderr.split()[-1])

    assert peak(600) < 1.2 * peak(150)
