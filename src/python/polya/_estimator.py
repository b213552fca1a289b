"""What scikit-learn expects of an estimator, without depending on it."""

import importlib
import inspect
import sys
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from polya import _core
from polya._input import Opened, open_documents
from polya._options import threads_of
from polya._types import Documents, Floats

Self = TypeVar("Self", bound="Estimator")


class NotFittedError(ValueError, AttributeError):
    """The model has not been fitted. Once scikit-learn is imported, it is that library's too."""


def _not_fitted() -> NotFittedError:
    theirs = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", None)
    kind = type("NotFittedError", (NotFittedError, theirs), {}) if theirs else NotFittedError
    return kind("this model is not fitted yet; call fit, or use polya.load")


class Estimator:
    """Parameters, pickling and the fitted state, which the other parts of LDA share."""

    n_jobs: int | None
    _state: _core.Fitted
    _words: tuple[str, ...]
    _files: list[str]  # What the model was read or trained from.

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self: Self, **params: Any) -> Self:
        """Changes constructor arguments, for the next fit."""
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"Invalid parameter {min(unknown)!r} for {type(self).__name__}")
        vars(self).update(params)
        return self

    def set_output(self: Self, *, transform: str | None = None) -> Self:
        """Makes transform give a "pandas" or "polars" data frame, or by "default" an array."""
        if transform not in (None, "default", "pandas", "polars"):
            raise ValueError(f"transform must be default, pandas or polars, not {transform!r}")
        if transform is not None:
            self._sklearn_output_config = {"transform": transform}  # The name that clone copies.
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """The names of transform's columns: topic_0, topic_1, ..."""
        return np.array([f"topic_{k}" for k in range(self._fitted.topics)], dtype=object)

    def _as_output(self, shares: Floats, data: Documents) -> Any:
        kind = getattr(self, "_sklearn_output_config", {}).get("transform", "default")
        if kind == "default":
            return shares
        frame = importlib.import_module(kind).DataFrame
        names = list(self.get_feature_names_out())
        if kind == "polars":
            return frame(shares, schema=names, orient="row")
        indexed = hasattr(data, "iloc") and len(data) == len(shares)
        return frame(shares, columns=names, index=data.index if indexed else None)

    @property
    def _fitted(self) -> _core.Fitted:
        if not self.__sklearn_is_fitted__():
            raise _not_fitted()
        return self._state

    @property
    def _threads(self) -> int:
        return threads_of(self.n_jobs)

    def _adopt(self: Self, fitted: _core.Fitted, files: list[str]) -> Self:
        self.__dict__ = self._without_caches()
        self._state, self._words, self._files = fitted, tuple(fitted.words), files
        return self

    def _open(self, data: Documents, vocabulary: Any = None) -> Opened:
        if not self.__sklearn_is_fitted__():
            raise _not_fitted()
        return open_documents(data, vocabulary=vocabulary, model_words=self._words)

    def _input(self, data: Documents) -> _core.Input | None:
        """None stands for the training documents."""
        return None if data is None else self._open(data).input

    def _without_caches(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the model file, and so none of the training documents."""
        state = self._without_caches()
        if self.__sklearn_is_fitted__():
            del state["_words"], state["_files"]
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder, "model.polya")
                _core.save_model(self._state, file)
                state["_state"] = file.read_bytes()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "_state" in state:
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder, "model.polya")
                file.write_bytes(state["_state"])
                self._adopt(_core.load(file), [])

    def __repr__(self) -> str:
        changed = (
            f"{name}={value!r}"
            for name, parameter in inspect.signature(type(self)).parameters.items()
            if repr(value := getattr(self, name)) != repr(parameter.default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_state")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(),
            input_tags=InputTags(sparse=True, positive_only=True),
        )
