"""Threads, signals, memory, files and notebooks."""

import gc
import html
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyLDAvis
import pytest
from jupyter_client.manager import run_kernel

import polya
from polya._notebook import Progress


def test_other_threads_run_during_a_fit_and_ctrl_c_stops_it(texts):
    # A job that a shell starts in the background ignores Ctrl-C, and Python then sets no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread needs the GIL to send the signal. Without either, this takes hours.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    model = polya.LDA(8, max_iter=100_000_000)
    with pytest.raises(KeyboardInterrupt):
        model.fit(texts)
    assert not hasattr(model, "components_")


def test_a_stopped_job_resumes_to_the_same_model(texts, tmp_path, monkeypatch):
    sweeps = []

    def stop_at_ten(_self, _label, sweep, _sweeps):
        sweeps.append(sweep)
        if sweep == 10:
            raise KeyboardInterrupt

    monkeypatch.setattr(Progress, "sweep", stop_at_ten)
    model = polya.LDA(8, max_iter=300, verbose=1)
    with pytest.raises(KeyboardInterrupt):
        model.fit(texts, run=tmp_path / "run")
    expected = polya.LDA(8, max_iter=300).fit(texts).components_
    for _ in range(2):
        model.fit(texts, run=tmp_path / "run", resume=True)
        assert np.array_equal(model.components_, expected)
    assert sweeps == list(range(1, 301))
    with pytest.raises(ValueError, match="seed"):
        model.set_params(random_state=2).fit(texts, run=tmp_path / "run", resume=True)


def test_threads_may_share_a_model(model, texts):
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda text: model.transform([text])[0], texts))
    assert np.array_equal(rows, model.transform(texts))


def test_an_iterator_may_call_the_model_that_reads_it(model, texts):
    chosen = (text for text in texts if model.transform([text])[0, 0] > 0.5)
    assert len(model.transform(chosen)) == (model.transform(texts)[:, 0] > 0.5).sum() > 0


def test_arrays_own_their_memory(texts):
    model = polya.LDA(8, max_iter=5).fit(texts)
    arrays = [model.components_[1:], model.transform(texts), polya.Dirichlet([1, 2]).mean()]
    copies = [array.copy() for array in arrays]
    del model
    gc.collect()
    polya.LDA(8, max_iter=6).fit(texts).transform(texts)
    assert all(map(np.array_equal, arrays, copies))


def test_library_errors_are_value_errors_and_os_errors(model, tmp_path):
    (tmp_path / "junk").write_text("not a model")
    with pytest.raises(ValueError, match="junk"):
        polya.load(tmp_path / "junk")
    with pytest.raises(OSError, match="missing"):
        polya.load(tmp_path / "missing")
    with pytest.raises(OSError):
        model.report(tmp_path / "junk" / "report.html")


@pytest.mark.parametrize("name", ["run", "model.polya"])
def test_a_saved_model_is_replaced_only_by_force(model, tmp_path, name):
    model.save(tmp_path / name)
    loaded = polya.load(tmp_path / name)
    with pytest.raises((ValueError, FileExistsError), match="force"):
        loaded.save(tmp_path / name)
    loaded.name_topics({0: "first"})
    loaded.save(tmp_path / name, force=True)
    assert polya.load(tmp_path / name).topic_names_[0] == "first"


def test_no_output_replaces_an_input(sample, tmp_path):
    corpus = shutil.copy(sample, tmp_path)
    words = tmp_path / "stop.txt"
    words.write_text("the\n")
    model = polya.LDA(2, max_iter=5, stop_words=words).fit(corpus, run=tmp_path / "run")
    for path in (corpus, words, tmp_path / "run" / "model.polya"):
        with pytest.raises(ValueError, match="is an input"):
            model.export("topic-words", path)
        with pytest.raises(ValueError, match="is an input"):
            model.report(path)
    with pytest.raises(ValueError, match="is an input"):
        polya.import_corpus(corpus, corpus)


def test_users_text_stays_text_in_a_notebook():
    model = polya.LDA(1).fit([["<script>", '"quoted"']])
    model.name_topics(["<img>"])
    assert "<script>" not in model._repr_html_() and "<img>" not in model._repr_html_()
    report = model.report()
    source = report._repr_html_().split('srcdoc="')[1].removesuffix('"></iframe>')
    assert '"' not in source and html.unescape(source) == report.html


def test_a_real_notebook_shows_a_bar_and_a_summary(root, sample, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(root / "build" / "python"))
    messages = []
    with run_kernel(extra_arguments=["--HistoryManager.enabled=False"]) as kernel:
        cell = f"import polya; polya.LDA(8, max_iter=50).fit({str(sample)!r})"
        kernel.execute_interactive(cell, output_hook=messages.append, timeout=120)
    shown = {m["msg_type"]: m["content"].get("data", {}).get("text/html") for m in messages}
    assert '<progress value="50" max="50">' in shown["update_display_data"]
    assert "telescope" in shown["execute_result"]


def test_pyldavis_keeps_the_topic_numbers(model, texts):
    prepared = model.to_pyldavis()
    assert prepared.topic_order == list(range(8))
    for topic, (best,) in enumerate(model.top_words(1)):
        assert prepared.sorted_terms(topic, _lambda=1)["Term"].iloc[0] == best
    shares = [100 * row["share"] for row in model.diagnostics()]
    assert list(prepared.topic_coordinates["Freq"]) == pytest.approx(shares)
    assert list(model.to_pyldavis(texts).topic_coordinates["Freq"]) == pytest.approx(shares, abs=1)
    assert "telescope" in pyLDAvis.prepared_data_to_html(prepared)
