"""Reading a fitted model's topics."""

import json
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polya import _core
from polya._estimator import Estimator
from polya._options import filled, seed_of
from polya._types import Documents, FilePath, Floats, RandomState, Table

_RANKING = _core.RankOptions()


class Topics(Estimator):
    @cached_property
    def components_(self) -> Floats:
        """Topics x words: each word's count in each topic, plus its prior."""
        return self._fitted.topic_words(False)

    @cached_property
    def topic_words_(self) -> Floats:
        """Topics x words: each word's probability in each topic. Rows sum to 1."""
        return self._fitted.topic_words(True)

    @cached_property
    def vocabulary_(self) -> NDArray[Any]:
        """The word of each column. Counts without a vocabulary have "0", "1", ..."""
        return np.array(self._fitted.words, dtype=object)

    @property
    def n_features_in_(self) -> int:
        """The number of words."""
        return len(self.vocabulary_)

    @property
    def doc_topic_prior_(self) -> Floats:
        """Alpha as it was learned: one value a topic."""
        return np.array(self._fitted.alpha)

    @property
    def topic_word_prior_(self) -> float:
        """Beta as it was learned."""
        return self._fitted.beta

    @property
    def n_iter_(self) -> int:
        """The number of sweeps that training made."""
        return self._fitted.iterations

    @property
    def topic_names_(self) -> list[str]:
        """One name a topic; "" where it has none."""
        return self._fitted.names or [""] * self._fitted.topics

    @property
    def curve_(self) -> list[tuple[int, float]]:
        """The log likelihood per token during training, as (sweep, value) pairs."""
        return self._fitted.curve

    def info(self) -> dict[str, Any]:
        """Sizes, priors, how training went and any held-out score, as `polya info --json`."""
        return json.loads(self._fitted.info())

    def top_words(self, n: int = _RANKING.words, **ranking: Any) -> list[list[str]]:
        """Each topic's best words, best first. `ranking` is as for top_word_probabilities."""
        return [list(words) for words in self.top_word_probabilities(n, **ranking)]

    def top_word_probabilities(
        self,
        n: int = _RANKING.words,
        *,
        rank: str | None = None,
        relevance: float | None = None,
        frex_weight: float | None = None,
    ) -> list[dict[str, float]]:
        """For each topic, its best words and their probabilities, best first.

        `rank` is "probability", "relevance" or "frex". `relevance` runs from 0 (lift) to 1
        (probability) and `frex_weight` from 0 (probability) to 1 (exclusivity); giving either picks
        its ranking. A topic with fewer than `n` words has a shorter list.
        """
        options = filled(_core.RankOptions(), words=n, relevance=relevance, frex_weight=frex_weight)
        implied = (
            "frex" if frex_weight is not None else "relevance" if relevance is not None else ""
        )
        options.rank_by(rank or implied or "probability")
        return [dict(words) for words in self._fitted.top_words(options)]

    def credible_interval(
        self, topic: int | str, word: str, level: float = 0.95
    ) -> tuple[float, float]:
        """The interval of a word's probability in a topic, given the model's counts and priors.

        It does not cover the doubt about which tokens belong to the topic.
        """
        return self._fitted.credible_interval(self._topic(topic), word, level, self._threads)

    def name_topics(self, names: Sequence[str] | Mapping[int, str] | FilePath) -> None:
        """Names topics from a list, a dict by number, or the file that a report saves."""
        if isinstance(names, str | os.PathLike):
            names = self._fitted.read_names(names)
        elif isinstance(names, Mapping):
            given = {self._topic(topic): name for topic, name in names.items()}
            names = [given.get(topic, name) for topic, name in enumerate(self.topic_names_)]
        if len(names) != self._fitted.topics:
            raise ValueError(f"expected {self._fitted.topics} names, but got {len(names)}")
        self._state = self._fitted.renamed(list(names) if any(names) else [])

    def diagnostics(self, X: Documents = None, *, n_words: int = _RANKING.words) -> Table:
        """A row for each topic: its size, exclusivity, coherence and flags such as "background".

        Coherence (umass, npmi, c_v) is measured on `X`, or else on the training documents if the
        model has them. Higher is better. Several chains add each topic's stability.
        """
        topics = _core.diagnose(self._fitted, self._input(X), n_words, self._threads)
        names, stability = self.topic_names_, self._fitted.stability
        rows = []
        for number, topic in enumerate(topics):
            row = {"topic": number, "name": names[number], "tokens": topic.tokens}
            row |= {"share": topic.share, "exclusivity": topic.exclusivity}
            if (scores := topic.coherence) is not None:
                row |= {"umass": scores.umass, "npmi": scores.npmi, "c_v": scores.c_v}
            if stability:
                row["stability"] = stability[number]
            rows.append(row | {"flags": topic.flags})
        return rows

    def coherence(
        self, X: Documents = None, *, measure: str = "npmi", n_words: int = _RANKING.words
    ) -> Floats:
        """Each topic's "npmi", "c_v" or "umass" coherence, in `X` or in the training documents."""
        if measure not in ("npmi", "c_v", "umass"):
            raise ValueError(f"measure must be npmi, c_v or umass, not {measure!r}")
        if X is None and not self._fitted.has_documents:
            raise ValueError("this model has no training documents; pass some to measure on")
        return np.array([row[measure] for row in self.diagnostics(X, n_words=n_words)])

    def diversity(self) -> float:
        """The part of all topics' top 25 words that is distinct."""
        return self._fitted.diversity()

    def generate(
        self,
        n: int = _core.GENERATED_DOCUMENTS,
        *,
        length: int = _core.GENERATED_LENGTH,
        random_state: RandomState = None,
    ) -> tuple[list[list[str]], Floats]:
        """Draws `n` documents from the model. Returns their tokens and their true topic shares."""
        documents, shares = self._fitted.generate(n, length, seed_of(random_state))
        return [[self._words[word] for word in document] for document in documents], shares

    def _topic(self, topic: int | str) -> int:
        return self._fitted.topic(str(topic))
