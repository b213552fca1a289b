"""Fast LDA topic modelling by collapsed Gibbs sampling.

model = polya.LDA(n_components=50).fit(texts)
model.top_words(10)
model.transform(new_texts)
model.report("report.html")
"""

from polya._core import VERSION
from polya._dirichlet import (
    Dirichlet,
    PolyaFit,
    fit_polya,
    multinomial_log_pmf,
    multinomial_mle,
    polya_counts_log_probability,
    polya_sequence_log_probability,
)
from polya._estimator import NotFittedError
from polya._input import Files
from polya._lda import LDA, load, load_mallet, plant
from polya._notebook import Report
from polya._tools import Selection, import_corpus, select, tokenize

__version__: str = VERSION
__all__ = [
    "LDA",
    "Dirichlet",
    "Files",
    "NotFittedError",
    "PolyaFit",
    "Report",
    "Selection",
    "fit_polya",
    "import_corpus",
    "load",
    "load_mallet",
    "multinomial_log_pmf",
    "multinomial_mle",
    "plant",
    "polya_counts_log_probability",
    "polya_sequence_log_probability",
    "select",
    "tokenize",
]
