"""A corpus whose tokens take more than the memory that the program may have."""

import resource

import pytest

MB = 1 << 20
DOCUMENTS = 20_000
LENGTH = 1000  # At four bytes a token, the corpus takes 80 MB.

pytestmark = pytest.mark.plain_build


def capped(megabytes):
    limit = (megabytes * MB, megabytes * MB)
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, limit)}


def test_it_is_imported_copied_and_inferred_in_less_and_trained_in_little_more(polya, tmp_path):
    (tmp_path / "text").write_text(("a b c d " * (LENGTH // 4) + "\n") * DOCUMENTS)
    corpus, copy, run = (tmp_path / name for name in ("corpus", "copy", "run"))
    one = ["--threads", 1]
    polya("import", tmp_path / "text", "--format", "tokens", *one, "-o", corpus, **capped(60))
    assert corpus.stat().st_size > 75 * MB
    polya("import", corpus, *one, "-o", copy, **capped(60))
    assert copy.read_bytes() == corpus.read_bytes()

    train = ["train", corpus, "-k", 2, "--iterations", 1, *one, "-o", run]
    assert "MB of memory" in polya.fails(*train, **capped(60))
    polya(*train, **capped(130))
    shares = polya("infer", run, corpus, *one, **capped(60)).stdout
    assert len(shares.splitlines()) == DOCUMENTS + 1
