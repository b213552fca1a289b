"""The main job, from an installed package. scripts/test_packages.sh runs it after `polya train`."""

import re
import sys
from importlib import metadata
from pathlib import Path

import numpy as np

import polya

corpus, kind = sys.argv[1:]
package = Path(polya.__file__).parent
assert package.is_relative_to(sys.prefix)
assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
assert polya.__version__ == metadata.version("polya-lda")
assert [re.match(r"\w+", line)[0] for line in metadata.requires("polya-lda")] == ["numpy"]

model = polya.LDA(n_components=8).fit(corpus)
assert np.array_equal(model.components_, polya.load("run").components_)
assert "telescope" in model.top_words()[model.transform(["A planet and its moon"]).argmax()]
assert model.perplexity(corpus) < model.n_features_in_ / 2
assert polya.tokenize(["北京大学的学生"], stop_words=[])[0][-1] == "学生"
model.report("report.html")
try:
    polya.load("report.html")
except ValueError as error:
    assert "report.html" in str(error)
else:
    raise AssertionError("a page was read as a model")

if kind == "wheel":
    loaded = set(
        re.findall(r"/\S+/lib(?:icu|tbb|hwy|csv|boost)\S+", Path("/proc/self/maps").read_text())
    )
    assert loaded and all(path.startswith(sys.prefix) for path in loaded), loaded
    licences = " ".join(
        str(file) for file in metadata.files("polya-lda") if "licenses" in file.parts
    )
    assert all(name in licences for name in ("icu", "tbb", "libcsv3/LGPL", "eigen", "nanobind"))
print(f"the installed {kind} runs the main job")
