"""Names for the types that many functions take or give."""

import os
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
FilePath: TypeAlias = str | os.PathLike[str]
RandomState: TypeAlias = int | np.random.RandomState | np.random.Generator | None

# A list of words, or the path of a file with one a line.
Words: TypeAlias = Iterable[str] | FilePath

# Texts, token lists, a count matrix, a bag-of-words corpus, a data frame, a path or Files.
Documents: TypeAlias = Any

# Rows with the same keys, as pandas.DataFrame and polars.DataFrame take them.
Table: TypeAlias = list[dict[str, Any]]
