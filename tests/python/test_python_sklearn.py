"""LDA in the place of scikit-learn's LatentDirichletAllocation."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import polya


def rounded(X):
    """The checks feed random floats. Anything else, bad input included, goes through as it is."""
    if sparse.issparse(X):
        X = X.tocsr(copy=True)
        X.data = rounded(X.data)
        return X
    values = np.asarray(X)
    if values.dtype.kind not in "fO":
        return X
    values = values.astype(float)
    return np.copysign(np.ceil(abs(values)), values)


class RoundingLDA(polya.LDA):
    def fit(self, X, y=None):
        return super().fit(rounded(X), y)

    def transform(self, X):
        return super().transform(rounded(X))

    def score(self, X, y=None):
        return super().score(rounded(X), y)


@pytest.mark.filterwarnings("ignore:Estimator RoundingLDA does not inherit")
def test_scikit_learns_estimator_checks():
    """Every check applies, so none is listed as an expected failure."""
    results = check_estimator(RoundingLDA(3, max_iter=5), on_fail=None, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 40
    assert failed == {}


def test_a_pipeline_classifies_by_topics(frame):
    pure = frame[~frame["theme"].str.contains("+", regex=False)]
    pipeline = make_pipeline(
        CountVectorizer(stop_words="english"), polya.LDA(8), LogisticRegression()
    )
    pipeline.fit(pure["text"][::2], pure["theme"][::2])
    assert pipeline.score(pure["text"][1::2], pure["theme"][1::2]) > 0.8


def test_a_grid_search_on_texts_prefers_the_true_number_of_topics(texts):
    search = GridSearchCV(
        polya.LDA(), {"n_components": np.array([1, 2, 8])}, cv=3, error_score="raise"
    )
    assert search.fit(texts).best_params_ == {"n_components": 8}


def test_components_are_pseudo_counts(model):
    assert model.components_.shape == (8, model.n_features_in_)
    counts = model.components_ - model.topic_word_prior_
    assert counts.sum() == pytest.approx(model.info()["tokens"])
    assert model.components_ / model.components_.sum(1)[:, None] == pytest.approx(
        model.topic_words_
    )


def test_fitting_again_replaces_what_was_cached(texts):
    model = polya.LDA(2, max_iter=5).fit(texts)
    assert len(model.components_) == 2
    assert len(model.set_params(n_components=3).fit(texts).components_) == 3


def test_a_pickle_has_the_model_and_none_of_the_documents(model, texts):
    pickled = pickle.dumps(model)
    copy = pickle.loads(pickled)
    assert np.array_equal(copy.transform(texts), model.transform(texts))
    assert copy.get_params() == model.get_params()
    assert texts[0][:30].encode() not in pickled
    with pytest.raises(ValueError, match="training documents"):
        copy.doc_topics()


def test_a_clone_is_not_fitted(model):
    with pytest.raises(NotFittedError):
        clone(model).transform(["stars"])
    assert not hasattr(clone(model), "components_")


def test_set_output_gives_data_frames(frame):
    model = clone(polya.LDA(2, max_iter=5).set_output(transform="pandas"))
    shares = model.fit_transform(frame["text"][5:])
    assert list(shares.columns) == ["topic_0", "topic_1"]
    assert shares.index[0] == 5
    assert model.set_output(transform="polars").transform(["star", "oil"]).schema.len() == 2


def test_numpy_is_the_only_package_imported(root):
    script = """
import sys, numpy
before = set(sys.modules)
import polya
polya.LDA(2).fit([["a", "b"]]).report()
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    folder = root / "build" / "python"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True)
    assert {name for name in output.split() if "cython" not in name} <= {"polya", "numpy"}
