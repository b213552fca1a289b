"""The estimator: its parameters, and the ways to get a fitted one."""

import os
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from typing import Any

from polya import _core
from polya._documents import Inference
from polya._input import Opened, open_documents
from polya._notebook import Progress, summary_html
from polya._options import filled, listed, seed_of, words_of
from polya._outputs import Outputs
from polya._topics import Topics
from polya._types import Documents, FilePath, Floats, RandomState, Words

_DEFAULTS = _core.TrainOptions()


@dataclass(eq=False, repr=False)
class LDA(Topics, Inference, Outputs):
    """Latent Dirichlet allocation by collapsed Gibbs sampling, with scikit-learn's interface.

    None leaves a choice to the library, whose defaults are the command line's.

    Training:
        n_components: The number of topics.
        max_iter: Exactly this many sweeps. By default a few hundred, to suit the corpus.
        doc_topic_prior: Alpha, for each topic. Learning starts from it.
        topic_word_prior: Beta. Learning starts from it.
        fixed_priors: Keep the priors as given, with no warm-up or averaging.
        random_state: The seed. The default is a constant, so results repeat.
        n_jobs: Threads; every core by default. No result depends on it.
        verbose: Whether to show progress; by default only in a notebook.
        holdout: The share of documents kept out of training, whose perplexity info() gives.
        chains: Train with this many seeds, and measure how stable each topic is.
        seed_words: Topics to anchor, as {"name": ["word", ...]} or a file. They come first.
        seed_weight: A seed word's prior, as a share of its frequency.
        device: "cpu", or "cuda" in a build that has it.

    Text. Token lists get only what is set here, and counts none of it:
        language: Whose stop words to drop, such as "fr" or ["en", "de"]; the corpus picks.
        stop_words: A list or a file, in place of the built-in lists. [] keeps every word.
        add_stop_words: Dropped as well.
        keep_words: Kept whole whatever other rules say, such as "c++".
        keep_numbers: Count numbers as words.
        min_length: Drop words of fewer characters.
        stem: Merge words with one stem.
        phrases: True finds phrases such as climate_change; a list or a file gives them.
        chunk: Cut documents in passages of at most this many words.
        min_count, min_docs, max_doc_share, max_words: Which words are too rare or too common.
        keep_text: Keep the opening of each document, for reports and saved runs.
    """

    n_components: int = _DEFAULTS.n_components
    _: KW_ONLY
    max_iter: int | None = None
    doc_topic_prior: float | None = None
    topic_word_prior: float | None = None
    fixed_priors: bool = False
    random_state: RandomState = None
    n_jobs: int | None = None
    verbose: int | None = None
    holdout: float | None = None
    chains: int | None = None
    seed_words: Mapping[str, Sequence[str]] | FilePath | None = None
    seed_weight: float | None = None
    device: str = "cpu"
    language: str | Sequence[str] | None = None
    stop_words: Words | None = None
    add_stop_words: Words | None = None
    keep_words: Words | None = None
    keep_numbers: bool = False
    min_length: int | None = None
    stem: bool = False
    phrases: bool | Words = False
    chunk: int | None = None
    min_count: int | None = None
    min_docs: int | None = None
    max_doc_share: float | None = None
    max_words: int | None = None
    keep_text: bool = True

    def fit(
        self,
        X: Documents,
        y: Any = None,
        *,
        vocabulary: Any = None,
        ids: Iterable[Any] | None = None,
        metadata: Any = None,
        start: "LDA | FilePath | None" = None,
        run: FilePath | None = None,
        resume: bool = False,
        force: bool = False,
    ) -> "LDA":
        """Trains the model.

        Args:
            X: Strings, token lists, a count matrix, a gensim corpus, a data frame with a column
                called "text", a path, or Files. A missing value is an empty document.
            y: Ignored.
            vocabulary: The words of a count matrix or a gensim corpus: a list or a dictionary.
            ids: One for each document; by default its number from 1.
            metadata: A data frame or a dict of columns, for reports and exports.
            start: A fitted model or a run to go on from. Its topics, priors and text settings are
                kept, and X, which may then be None, is added to its documents.
            run: A folder to keep checkpoints in, and to save the result in.
            resume: Finish the job that was stopped in `run`.
            force: Replace what `run` holds.
        """
        if resume and run is None:
            raise ValueError("resume needs run=, the folder of the job that was stopped")
        job = filled(_core.Job(), train=self._train_options())
        job.load = self._load_options(job.train.seed)
        with _stored(start) as path:
            earlier = None if path is None else _core.load(path)
            if earlier is not None:
                self._adapt(job.train, earlier, start)
            source = None
            if X is not None or earlier is None:
                words = None if earlier is None else earlier.words
                source = open_documents(
                    X, vocabulary=vocabulary, ids=ids, metadata=metadata, model_words=words
                )
                check_columns_stay(source, job.load)
            files = (source.files if source else []) + self._word_files()
            run = None if run is None else os.path.abspath(os.path.expanduser(run))
            filled(job, start=path, run=run)
            filled(job.entry, force=bool(force), resume=bool(resume), inputs=files)
            fitted = _core.fit(source.input if source else None, job, self._listener())
        return self._adopt(fitted, files + listed(run))

    def fit_transform(self, X: Documents, y: Any = None, **options: Any) -> Floats:
        """Trains as fit does, and gives the topic shares of the training documents."""
        return self._as_output(self.fit(X, y, **options).doc_topics(), X)

    def _adapt(self, options: _core.TrainOptions, earlier: _core.Fitted, start: Any) -> None:
        """What an earlier model has settled need not be said again, and may be."""
        if self.n_components == _DEFAULTS.n_components:
            options.n_components = earlier.topics
        if isinstance(start, LDA) and start.seed_words == self.seed_words:
            options.seed_words = []

    def _train_options(self) -> _core.TrainOptions:
        if self.max_iter == 0:
            raise ValueError("max_iter must be at least 1, or None to suit the corpus")
        options = filled(
            _core.TrainOptions(),
            n_components=self.n_components,
            max_iter=self.max_iter,
            doc_topic_prior=self.doc_topic_prior,
            topic_word_prior=self.topic_word_prior,
            fixed_priors=bool(self.fixed_priors),
            seed=seed_of(self.random_state),
            threads=self._threads,
            chains=self.chains,
            seed_words=_seed_topics(self.seed_words),
            seed_weight=self.seed_weight,
        )
        options.use_device(self.device)
        return options

    def _load_options(self, seed: int | None = None) -> _core.LoadOptions:
        options = filled(
            _core.LoadOptions(),
            holdout=self.holdout,
            seed=seed,
            keep_text=bool(self.keep_text),
            threads=self._threads,
        )
        filled(
            options.text,
            languages=listed(self.language),
            builtin_stop_words=self.stop_words is None,
            stop_words=words_of(self.stop_words, "stop_words")
            + words_of(self.add_stop_words, "add_stop_words"),
            keep_words=words_of(self.keep_words, "keep_words"),
            keep_numbers=bool(self.keep_numbers),
            min_length=self.min_length,
            stem=bool(self.stem),
            find_phrases=self.phrases is True,
            phrases=None if isinstance(self.phrases, bool) else words_of(self.phrases, "phrases"),
            chunk=self.chunk,
        )
        filled(
            options.pruning,
            min_count=self.min_count,
            min_docs=self.min_docs,
            max_doc_share=self.max_doc_share,
            max_words=self.max_words,
        )
        return options

    def _word_files(self) -> list[str]:
        lists = self.stop_words, self.add_stop_words, self.keep_words, self.phrases, self.seed_words
        return [os.path.abspath(x) for x in lists if isinstance(x, str | os.PathLike)]

    def _listener(self) -> _core.Listener:
        progress = Progress(self.verbose)
        sweep = progress.sweep if progress.wanted else None
        return filled(_core.Listener(), say=progress.say, warn=_warn, sweep=sweep)

    def _repr_html_(self) -> str | None:
        if not self.__sklearn_is_fitted__():
            return None
        sizes = self._fitted.sizes
        total = sum(sizes) or 1
        rows = [
            [f"{topic} {name}".strip(), f"{sizes[topic] / total:.1%}", " ".join(words)]
            for topic, (name, words) in enumerate(
                zip(self.topic_names_, self.top_words(), strict=True)
            )
        ]
        return summary_html(repr(self), self._fitted.facts(), rows)


