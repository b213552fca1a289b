"""Work on a corpus that gives no single model."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from polya import _core
from polya._input import open_documents
from polya._lda import LDA, check_columns_stay
from polya._options import filled
from polya._types import Documents, FilePath, Table

_SUMMARY = "{topics} topics: perplexity {perplexity:.1f}, NPMI {npmi:.3f}"


@dataclass(frozen=True)
class Selection:
    """A row for each number of topics, and the range from `fewest` to `most` that is recommended.

    `try_more` means that perplexity was still falling at the largest number.
    """

    candidates: Table
    fewest: int
    most: int
    try_more: bool


def select(
    X: Documents,
    n_components: Iterable[int] | None = None,
    *,
    vocabulary: Any = None,
    callback: Callable[[dict[str, Any]], object] | None = None,
    **params: Any,
) -> Selection:
    """Compares numbers of topics by held-out perplexity, coherence, exclusivity and stability.

    `params` are LDA's. By default a tenth of the documents is held out, and each number of topics
    gets two chains. As each finishes, its row is shown with the progress and given to `callback`.
    """
    options = _core.SelectOptions()
    defaults: dict[str, Any] = {"holdout": _core.SELECT_HOLDOUT, "chains": options.train.chains}
    model = LDA(**defaults | params)
    numbers = None if n_components is None else list(n_components)
    filled(options, n_components=numbers, train=model._train_options())
    source, load = open_documents(X, vocabulary=vocabulary), model._load_options(options.train.seed)
    check_columns_stay(source, load)
    listener = model._listener()
    rows: Table = []

    def add(candidate: _core.Candidate) -> None:
        rows.append(_row_of(candidate))
        listener.say([_SUMMARY.format_map(rows[-1])])
        if callback is not None:
            callback(rows[-1])

    return Selection(rows, *_core.select(source.input, load, options, listener, add).recommendation)


def _row_of(candidate: _core.Candidate) -> dict[str, Any]:
    return {
        "topics": candidate.topics,
        "perplexity": candidate.perplexity,
        "npmi": candidate.coherence.npmi,
        "c_v": candidate.coherence.c_v,
        "umass": candidate.coherence.umass,
        "exclusivity": candidate.exclusivity,
        "stability": candidate.stability,
    }


def tokenize(X: Documents, **params: Any) -> list[list[str]]:
    """The tokens of each document before pruning. `params` are LDA's text settings."""
    return _core.tokenize(open_documents(X).input, LDA(**params)._load_options())


def import_corpus(
    X: Documents,
    path: FilePath,
    *,
    vocabulary: Any = None,
    ids: Iterable[Any] | None = None,
    metadata: Any = None,
    **params: Any,
) -> list[str]:
    """Tokenizes once, into a file that fit and every command take. Returns a few lines on it.

    The arguments are as for LDA.fit, and `params` are LDA's text settings.
    """
    path = os.path.expanduser(path)
    source = open_documents(X, vocabulary=vocabulary, ids=ids, metadata=metadata)
    settings = LDA(**params)
    _core.check_not_an_input(path, source.files + settings._word_files())
    return _core.import_corpus(source.input, path, settings._load_options())
