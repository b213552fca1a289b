"""Whatever holds documents in Python, as the library's input."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from numbers import Number
from typing import Any

import numpy as np

from polya import _core
from polya._counts import Counts
from polya._options import filled, listed
from polya._types import Documents, FilePath


class Files:
    """Files or folders, and how to read them. A bare path stands for `Files(path)`.

    The options are the command line's: `format` ("text", "csv", "tokens", "uci", ...; by default
    from the name), `text_column` (one or several), `id_column`, `vocab` (the words of a count
    format), `encoding`, and `per` ("file" or "line": what a document is in plain text).
    """

    def __init__(
        self,
        *paths: FilePath,
        format: str | None = None,
        text_column: str | Sequence[str] | None = None,
        id_column: str | None = None,
        vocab: FilePath | None = None,
        encoding: str | None = None,
        per: str | None = None,
    ) -> None:
        self._paths = [os.path.expanduser(path) for path in paths]
        self._vocab = listed(None if vocab is None else os.fspath(vocab))
        self._options = filled(
            _core.FileOptions(),
            format=format,
            text_columns=listed(text_column),
            id_column=id_column,
            vocab=vocab,
            encoding=encoding,
            per=per,
        )

    def _open(self) -> "Opened":
        for path in self._paths:
            if path != "-" and not os.path.exists(path):
                raise FileNotFoundError(
                    f"there is no file or folder {path[:100]!r}; to pass one text, put it in a list"
                )
        files = [os.path.abspath(path) for path in self._paths + self._vocab]
        return Opened(_core.open_files(self._paths, self._options), files)


@dataclass
class Opened:
    """Documents that can be read once."""

    input: _core.Input
    files: list[str] = field(default_factory=list)  # No output may replace these.
    counts: bool = False


def open_documents(
    data: Documents,
    *,
    vocabulary: Any = None,
    ids: Iterable[Any] | None = None,
    metadata: Any = None,
    model_words: Sequence[str] | None = None,
) -> Opened:
    """`model_words` is the vocabulary of the model that the documents are for, if there is one."""
    if hasattr(data, "columns") and (text := _text_column(data)) is not None:
        others = {name: data[name] for name in data.columns if name != text}
        own_ids = others.pop(_column_named("id", others), None)
        ids = own_ids if ids is None else ids
        data, metadata = data[text], others if metadata is None else metadata
    content = _classify(data)
    if vocabulary is not None and not isinstance(content, Counts):
        raise ValueError("vocabulary names the columns of counts; texts and tokens have their own")
    if isinstance(content, Files):
        if ids is not None or metadata is not None:
            raise ValueError("the ids and metadata of files come from their columns")
        return content._open()

    if isinstance(content, Counts):
        if vocabulary is None:
            vocabulary = getattr(data, "id2word", getattr(data, "columns", None))
        words, documents = content.rows(vocabulary, model_words)
        kind = _core.InputKind.COUNTS
    else:
        words, (kind, documents) = [], content
    rows = _rows(documents, ids, metadata)
    return Opened(_core.from_rows(kind, rows, words), counts=kind == _core.InputKind.COUNTS)


def _is_missing(value: Any) -> bool:
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _column_named(wanted: str, names: Iterable[Any]) -> Any:
    return next((name for name in names if str(name).strip().lower() == wanted), None)


def _text_column(frame: Any) -> Any:
    """The name of a data frame's column of text, or None if it is a table of counts."""
    others = [
        name for name in frame.columns if np.asarray(frame[name][:100]).dtype.kind not in "biuf"
    ]
    if not others:
        return None
    name = others[0] if len(frame.columns) == 1 else _column_named("text", others)
    if name is None:
        raise ValueError(f"pass the column that holds the text, such as frame[{others[0]!r}]")
    return name


def _classify(data: Documents) -> Files | Counts | tuple[_core.InputKind, Iterator[Any]]:
    if isinstance(data, Files):
        return data
    if isinstance(data, str | os.PathLike):
        return Files(data)
    if hasattr(data, "tocsr"):
        return Counts.from_sparse(data)
    if hasattr(data, "__array__"):
        data = np.asarray(data)
        if data.ndim > 1 and not any(isinstance(cell, str) for cell in data.flat[:100]):
            return Counts.from_dense(data)
        if data.shape[1:] == (1,):
            data = data[:, 0]
    if isinstance(data, Mapping | bytes) or not isinstance(data, Iterable):
        raise ValueError(f"expected a list of documents or a path, but got {type(data).__name__}")

    first, documents = _peek(iter(data))
    if isinstance(first, os.PathLike):
        return Files(*documents)
    if first is None or isinstance(first, str | bytes):
        return _core.InputKind.TEXT, map(_text, documents)
    if isinstance(first, Number):
        raise ValueError("documents cannot be bare numbers. Reshape your data to one row for each")
    if isinstance(first, Mapping):
        raise ValueError("a document cannot be a dict; pass its text, or a data frame")
    entry = next(iter(first))
    if isinstance(entry, Number):
        return Counts.from_dense(np.asarray(list(documents)))
    if isinstance(entry, tuple | list) and len(entry) == 2 and isinstance(entry[0], Number):
        return Counts.from_bags(() if _is_missing(bag) else bag for bag in documents)
    return _core.InputKind.TOKENS, map(_tokens, documents)


def _peek(documents: Iterator[Any]) -> tuple[Any, Iterator[Any]]:
    """The first document that shows what kind they are, and all of them."""
    seen = []
    for document in documents:
        if isinstance(document, Iterator):
            document = list(document)
        seen.append(document)
        if isinstance(document, str) or not (_is_missing(document) or _is_empty(document)):
            return document, chain(seen, documents)
    return None, repeat("", len(seen))


def _is_empty(document: Any) -> bool:
    return hasattr(document, "__len__") and len(document) == 0


def _text(value: Any) -> Any:
    """A spreadsheet's column of text may hold the odd number. The library refuses anything else."""
    if isinstance(value, str):
        return value
    return _cell(value) if _is_missing(value) or isinstance(value, Number) else value


def _tokens(document: Any) -> Any:
    if isinstance(document, str):
        raise ValueError(f"expected a list of tokens like the others, but got {document[:40]!r}")
    return () if _is_missing(document) else document


def _cell(value: Any) -> str:
    if _is_missing(value):
        return ""
    # pandas turns a column of years into floats as soon as one is missing.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _rows(documents: Iterator[Any], ids: Iterable[Any] | None, metadata: Any) -> Iterator[Any]:
    """(id, fields, content) for each document."""
    if ids is None and metadata is None:
        return zip(repeat(""), repeat(()), documents)
    if metadata is not None and not (isinstance(metadata, Mapping) or hasattr(metadata, "columns")):
        raise ValueError("metadata must be a data frame or a dict of columns")
    names = [] if metadata is None else list(getattr(metadata, "columns", metadata))
    columns = [("ids", ids)] + [(str(name), metadata[name]) for name in names]
    return _joined(documents, [(name, None if c is None else iter(c)) for name, c in columns])


def _joined(
    documents: Iterator[Any], columns: list[tuple[str, Iterator[Any] | None]]
) -> Iterator[Any]:
    end = object()
    for document in chain(documents, [end]):
        cells = []
        for name, values in columns:
            value = None if values is None else next(values, end)
            if values is not None and (value is end) != (document is end):
                raise ValueError(f"{name} must have one value for each document")
            cells.append((name, _cell(value)))
        if document is not end:
            yield cells[0][1], cells[1:], document
