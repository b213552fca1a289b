"""Python's spellings of options, as the library's."""

import os
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from polya import _core
from polya._types import RandomState, Words

Options = TypeVar("Options")


def filled(options: Options, **values: Any) -> Options:
    """Sets fields of the library's options. None leaves the library's default."""
    for name, value in values.items():
        try:
            if value is not None:
                setattr(options, name, value.item() if isinstance(value, np.generic) else value)
        except TypeError:
            raise ValueError(f"{value!r} is not a valid value for {name}") from None
    return options


def seed_of(random_state: RandomState) -> int:
    if random_state is None:
        return _core.DEFAULT_SEED
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(4), "little")
    if not isinstance(random_state, Integral) or not 0 <= random_state < 2**64:
        raise ValueError(f"random_state must be a whole number from 0, not {random_state!r}")
    return int(random_state)


def threads_of(n_jobs: int | None) -> int:
    """The library's 0 is every core. Negative numbers count back from that, as in joblib."""
    if n_jobs is None or n_jobs == -1:
        return 0
    if not isinstance(n_jobs, Integral):
        raise ValueError(f"n_jobs must be a whole number or None, not {n_jobs!r}")
    return int(n_jobs) if n_jobs >= 0 else max(1, (os.cpu_count() or 1) + 1 + int(n_jobs))


def listed(names: Any) -> list[str]:
    """No name, one name or several."""
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def words_of(words: Words | None, name: str) -> list[str]:
    if not isinstance(words, str | os.PathLike):
        return listed(words)
    if not os.path.exists(words):
        raise FileNotFoundError(
            f"{name} takes a list of words or a file of them, and there is no file {str(words)!r}"
            + ("; for a built-in list, use language=" if "stop" in name else "")
        )
    return _core.read_word_list(words)
