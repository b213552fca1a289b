"""Python and the command line give the same bits, and read each other's files."""

import io
import json
import pickle

import numpy as np
import pytest
import scipy.io
from scipy import stats
from sklearn.feature_extraction.text import CountVectorizer

import polya


@pytest.fixture(scope="module")
def run(cli, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli") / "run"
    cli("train", sample, "-k", 8, "-o", folder)
    return folder


def model_bytes(model, folder):
    model.save(folder / "python.polya", force=True)
    return (folder / "python.polya").read_bytes()


def shares_in(table):
    rows = json.loads(table)
    return np.array([[x for key, x in row.items() if key.startswith("topic_")] for row in rows])


@pytest.mark.parametrize(
    ("options", "params"),
    [
        ("", {}),
        (
            "-k 3 --iterations 30 --alpha 0.3 --beta 0.2 --fixed-priors --seed 7 --threads 1",
            dict(n_components=3, max_iter=30, doc_topic_prior=0.3, topic_word_prior=0.2)
            | dict(fixed_priors=True, random_state=7, n_jobs=2),
        ),
        (
            "--stem --phrases --chunk 12 --language en,fr --add-stop-words moon --keep-words the",
            dict(stem=True, phrases=True, chunk=12, language=["en", "fr"])
            | dict(add_stop_words=["moon"], keep_words=["the"]),
        ),
        (
            "--no-stop-words --keep-numbers --min-length 4 --min-count 3 --min-docs 3",
            dict(stop_words=[], keep_numbers=True, min_length=4, min_count=3, min_docs=3),
        ),
        (
            "--max-doc-share 0.1 --max-words 300 --holdout 0.2 --chains 2 --seed 3",
            dict(max_doc_share=0.1, max_words=300, holdout=0.2, chains=2, random_state=3),
        ),
    ],
)
def test_the_same_options_give_the_same_model_file(cli, sample, tmp_path, options, params):
    run = tmp_path / "run"
    cli("train", sample, "-o", run, *options.split())
    model = polya.LDA(**params).fit(sample)
    assert model_bytes(model, tmp_path) == (run / "model.polya").read_bytes()
    assert model.info().items() <= json.loads(cli("info", run, "--json")).items()
    by_source = shares_in(cli("export", run, "doc-topics", "--by-source", "--to", "json"))
    assert np.array_equal(model.doc_topics(), by_source)
    assert np.array_equal(model.transform(sample), by_source)
    passages = shares_in(cli("infer", run, sample, "--to", "json"))
    assert np.array_equal(model.transform(sample, passages=True), passages)


def test_texts_in_memory_give_the_files_model(run, frame, texts):
    expected = polya.load(run)
    assert np.array_equal(polya.LDA(8).fit(texts).components_, expected.components_)
    assert polya.LDA(8).fit(frame).export("doc-topics") == expected.export("doc-topics")


def test_a_matrix_gives_the_model_of_its_file(cli, texts, tmp_path):
    vectorizer = CountVectorizer(min_df=3)
    counts = vectorizer.fit_transform(texts)
    scipy.io.mmwrite(tmp_path / "counts.mtx", counts)
    (tmp_path / "words").write_text("\n".join(vectorizer.get_feature_names_out()))
    cli("train", tmp_path / "counts.mtx", "--vocab", tmp_path / "words", "-o", tmp_path / "run")
    expected = polya.load(tmp_path / "run")
    model = polya.LDA().fit(counts, vocabulary=vectorizer.vocabulary_)
    assert model.export("topic-words") == expected.export("topic-words")
    files = polya.Files(tmp_path / "counts.mtx", vocab=tmp_path / "words")
    assert np.array_equal(model.transform(files), expected.transform(counts))


@pytest.mark.parametrize(
    ("what", "options", "params"),
    [
        ("topic-words", "--top 3 --to tsv", {"top": 3, "format": "tsv"}),
        ("doc-topics", "", {}),
        ("shares", "--by year --period decade", {"by": "year", "period": "decade"}),
        ("mallet-state", "", {}),
        ("mallet-corpus", "", {}),
        ("mallet-word-counts", "", {}),
        ("mallet-topic-keys", "", {}),
        ("mallet-doc-topics", "", {}),
    ],
)
def test_exports_are_the_same_bytes(cli, model, tmp_path, what, options, params):
    model.save(tmp_path / "run")
    cli("export", tmp_path / "run", what, "-o", tmp_path / "theirs", *options.split())
    model.export(what, tmp_path / "ours", **params)
    assert (tmp_path / "ours").read_bytes() == (tmp_path / "theirs").read_bytes()


def test_the_report_is_the_same_page(cli, run, tmp_path):
    cli("report", run, "-o", tmp_path / "theirs.html", "--title", "Mine", "--by", "year")
    polya.load(run).report(tmp_path / "ours.html", title="Mine", by="year")
    assert (tmp_path / "ours.html").read_text() == (tmp_path / "theirs.html").read_text()


def test_topics_and_their_intervals(cli, run, model):
    topics = json.loads(cli("topics", run, "--json", "-n", 4, "--lambda", 0.3, "--intervals"))
    assert model.top_words(4, relevance=0.3) == [[w["word"] for w in t["words"]] for t in topics]
    best = topics[2]["words"][0]
    assert model.credible_interval(2, best["word"].upper()) == (best["lower"], best["upper"])


@pytest.mark.parametrize("method", ["completion", "left-to-right"])
def test_evaluation(cli, run, model, sample, texts, method):
    theirs = json.loads(cli("evaluate", run, sample, "--method", method, "--json"))
    ours = model.evaluate(texts, method=method)
    for key in ("perplexity", "scored_tokens", "unknown_tokens"):
        assert ours[key] == theirs[key]
    assert list(model.coherence(texts)) == [topic["npmi"] for topic in theirs["topics"]]
    assert list(model.coherence()) == list(model.coherence(texts))
    assert model.diversity() == theirs["diversity"]


def test_selection(cli, sample):
    theirs = json.loads(cli("select", sample, "-k", "2,8", "--iterations", 40, "--json"))
    ours = polya.select(sample, [2, 8], max_iter=40)
    for key in ("topics", "perplexity", "stability"):
        assert [row[key] for row in ours.candidates] == [row[key] for row in theirs["candidates"]]


def test_selection_gives_each_row_as_it_finishes(sample, capsys):
    class Enough(Exception):
        pass

    rows = []

    def stop(row):
        rows.append(row)
        raise Enough

    with pytest.raises(Enough):
        polya.select(sample, [2, 8], max_iter=10, verbose=1, callback=stop)
    shown = capsys.readouterr().err
    assert "2 topics: perplexity" in shown
    assert "8 topics" not in shown
    assert rows == polya.select(sample, [2], max_iter=10).candidates


def test_top_documents_are_the_same_however_many_are_asked_for(sample):
    model = polya.LDA(4, max_iter=10).fit(sample)
    shares = model.doc_topics()
    for topic in range(4):
        for n in (3, 100, 150):
            scores = [row["score"] for row in model.top_documents(topic, n)]
            assert scores == sorted(shares[:, topic], reverse=True)[:n]


def test_seed_words(cli, sample, tmp_path):
    seeds = tmp_path / "seeds.txt"
    seeds.write_text("space: planet moon\nfood: butter oven zzyzx\n")
    cli("train", sample, "-k", 8, "--seed-words", seeds, "-o", tmp_path / "run")
    for given in (seeds, {"space": ["planet", "moon"], "food": ["butter", "oven", "zzyzx"]}):
        with pytest.warns(UserWarning, match="zzyzx"):
            model = polya.LDA(8, seed_words=given).fit(sample)
        assert model_bytes(model, tmp_path) == (tmp_path / "run" / "model.polya").read_bytes()
    assert model.top_documents("food") == model.top_documents(1)


def test_going_on_from_a_model(cli, run, model, tmp_path):
    more = tmp_path / "more.txt"
    more.write_text("quasars and planets\nquasars and stars\n")
    cli("train", more, "--from", run, "--iterations", 20, "-o", tmp_path / "run")
    for start in (run, model):
        longer = polya.LDA(max_iter=20).fit(more, start=start)
        assert model_bytes(longer, tmp_path) == (tmp_path / "run" / "model.polya").read_bytes()
        assert longer.top_documents(0, 1)[0]["text"]
    assert len(polya.LDA(max_iter=5).fit(None, start=model).doc_topics()) == 240


def test_tokenizing_and_importing(cli, sample, texts, model, tmp_path):
    lines = cli("tokenize", sample, "--stem").splitlines()
    assert polya.tokenize(texts, stem=True) == [line.split() for line in lines]
    polya.import_corpus(texts, tmp_path / "corpus")
    cli("train", tmp_path / "corpus", "-k", 8, "-o", tmp_path / "run")
    assert np.array_equal(polya.load(tmp_path / "run").components_, model.components_)


def test_generating(cli):
    lines = cli("generate", "-k", 3, "--documents", 4, "--seed", 5).splitlines()
    documents, shares = polya.plant(3, random_state=5).generate(4, random_state=5)
    assert documents == [line.split() for line in lines]
    assert shares.shape == (4, 3)


def test_names_reach_the_command_line(cli, run, tmp_path):
    model = polya.load(run)
    model.name_topics({1: "one"})
    (tmp_path / "names.csv").write_text("topic,name\n2,two\n")
    model.name_topics(tmp_path / "names.csv")
    model.save(tmp_path / "run")
    assert json.loads(cli("info", tmp_path / "run", "--json"))["names"][:3] == ["", "one", "two"]


def test_a_mallet_state_comes_back_with_its_likelihood(model, tmp_path):
    model.export("mallet-state", tmp_path / "state.gz")
    key = "log_likelihood_per_token"
    assert polya.load_mallet(tmp_path / "state.gz").info()[key] == pytest.approx(model.info()[key])


def test_similar_documents_share_a_theme(model, frame):
    best = model.top_documents(0, 1)[0]
    assert best["text"] == frame["text"][best["row"]]
    themes = {row["metadata"]["theme"] for row in model.similar_documents(best["id"], 5)}
    assert themes == {best["metadata"]["theme"]}


def test_each_token_gets_its_topic(model):
    space = model.transform(["planet"]).argmax()
    food = model.transform(["butter"]).argmax()
    assert model.token_topics(["A planet of butter"]) == [[("planet", space), ("butter", food)]]


def test_the_distributions_equal_scipys_and_the_commands(cli):
    alpha, counts, shares = [2, 3, 1.5], [4, 0, 1], [0.2, 0.3, 0.5]
    ours, theirs = pickle.loads(pickle.dumps(polya.Dirichlet(alpha))), stats.dirichlet(alpha)
    assert ours.log_density(shares) == pytest.approx(theirs.logpdf(shares))
    assert ours.mean() == pytest.approx(theirs.mean())
    assert ours.covariance() == pytest.approx(theirs.cov())
    assert ours.interval(1) == pytest.approx(stats.beta(*ours.marginal(1)).interval(0.95))
    assert ours.predictive(counts) == pytest.approx(ours.posterior(counts).mean())
    assert polya.Dirichlet(np.add(counts, 1)).mode() == pytest.approx(polya.multinomial_mle(counts))
    expected = stats.multinomial(5, shares).logpmf(counts)
    assert polya.multinomial_log_pmf(counts, shares) == pytest.approx(expected)
    expected = stats.dirichlet_multinomial(alpha, 5).logpmf(counts)
    assert polya.polya_counts_log_probability(counts, alpha) == pytest.approx(expected)
    assert polya.polya_sequence_log_probability(counts, ours) == pytest.approx(expected - np.log(5))

    table = io.StringIO(cli("dirichlet", "--alpha", "2,3,1.5", "--draws", 2000))
    assert np.array_equal(ours.draw(2000), np.loadtxt(table, delimiter=",", skiprows=1))
    rows = np.random.default_rng(1).multinomial(50, ours.draw(2000))
    assert polya.fit_polya(rows).prior.alpha == pytest.approx(alpha, rel=0.1)
