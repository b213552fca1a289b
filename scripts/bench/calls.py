"""Times one call in Python, of Polya or of a peer, in a process of its own.

A call's parameters name what it needs of Given. That is made before the clock starts, so imports
and the making of a peer's model are not timed. everything.py runs this.
"""

import csv
import importlib
import inspect
import json
import pickle
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from common import Documents, read_tokens
from inputs import Inputs, Missing, read_records

Call = Callable[..., object]

MIN_DOCUMENTS = 5


class Given:
    """Any name that is not here is a module, with __ for a dot."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.out = inputs.scratch / "out"

    def need(self, name: str) -> Any:
        if name in dir(self):
            return getattr(self, name)
        return importlib.import_module(name.replace("__", "."))

    @cached_property
    def texts(self) -> list[str]:
        return [record["text"] for record in self.inputs.records()]

    @cached_property
    def some_texts(self) -> list[str]:
        return [record["text"] for record in read_records(self.inputs["some.jsonl"])]

    @cached_property
    def tokens(self) -> Documents:
        return read_tokens(self.inputs["tokens"])

    @cached_property
    def vectorizer(self) -> Any:
        return self.need("sklearn__feature_extraction__text").CountVectorizer(stop_words="english")

    @cached_property
    def matrix(self) -> Any:
        self.vectorizer.set_params(stop_words=None, analyzer=list)
        return self.vectorizer.fit_transform(self.tokens)

    @cached_property
    def counts(self) -> Any:
        return self.need("numpy").loadtxt(self.inputs["polya-counts"])

    @cached_property
    def settings(self) -> dict[str, Any]:
        return {"max_iter": self.inputs.sweeps or None, "n_jobs": self.inputs.threads}

    @cached_property
    def lda(self) -> Any:
        return self.need("polya").LDA(self.inputs.topics, **self.settings)

    @cached_property
    def model(self) -> Any:
        return self.need("polya").load(self.inputs["run"]).set_params(**self.settings)

    @cached_property
    def top_words(self) -> Documents:
        return self.model.top_words()

    @cached_property
    def dictionary(self) -> Any:
        return self.need("gensim__corpora").Dictionary([self.model.vocabulary_.tolist()])

    @cached_property
    def bags(self) -> list[Any]:
        return [self.dictionary.doc2bow(document) for document in self.tokens]

    @cached_property
    def gensim_model(self) -> Any:
        """It has Polya's topics."""
        phi = self.model.topic_words_[:, self.model.vocabulary_.argsort()]
        return as_gensim(self.dictionary, phi, self.model.doc_topic_prior_)

    @cached_property
    def gensim_file(self) -> str:
        self.gensim_model.save(str(self.out))
        return str(self.out)

    @cached_property
    def tomotopy_model(self) -> Any:
        return train_tomotopy(self.need("tomotopy"), self.tokens, self.inputs, 5)

    @cached_property
    def shares(self) -> Any:
        return self.model.doc_topics()

    @cached_property
    def tagger(self) -> Any:
        return self.need("fugashi").GenericTagger(self.need("ipadic").MECAB_ARGS + " -Owakati")

    @cached_property
    def jieba(self) -> Any:
        self.need("rjieba").cut("字典")  # The first call loads the dictionary.
        return self.need("rjieba")

    @cached_property
    def browser(self) -> Any:
        if not (driver := shutil.which("chromedriver")):
            raise Missing("chromedriver")
        webdriver = self.need("selenium__webdriver")
        options = webdriver.ChromeOptions()
        for flag in ("--headless=new", "--no-sandbox", "--window-size=1280,900"):
            options.add_argument(flag)
        return webdriver.Chrome(options=options, service=webdriver.ChromeService(driver))


def as_gensim(dictionary: Any, phi: Any, alpha: Any) -> Any:
    """A gensim model with these topics x words, in the dictionary's order."""
    from gensim.models import LdaModel

    model = LdaModel(None, len(alpha), dictionary, alpha=alpha, random_state=1)
    model.expElogbeta = phi.astype("float32", order="C")
    return model


def train_tomotopy(tomotopy: Any, tokens: Iterable[list[str]], inputs: Inputs, sweeps: int) -> Any:
    model = tomotopy.LDAModel(k=inputs.topics, min_df=MIN_DOCUMENTS, seed=1)
    for document in filter(None, tokens):
        model.add_doc(document)
    model.train(sweeps, workers=inputs.threads)
    return model


def read_column(path: Path, dialect: str) -> Iterator[str]:
    with path.open(encoding="utf-8", newline="") as rows:
        yield from (row["text"] for row in csv.DictReader(rows, dialect=dialect))


def read_lines(path: Path) -> Iterator[str]:
    """Compressed or not."""
    from smart_open import open as open_any

    with open_any(path, encoding="utf-8") as lines:
        yield from lines


def read_texts(path: Path) -> Iterable[str]:
    """As a user of a peer would, with Python's own readers."""
    if path.is_dir():
        return (file.read_text(encoding="utf-8") for file in path.iterdir())
    if path.suffix in (".csv", ".tsv"):
        return read_column(path, "excel" if path.suffix == ".csv" else "excel-tab")
    if path.suffix == ".json":
        return (record["text"] for record in json.loads(path.read_bytes()))
    if path.suffix == ".jsonl":
        return (record["text"] for record in read_records(path))
    return read_lines(path)


def open_page(browser: Any, file: Path) -> None:
    """To the first painted frame."""
    browser.get(file.resolve().as_uri())
    browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")


def run(call: Call, inputs: Inputs, file: Path | None) -> float:
    given = Given(inputs)
    names = inspect.signature(call).parameters
    arguments = [file if name == "file" else given.need(name) for name in names]
    start = time.perf_counter()
    call(*arguments)
    seconds = time.perf_counter() - start
    if "browser" in names:
        given.browser.quit()
    return seconds


def main() -> None:
    from jobs import JOBS

    name, who, inputs = pickle.loads(bytes.fromhex(sys.argv[1]))
    job = JOBS[name]
    call = job.ways()[who]
    assert callable(call)
    try:
        print(run(call, inputs, inputs[job.file] if job.file else None))
    except (ImportError, Missing):
        print("missing")


if __name__ == "__main__":
    main()
