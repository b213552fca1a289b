"""Every kind of container gives the same model, or a clear error."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from gensim.corpora import Dictionary
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

import polya

TEXTS = [None, "stars planets and stars", "café bread", "", "bread café oven", "planets stars"]
TOKENS = [[], ["b", "a", "b"], ["C", "d"], [], ["d", "C", "e"], ["a", "b"]]
COUNTS = np.array([[0, 0, 0, 0, 0], [0, 2, 1, 0, 0], [0, 0, 0, 0, 7], [0, 1, 3, 0, 1]])


def bags(matrix):
    return [[(word, count) for word, count in enumerate(row) if count] for row in matrix]


def fitted(data, **options):
    model = polya.LDA(2, max_iter=20)
    shares = model.fit_transform(data, **options)
    return list(model.vocabulary_), model.components_.tolist(), shares.tolist()


@pytest.mark.parametrize(
    "container",
    [
        list,
        iter,
        np.array,
        pd.Series,
        pl.Series,
        lambda texts: pd.Series(texts, dtype="string", index=range(9, 3, -1)),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: [float("nan") if text is None else text for text in texts],
        lambda texts: pd.DataFrame({"body": texts}),
        lambda texts: pl.DataFrame({"year": range(6), "Text": texts}),
        lambda texts: np.array(texts).reshape(-1, 1),
    ],
)
def test_texts_with_missing_values(container):
    assert fitted(container(TEXTS)) == fitted([text or "" for text in TEXTS])


@pytest.mark.parametrize(
    "container", [iter, pd.Series, pl.Series, lambda lists: (iter(x) if x else None for x in lists)]
)
def test_token_lists_are_taken_as_they_are(container):
    result = fitted(container(TOKENS))
    assert result == fitted(TOKENS)
    assert sorted(result[0]) == ["C", "a", "b", "d", "e"]


@pytest.mark.parametrize(
    "container",
    [sparse.csr_matrix, sparse.csc_array, sparse.coo_array, np.float32, np.ndarray.tolist, bags]
    + [np.asfortranarray, pd.DataFrame, lambda matrix: iter(bags(matrix))],
)
def test_counts(container):
    assert fitted(container(COUNTS)) == fitted(COUNTS)


@pytest.mark.parametrize("holdout", [None, 0.25])
def test_columns_are_neither_pruned_nor_reordered(holdout):
    model = polya.LDA(2, holdout=holdout).fit(COUNTS[1:], vocabulary=["z", "the", "The", "7", "a"])
    assert list(model.vocabulary_) == ["z", "the", "The", "7", "a"]
    if holdout is None:
        assert (model.components_ - model.topic_word_prior_).sum(0) == pytest.approx(COUNTS.sum(0))


def test_named_columns_are_matched_by_name():
    table = pd.DataFrame(COUNTS, columns=list("abcde"))
    model = polya.LDA(2).fit(table)
    expected = model.transform(COUNTS)
    assert np.array_equal(model.transform(table[list("ecb")]), expected)
    assert np.array_equal(model.transform(COUNTS[2:3]), expected[2:3])
    assert np.array_equal(model.transform([["e"] * 7]), expected[2:3])


def test_a_gensim_dictionary_names_the_words():
    dictionary = Dictionary(TOKENS)
    corpus = [dictionary.doc2bow(tokens) for tokens in TOKENS]
    model = polya.LDA(2).fit(corpus, vocabulary=dictionary)
    assert list(model.vocabulary_) == [dictionary[word] for word in range(len(dictionary))]
    assert np.array_equal(model.transform(corpus), model.transform(TOKENS))


def test_an_empty_document_has_the_priors_mean(model):
    prior = model.doc_topic_prior_
    assert model.transform([None, ""]) == pytest.approx(np.tile(prior / prior.sum(), (2, 1)))
    assert model.transform([]).shape == (0, 8)
    with pytest.warns(UserWarning, match="none of the words"):
        model.transform(["zzyzx"])


def test_ids_and_metadata_travel_with_the_documents():
    years = pd.DataFrame({"year": [2001, None, 2003, 2004, 2005, 2006]})
    rows = polya.LDA(2).fit(TEXTS, ids="abcdef", metadata=years).export("doc-topics")
    assert [(row["id"], row["year"]) for row in rows[:2]] == [("a", "2001"), ("b", "")]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (TfidfVectorizer().fit_transform(TEXTS[1:]), {}, "tf-idf"),
        ([[(0, 0.5)]], {}, "tf-idf"),
        (-COUNTS, {}, "Negative"),
        ([[(-1, 2)]], {}, "Negative"),
        ([[(2**40, 2)]], {}, "too many"),
        (COUNTS * np.nan, {}, "NaN"),
        (COUNTS, {"vocabulary": "abc"}, "expecting 3"),
        (TEXTS, {"vocabulary": ["a"]}, "columns of counts"),
        (TEXTS, {"ids": range(5)}, "ids must have one value"),
        (TEXTS, {"metadata": {"year": range(7)}}, "year must have one value"),
        (["fine", b"bytes"], {}, "document 2: expected a string"),
        (["fine", "\udc80"], {}, "document 2 has a lone surrogate"),
        ([["a", 1]], {}, "document 1: expected a string"),
        ([["a"], "a text"], {}, "list of tokens"),
        ({"a": "text"}, {}, "got dict"),
        (pd.DataFrame({"title": ["a"], "body": ["b"]}), {}, "column that holds the text"),
        ([], {}, "no "),
    ],
)
def test_bad_data_is_named(data, options, message):
    with pytest.raises(ValueError, match=message):
        polya.LDA(2).fit(data, **options)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"n_components": 0}, "number of topics"),
        ({"n_components": 2.5}, "n_components"),
        ({"max_iter": 0}, "max_iter"),
        ({"doc_topic_prior": float("nan")}, "alpha"),
        ({"random_state": -1}, "random_state"),
        ({"chunk": -1}, "chunk"),
        ({"min_count": 2}, "never pruned"),
    ],
)
def test_bad_parameters_are_named(params, message):
    with pytest.raises(ValueError, match=message):
        polya.LDA(**params).fit(COUNTS)


def test_a_string_is_a_path(model):
    with pytest.raises(FileNotFoundError, match="put it in a list"):
        model.transform("a text about planets " * 100)
    with pytest.raises(FileNotFoundError, match="language="):
        polya.LDA(stop_words="english").fit(TEXTS)


def test_an_error_in_the_callers_iterator_reaches_the_caller():
    def failing():
        yield "some text"
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        polya.LDA(2).fit(failing())
