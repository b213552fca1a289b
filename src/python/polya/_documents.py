"""Applying a fitted model to documents."""

import warnings
from typing import Any

from polya import _core
from polya._estimator import Estimator
from polya._options import filled, seed_of
from polya._types import Documents, Floats, RandomState, Table


class Inference(Estimator):
    def transform(self, X: Documents, *, vocabulary: Any = None, passages: bool = False) -> Floats:
        """Documents x topics: each document's topic shares, which sum to 1.

        `X` is anything that fit takes. Counts have the model's columns, unless `vocabulary` names
        theirs. Unknown words are left out, and an empty document has the prior's mean. If the model
        cuts text in chunks, a document has its passages' mean, or with `passages` a row for each.
        """
        source = self._open(X, vocabulary).input
        shares, lengths, unknown = _core.infer(self._fitted, source, passages, self._threads)
        if unknown > 0 and not any(lengths):
            warnings.warn("the model knows none of the words in these documents", stacklevel=2)
        return self._as_output(shares, X)

    def doc_topics(self, *, passages: bool = False) -> Floats:
        """What transform gives for the training documents."""
        return _core.infer(self._fitted, None, passages, self._threads)[0]

    def token_topics(self, X: Documents = None) -> list[list[tuple[str, int]]]:
        """For each document or passage, its known words in order, each with its likeliest topic."""
        return _core.token_topics(self._fitted, self._input(X), self._threads)

    def evaluate(
        self,
        X: Documents,
        *,
        method: str = "completion",
        particles: int | None = None,
        random_state: RandomState = None,
    ) -> dict[str, float]:
        """How well the model predicts documents that it was not trained on.

        By "completion", half of each document fits its shares and the other half is scored;
        "left-to-right" scores every token given those before it, with `particles`. Gives the
        perplexity, the log likelihood, and the numbers of tokens scored and left out.
        """
        options = filled(
            _core.PerplexityOptions(),
            particles=particles,
            seed=seed_of(random_state),
            threads=self._threads,
        )
        options.use_method(method)
        score = _core.score(self._fitted, self._open(X).input, options)
        return {name: getattr(score, name) for name in dir(score) if not name.startswith("_")}

    def perplexity(self, X: Documents, **options: Any) -> float:
        """The perplexity that evaluate gives. Lower is better."""
        return self.evaluate(X, **options)["perplexity"]

    def score(self, X: Documents, y: Any = None) -> float:
        """The log likelihood that evaluate gives. Higher is better."""
        return self.evaluate(X)["log_likelihood"]

    def top_documents(self, topic: int | str, n: int = 10) -> Table:
        """The training documents with the largest share of a topic, which is their score.

        Each has its `row` in the input, `id`, `score`, opening `text` and `metadata`.
        """
        number = self._fitted.topic(str(topic))
        return _found(_core.best_documents(self._fitted, number, n, self._threads))

    def similar_documents(self, id: str | int, n: int = 10) -> Table:
        """The training documents whose shares are most like those of the one with this id.

        The rows are as for top_documents. A score of 1 means equal shares.
        """
        return _found(_core.similar_documents(self._fitted, str(id), n, self._threads))


def _found(documents: list[Any]) -> Table:
    return [
        {"row": row, "id": id, "score": score, "text": text, "metadata": dict(fields)}
        for row, id, score, text, fields in documents
    ]
