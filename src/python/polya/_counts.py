"""Count matrices and bag-of-words corpora."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass
class Counts:
    """Compressed rows: document d has the entries offsets[d] to offsets[d + 1]."""

    offsets: NDArray[Any]
    columns: NDArray[Any]
    values: NDArray[Any]
    width: int | None  # A bag-of-words corpus does not know it.

    # Some of the wording is what scikit-learn's users and checks look for.
    def __post_init__(self) -> None:
        if np.iscomplexobj(self.values):
            raise ValueError("Complex data not supported: a count is a whole number")
        self.values = np.ascontiguousarray(self.values, dtype=np.float64)
        if not np.isfinite(self.values).all():
            raise ValueError("the counts contain NaN or inf; use 0 for a word that does not occur")
        if (self.values < 0).any() or (self.columns < 0).any():
            raise ValueError("Negative values in data: LDA needs counts of words")
        if (fractions := self.values[self.values % 1 != 0]).size:
            raise ValueError(
                f"{fractions[0]:g} is not a count. LDA needs whole counts of words, as from "
                "CountVectorizer or doc2bow, not weights such as tf-idf"
            )
        if self.width == 0:
            shape = (len(self.offsets) - 1, 0)
            raise ValueError(f"got 0 feature(s) (shape={shape}) while a minimum of 1 is required.")

    @classmethod
    def from_sparse(cls, matrix: Any) -> "Counts":
        _check_dimensions(matrix)
        rows = matrix.tocsr()
        return cls(rows.indptr, rows.indices[: rows.nnz], rows.data[: rows.nnz], rows.shape[1])

    @classmethod
    def from_dense(cls, matrix: NDArray[Any]) -> "Counts":
        _check_dimensions(matrix)
        if matrix.dtype == object:
            matrix = matrix.astype(np.float64)
        rows, columns = matrix.nonzero()
        offsets = np.searchsorted(rows, np.arange(len(matrix) + 1))
        return cls(offsets, columns, matrix[rows, columns], matrix.shape[1])

    @classmethod
    def from_bags(cls, bags: Iterable[Iterable[tuple[int, float]]]) -> "Counts":
        offsets, columns, values = [0], array("q"), array("d")
        for bag in bags:
            for column, value in bag:
                columns.append(column)
                values.append(value)
            offsets.append(len(columns))
        return cls(np.asarray(offsets), np.asarray(columns), np.asarray(values), None)

    def rows(
        self, vocabulary: Any, model_words: Sequence[str] | None
    ) -> tuple[list[str], Iterator[Any]]:
        """The words, and for each document its word ids and their counts."""
        words = self._words(None if vocabulary is None else _names(vocabulary), model_words)
        columns = self.columns
        if model_words is not None and len(columns) < len(words):
            # A few short documents should not cost a pass over the whole vocabulary.
            used, columns = np.unique(columns, return_inverse=True)
            words = [words[column] for column in used]
        ids = np.ascontiguousarray(columns, dtype=np.uint32)
        bounds = pairwise(self.offsets.tolist())
        return list(words), ((ids[begin:end], self.values[begin:end]) for begin, end in bounds)

    def _words(self, names: list[str] | None, model_words: Sequence[str] | None) -> Sequence[str]:
        """Columns are matched by name if they and the model have names, and otherwise by place."""
        reach = int(self.columns.max(initial=-1)) + 1 if self.width is None else self.width
        if names is not None and model_words is not None and set(names).isdisjoint(model_words):
            names = None
        words = model_words if names is None else names
        if words is None:
            if reach > _MAX_COLUMNS:
                raise ValueError(f"{reach} columns are too many; the limit is {_MAX_COLUMNS}")
            return [str(column) for column in range(reach)]
        if self.width is None and reach > len(words):
            raise ValueError(
                f"word {reach - 1} is not among the {len(words)} that are known; "
                "pass the gensim dictionary to fit as vocabulary="
            )
        if self.width not in (None, len(words)):
            owner = "LDA" if names is None else "the vocabulary"
            raise ValueError(
                f"X has {reach} features, but {owner} is expecting {len(words)} features as input"
            )
        return words


_MAX_COLUMNS = 50_000_000


def _check_dimensions(matrix: Any) -> None:
    if matrix.ndim != 2:
        raise ValueError(f"counts are {matrix.ndim}-D. Reshape your data to documents x words")


def _names(vocabulary: Any) -> list[str]:
    """From a list, a gensim dictionary (id to word) or a vectorizer's vocabulary_ (word to id)."""
    if not isinstance(vocabulary, Mapping):
        return [str(word) for word in vocabulary]
    by_id = dict(
        (value, key) if isinstance(key, str) else (key, value) for key, value in vocabulary.items()
    )
    return [str(by_id.get(column, column)) for column in range(max(by_id, default=-1) + 1)]
