"""Writing a fitted model out, for people and for other tools."""

import json
import os
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from polya import _core
from polya._estimator import Estimator
from polya._notebook import Report
from polya._options import listed
from polya._types import Documents, FilePath, Table


class Outputs(Estimator):
    def save(self, path: FilePath, *, force: bool = False) -> None:
        """Writes a run folder, which polya.load and every command read.

        A name that ends in ".polya" gets the model alone, without documents, as one file. So does
        a model that has no documents. Nothing is replaced without `force`.
        """
        path = os.path.expanduser(path)
        if self._fitted.has_documents and not path.endswith(".polya"):
            _core.save_run(self._fitted, path, force, self._texts_read())
        elif os.path.lexists(path) and not force:
            raise FileExistsError(f"{path} exists; pass force=True to replace it")
        else:
            _core.check_not_an_input(path, self._texts_read())
            _core.save_model(self._fitted, path)

    def report(
        self,
        path: FilePath | None = None,
        *,
        title: str | None = None,
        documents: bool = True,
        by: str | Sequence[str] | None = None,
        date_order: str = "",
    ) -> Report:
        """A page for exploring the topics. A notebook shows it, and `path` saves it.

        It quotes training documents; `documents=False` leaves out all text, ids and metadata.
        `by` picks the metadata to chart, and `date_order` ("dmy", "mdy", "ymd") reads its dates.
        """
        target = None if path is None else self._destination(path)
        options = _core.report_options(title, documents, listed(by), date_order, self._threads)
        html, notes = _core.report(self._fitted, options)
        _warn(notes)
        if target is not None:
            _core.write_file(target, html)
        return Report(html)

    def export(
        self,
        what: str,
        path: FilePath | None = None,
        *,
        format: str = "",
        top: int = 0,
        raw: bool = False,
        by_source: bool = False,
        by: str = "",
        period: str = "",
        date_order: str = "",
    ) -> Table | None:
        """As `polya export`: writes `path`, or without one returns the rows.

        `what` is "topic-words", "doc-topics", "shares" (with `by`, and perhaps `period`), or one of
        MALLET's files: "mallet-state", "mallet-corpus", "mallet-word-counts", "mallet-topic-keys"
        or "mallet-doc-topics". `format` is "csv", "tsv" or "json", by default from the name. `top`
        keeps only the largest entries, `by_source` sums passages, and `raw` writes text that a
        spreadsheet might run.
        """
        fitted, threads = self._fitted, self._threads
        grouping = _core.share_options(by, period, date_order, threads)
        if path is not None:
            options = _core.export_options(path, format, raw, top, by_source, threads)
            _warn(_core.export_file(self._destination(path), fitted, what, options, grouping))
            return None
        if what.startswith("mallet"):
            raise ValueError(f"{what} needs a path to write")
        options = _core.export_options("", "json", raw, top, by_source, threads)
        text, notes = _core.export_text(fitted, what, options, grouping)
        _warn(notes)
        return json.loads(text)

    def shares_by(self, column: str, *, period: str = "", date_order: str = "") -> Table:
        """Each topic's mean share by a column of the metadata, with n and a 95% interval.

        Dates are grouped by `period`: "day", "month", "quarter", "year", "decade" or "value".
        """
        return self.export("shares", by=column, period=period, date_order=date_order) or []

    def to_pyldavis(self, X: Documents = None, **options: Any) -> Any:
        """What pyLDAvis.display and pyLDAvis.save_html take, with Polya's topic numbers.

        Topic sizes come from `X`, or else from training. `options` go to pyLDAvis.prepare.
        Its page takes 0 for "no topic", so its slider leaves topic 0 alone; `start_index=1` shows
        every number one higher.
        """
        import pyLDAvis

        fitted = self._fitted
        if X is None:
            # pyLDAvis uses documents only to size the topics, so one for each topic says it all.
            shares, lengths = np.eye(fitted.topics), np.array(fitted.sizes)
        else:
            shares, tokens, _ = _core.infer(fitted, self._input(X), True, self._threads)
            lengths = np.array(tokens)
        # It divides by both, and an empty topic or an unused column of counts has 0.
        lengths, frequencies = (np.maximum(x, 1e-9) for x in (lengths, fitted.frequencies()))
        options = {"sort_topics": False, "start_index": 0, "n_jobs": 1} | options
        return pyLDAvis.prepare(
            fitted.topic_words(True), shares, lengths, fitted.words, frequencies, **options
        )

    def _destination(self, path: FilePath) -> str:
        path = os.path.expanduser(path)
        _core.check_not_an_input(path, self._files)
        return path

    def _texts_read(self) -> list[str]:
        """A model may be saved over the run or the file that it came from."""
        return [file for file in self._files if not _core.holds_model(file)]


def _warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
