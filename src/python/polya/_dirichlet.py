"""The Dirichlet, multinomial and Polya distributions. Bad arguments raise ValueError."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from polya import _core
from polya._options import seed_of
from polya._types import Floats, RandomState


def _array(values: ArrayLike, dimensions: int = 1) -> Any:
    array = np.array(values, dtype=np.float64, order="F")
    if array.ndim != dimensions:
        raise ValueError(f"expected a {dimensions}-D array, but got the shape {array.shape}")
    return array


class Dirichlet:
    """Dir(alpha): a distribution over two or more shares that sum to 1.

    With two or three components, a notebook shows its density.
    """

    def __init__(self, alpha: ArrayLike) -> None:
        self._alpha: Floats = _array(alpha)
        self._core = _core.Dirichlet(self._alpha)

    @property
    def alpha(self) -> Floats:
        """One positive value for each component."""
        return self._alpha.copy()

    def log_density(self, shares: ArrayLike) -> float:
        """The log density at a point. It may be infinite where a share is 0."""
        return self._core.log_density(_array(shares))

    def mean(self) -> Floats:
        """alpha / sum(alpha)."""
        return self._core.mean()

    def mode(self) -> Floats | None:
        """The densest point; None if some alpha is below 1, or all are 1."""
        return self._core.mode()

    def covariance(self) -> Floats:
        """The covariance matrix of the shares."""
        return self._core.covariance()

    def marginal(self, component: int) -> tuple[float, float]:
        """The parameters (a, b) of one share's Beta distribution."""
        return self._core.marginal(component)

    def interval(self, component: int, level: float = 0.95) -> tuple[float, float]:
        """The interval that holds one share with the probability `level`, between equal tails."""
        return self._core.interval(component, level)

    def draw(self, n: int = 1, random_state: RandomState = None) -> Floats:
        """`n` draws, one a row. The default seed is a constant."""
        return self._core.draw(n, seed_of(random_state))

    def posterior(self, counts: ArrayLike) -> "Dirichlet":
        """Dir(alpha + counts)."""
        return Dirichlet(self._core.posterior(_array(counts)))

    def predictive(self, counts: ArrayLike) -> Floats:
        """The chances of the next draw after seeing the counts."""
        return self._core.predictive(_array(counts))

    def svg(self, counts: ArrayLike | None = None) -> str:
        """A picture of the density of two or three components, and of the posterior."""
        return self._core.svg(None if counts is None else _array(counts))

    def _repr_svg_(self) -> str | None:
        return self.svg() if len(self._alpha) <= 3 else None

    def __repr__(self) -> str:
        return f"Dirichlet({self._alpha.tolist()})"

    def __reduce__(self) -> tuple[type["Dirichlet"], tuple[Floats]]:
        return Dirichlet, (self._alpha,)


def multinomial_log_pmf(counts: ArrayLike, shares: ArrayLike) -> float:
    """The log probability of the counts, given the shares."""
    return _core.multinomial_log_pmf(_array(counts), _array(shares))


def multinomial_mle(counts: ArrayLike) -> Floats:
    """The shares under which the counts are likeliest."""
    return _core.multinomial_mle(_array(counts))


def polya_sequence_log_probability(counts: ArrayLike, prior: Dirichlet | ArrayLike) -> float:
    """The log probability of one particular sequence with these counts."""
    return _core.polya_sequence_log_probability(_array(counts), _compiled(prior))


def polya_counts_log_probability(counts: ArrayLike, prior: Dirichlet | ArrayLike) -> float:
    """The log probability of the counts in any order: the Dirichlet-multinomial's pmf."""
    return _core.polya_counts_log_probability(_array(counts), _compiled(prior))


def _compiled(prior: Dirichlet | ArrayLike) -> _core.Dirichlet:
    return (prior if isinstance(prior, Dirichlet) else Dirichlet(prior))._core


class PolyaFit(NamedTuple):
    """A fitted prior. If it has not converged, only alpha's proportions mean something."""

    prior: Dirichlet
    log_likelihood: float
    converged: bool


def fit_polya(rows: ArrayLike) -> PolyaFit:
    """The prior under which the rows of counts are likeliest, by Minka's fixed point."""
    alpha, log_likelihood, converged = _core.fit_polya(_array(rows, 2))
    return PolyaFit(Dirichlet(alpha), log_likelihood, converged)