def check_columns_stay(source: Opened, options: _core.LoadOptions) -> None:
    if source.counts and options.changes_words():
        raise ValueError(
            "the columns of counts are never pruned or merged, so text settings do not apply; "
            "give them to the vectorizer, or fit on texts"
        )


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)


def _seed_topics(given: Mapping[str, Sequence[str]] | FilePath | None) -> list[_core.SeedTopic]:
    if given is None:
        return []
    if isinstance(given, str | os.PathLike):
        return _core.read_seed_words(given)
    if not isinstance(given, Mapping):
        raise ValueError('seed_words takes a dict such as {"weather": ["rain", "wind"]}, or a file')
    return [_core.SeedTopic(str(name), listed(words)) for name, words in given.items()]


@contextmanager
def _stored(start: LDA | FilePath | None) -> Iterator[str | None]:
    """The path of a model, for as long as it is needed."""
    if isinstance(start, LDA):
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "start")
            start.save(path)
            yield path
    else:
        yield None if start is None else os.path.expanduser(start)


def _wrapped(fitted: _core.Fitted, files: list[str]) -> LDA:
    return LDA(fitted.topics)._adopt(fitted, [os.path.abspath(file) for file in files])


def load(path: FilePath) -> LDA:
    """Reads a run folder or a model file, whether Python or the command line wrote it.

    The model treats new text as its training text was. Its parameters, which apply only to a later
    fit, are the defaults apart from n_components.
    """
    path = os.path.expanduser(path)
    return _wrapped(_core.load(path), [path])


def load_mallet(state: FilePath, *, encoding: str = "") -> LDA:
    """Reads what MALLET's --output-state wrote. Topics keep their numbers."""
    state = os.path.expanduser(state)
    return _wrapped(_core.load_mallet(state, encoding), [state])


def plant(
    n_components: int | None = None,
    *,
    n_words: int | None = None,
    doc_topic_prior: float | None = None,
    topic_word_prior: float | None = None,
    random_state: RandomState = None,
) -> LDA:
    """A model with random topics over made-up words, whose generate() gives a known corpus."""
    options = filled(
        _core.PlantOptions(),
        n_components=n_components,
        n_words=n_words,
        doc_topic_prior=doc_topic_prior,
        topic_word_prior=topic_word_prior,
        seed=seed_of(random_state),
    )
    return _wrapped(_core.plant(options), [])
