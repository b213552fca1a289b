"""topics, info, docs, name and export."""

import csv
import io
import json
import shutil

import numpy as np
import pytest
from scipy import stats


def rows_of(text, **options):
    return list(csv.DictReader(io.StringIO(text, newline=""), **options))


def shares_of(rows):
    names = [name for name in rows[0] if name.startswith("topic_")]
    return np.array([[float(row[name]) for name in names] for row in rows])


def train_on(polya, folder, records, *options):
    texts = folder / "texts.jsonl"
    texts.write_text("".join(json.dumps(record) + "\n" for record in records))
    polya("train", texts, "-k", 3, "--iterations", 20, "-o", folder / "run", *options)
    return folder / "run"


@pytest.fixture(scope="module")
def records(sample):
    return [json.loads(line) for line in sample.read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def doc_topics(polya, sample_run):
    return rows_of(polya("export", sample_run, "doc-topics").stdout)


def test_info(polya, sample_run, doc_topics):
    info = polya.json("info", sample_run)
    assert (info["topics"], len(info["alpha"]), info["documents"]) == (8, 8, len(doc_topics))
    assert info["tokens"] == sum(int(row["tokens"]) for row in doc_topics)
    alone = polya.json("info", sample_run / "model.polya")
    assert alone == {key: value for key, value in info.items() if key != "command"}
    assert f"{info['log_likelihood_per_token']:.4f}" in polya("info", sample_run).stdout


def test_topic_words_agree_with_topics(polya, sample_run):
    rows = rows_of(polya("export", sample_run, "topic-words").stdout)
    phi = shares_of(rows)
    assert phi.sum(axis=0) == pytest.approx(1, abs=1e-12)
    row_of = {row["word"]: i for i, row in enumerate(rows)}
    long = json.loads(polya("export", sample_run, "topic-words", "--top", 5, "--to", "json").stdout)
    lines = polya("topics", sample_run, "-n", 5).stdout.splitlines()[1:]
    for k, topic in enumerate(polya.json("topics", sample_run, "-n", 5)):
        words = [entry["word"] for entry in topic["words"]]
        assert [phi[row_of[word], k] for word in words] == sorted(phi[:, k])[::-1][:5]
        assert [row["word"] for row in long if row["topic"] == k] == words == lines[k].split()[2:]


def test_rankings_and_intervals(polya, sample_run):
    plain = polya("topics", sample_run).stdout
    assert polya("topics", sample_run, "--lambda", 0).stdout != plain
    assert polya("topics", sample_run, "--rank", "frex").stdout != plain
    info = polya.json("info", sample_run)
    topic = polya.json("topics", sample_run, "--intervals")[0]
    mass = topic["share"] * info["tokens"] + info["vocabulary"] * info["beta"]
    for word in topic["words"]:
        expected = stats.beta(word["probability"] * mass, (1 - word["probability"]) * mass)
        assert (word["lower"], word["upper"]) == pytest.approx(expected.interval(0.95), rel=1e-4)
    assert "conditional on" in polya("topics", sample_run, "--intervals").stderr


def test_doc_topics_in_every_form(polya, sample_run, doc_topics, records, tmp_path):
    assert [(row["id"], row["theme"]) for row in doc_topics] == [
        (record["id"], record["theme"]) for record in records
    ]
    theta = shares_of(doc_topics)
    assert theta.sum(axis=1) == pytest.approx(1)
    for name in ("a.tsv", "a.json"):
        polya("export", sample_run, "doc-topics", "-o", tmp_path / name)
    assert rows_of((tmp_path / "a.tsv").read_text(), delimiter="\t") == doc_topics
    assert (shares_of(json.loads((tmp_path / "a.json").read_text())) == theta).all()
    long = rows_of(polya("export", sample_run, "doc-topics", "--top", 2).stdout)
    assert [float(row["share"]) for row in long] == list(np.sort(theta)[:, :-3:-1].ravel())
    assert [int(row["topic"]) for row in long[::2]] == list(theta.argmax(axis=1))


def test_a_model_alone_has_no_documents(polya, sample_run):
    assert "folder" in polya.fails("export", sample_run / "model.polya", "doc-topics")


def test_shares_are_t_intervals_of_doc_topics(polya, sample_run, doc_topics):
    theta = shares_of(doc_topics)
    for column in ("year", "theme"):
        rows = rows_of(polya("export", sample_run, "shares", "--by", column).stdout)
        values = np.array([row[column] for row in doc_topics])
        assert [row[column] for row in rows[::8]] == sorted(set(values))
        for row in rows:
            own = theta[values == row[column], int(row["topic"])]
            if len(own) == 1:
                assert (float(row["mean"]), row["lower"], row["upper"]) == (own[0], "", "")
                continue
            margin = stats.t.ppf(0.975, len(own) - 1) * stats.sem(own)
            expected = [len(own), *np.clip(own.mean() + np.array([0, -margin, margin]), 0, 1)]
            got = [float(row[name]) for name in ("n", "mean", "lower", "upper")]
            assert got == pytest.approx(expected, abs=1e-9)
            assert "95%" in row["covers"]
    assert "year, theme" in polya.fails("export", sample_run, "shares", "--by", "author")


def test_passages_count_as_their_source(polya, records, tmp_path):
    run = train_on(polya, tmp_path, records, "--chunk", 10, "--holdout", 0.1)
    passages = rows_of(polya("export", run, "doc-topics").stdout)
    sources = rows_of(polya("export", run, "doc-topics", "--by-source").stdout)
    assert len(passages) > len(sources) == len(records)
    assert {row["held_out"] for row in sources} == {"0", "1"}
    own = [row for row in passages if row["id"] == sources[-1]["id"]]
    summed = np.average(shares_of(own), axis=0, weights=[int(row["tokens"]) for row in own])
    assert shares_of(sources)[-1] == pytest.approx(summed)
    groups = rows_of(polya("export", run, "shares", "--by", "theme", "--top", 1).stdout)
    assert sum(int(row["n"]) for row in groups) == len(records)


def test_ambiguous_dates_get_a_message(polya, records, tmp_path):
    dated = [{"text": r["text"], "date": f"0{1 + i % 2}/03/2021"} for i, r in enumerate(records)]
    shares = ["export", train_on(polya, tmp_path, dated), "shares", "--by", "date", "--top", 1]
    assert "2021-03-01 or 2021-01-03" in polya.fails(*shares)
    rows = rows_of(polya(*shares, "--date-order", "mdy", "--period", "month").stdout)
    assert [row["date"] for row in rows] == ["2021-01", "2021-02"]
    assert "--date-order" in polya("report", shares[1], "-o", tmp_path / "page.html").stderr


def test_docs(polya, sample_run, doc_topics, records):
    theta = shares_of(doc_topics)
    best = polya.json("docs", sample_run, "--topic", 3, "-n", 4)
    order = np.argsort(-theta[:, 3], kind="stable")[:4]
    assert [(d["id"], d["share"]) for d in best] == [(records[i]["id"], theta[i, 3]) for i in order]
    assert records[order[0]]["text"][:40] in polya("docs", sample_run, "--topic", 3).stdout

    similar = polya.json("docs", sample_run, "--like", records[0]["id"], "-n", 4)
    expected = sorted(np.sqrt(theta[1:] * theta[0]).sum(axis=1))[::-1][:4]
    assert [d["similarity"] for d in similar] == pytest.approx(expected)
    assert "0 to 7" in polya.fails("docs", sample_run, "--topic", 8)
    assert "nobody" in polya.fails("docs", sample_run, "--like", "nobody")


@pytest.mark.parametrize(
    "table",
    [
        "topic,name\n1,Sport\n2,'=Sums\n",
        '\ufeffTopic;Name;Words\r\n1;Sport;"a b"\r\n\r\n2;=Sums;c\r\n',
        "name,topic\n Sport ,topic_1\n=Sums,2.0\n",
    ],
)
def test_names_from_a_file(polya, sample_run, tmp_path, table):
    run = shutil.copytree(sample_run, tmp_path / "run")
    (tmp_path / "names.csv").write_text(table, encoding="utf-8")
    polya("name", run, 0, "Kept")
    assert "Sport" in polya("name", run, tmp_path / "names.csv").stdout
    assert [t["name"] for t in polya.json("topics", run)[:4]] == ["Kept", "Sport", "=Sums", ""]
    assert polya.json("docs", run, "--topic", "Sport") == polya.json("docs", run, "--topic", 1)
    assert polya("export", run, "topic-words").stdout.startswith("word,topic_0,topic_1,")


@pytest.mark.parametrize(
    "table", ["topic,name\n8,Sport\n", "topic,name\n1,A\n1,B\n", "a,b\n1,A\n", ""]
)
def test_bad_names_change_nothing(polya, sample_run, tmp_path, table):
    run = shutil.copytree(sample_run, tmp_path / "run")
    (tmp_path / "names.csv").write_text(table)
    assert "names.csv" in polya.fails("name", run, tmp_path / "names.csv")
    assert (run / "model.polya").read_bytes() == (sample_run / "model.polya").read_bytes()
