"""polya train, as people run it."""

import csv
import io
import json
import math
import random
import re
import shutil
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path
from statistics import mean

import pytest


def model_bytes(run):
    return (run / "model.polya").read_bytes()


def top_words(polya, run):
    topics = polya.json("topics", run)
    return [{word["word"] for word in topic["words"]} for topic in topics]


def nmi(pairs):
    def entropy(values):
        return -sum(n / len(pairs) * math.log(n / len(pairs)) for n in Counter(values).values())

    apart = entropy(a for a, _ in pairs) + entropy(b for _, b in pairs)
    return 2 * (apart - entropy(pairs)) / apart


def agreement(polya, run, topics, column):
    rows = csv.DictReader(io.StringIO(polya("export", run, "doc-topics").stdout))
    largest = lambda row: max(range(topics), key=lambda k: float(row[f"topic_{k}"]))  # noqa: E731
    return nmi([(largest(row), row[column]) for row in rows])


def test_the_sample_gives_its_themes(polya, sample_run):
    assert agreement(polya, sample_run, 8, "theme") > 0.85


def test_options_reach_the_model(polya, sample, tmp_path):
    options = ["-k", 4, "--iterations", 7, "--alpha-sum", 2, "--beta", 0.03, "--fixed-priors"]
    result = polya("train", sample, *options, "-o", tmp_path / "run")
    info = polya.json("info", tmp_path / "run")
    assert (info["iterations"], info["alpha"], info["beta"]) == (7, [0.5] * 4, 0.03)
    assert "sweep 7/7" in result.stderr
    assert len(result.stdout.splitlines()) == 5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-k", 0], "topics"),
        (["-k", 50001], "topics"),
        (["--alpha", "nan"], "alpha"),
        (["--beta", 0], "beta"),
        (["--alpha", 1, "--alpha-sum", 1], "not both"),
        (["--iterations", 0], "--iterations"),
        (["--holdout", 1], "held-out"),
        (["--chains", 0], "chains"),
        (["--device", "tpu"], "cpu or cuda"),
    ],
)
def test_bad_options_are_refused_before_any_work(polya, sample, tmp_path, options, cause):
    message = polya.fails("train", sample, "-o", tmp_path / "run", *options)
    assert cause in message
    assert "vocabulary" not in message
    assert not (tmp_path / "run").exists()


def test_a_missing_gpu_is_named(polya, sample, tmp_path):
    command = ["train", sample, "-o", tmp_path / "run", "--device", "cuda"]
    assert "GPU" in polya.fails(*command, env={"CUDA_VISIBLE_DEVICES": ""})


def test_a_run_is_replaced_only_by_force_which_keeps_other_files(
    polya, sample, sample_run, tmp_path
):
    run = shutil.copytree(sample_run, tmp_path / "run")
    (run / "notes.txt").write_text("mine")
    assert "--force" in polya.fails("train", sample, "-k", 3, "-o", run)
    assert "topics: was 8, is now 3" in polya.fails("train", sample, "-k", 3, "-o", run, "--resume")
    assert "already finished" in polya("train", sample, "-k", 8, "-o", run, "--resume").stderr
    assert model_bytes(run) == model_bytes(sample_run)
    polya("train", sample, "-k", 3, "-o", run, "--force")
    assert polya.json("info", run)["topics"] == 3
    assert (run / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_resume_gives_the_same_model(polya, sample, tmp_path, stop):
    job = ["train", sample, "-k", 8, "--iterations", 6000]
    polya(*job, "-o", tmp_path / "whole")
    command = [polya.program, *map(str, job), "-o", tmp_path / "run"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("sweep"))
        process.send_signal(stop)
        assert "--resume" in process.stderr.read()
    assert process.returncode == 130
    assert "seed: was 1, is now 2" in polya.fails(
        *job, "-o", tmp_path / "run", "--resume", "--seed", 2
    )
    polya(*job, "-o", tmp_path / "run", "--resume", "--threads", 3)
    assert model_bytes(tmp_path / "run") == model_bytes(tmp_path / "whole")


def test_kills_at_any_moment_lose_nothing(polya, sample, tmp_path):
    job = ["train", sample, "-k", 8, "--iterations", 1500, "--chains", 2]
    polya(*job, "-o", tmp_path / "whole")
    job += ["-o", tmp_path / "run", "--resume"]
    moments = random.Random(1)
    for _ in range(100):
        command = [polya.program, *map(str, job), "--checkpoint-seconds", "0", "--quiet"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            time.sleep(moments.uniform(0, 0.08))
            process.kill()
        assert process.returncode in (0, -signal.SIGKILL)
    polya(*job)
    assert model_bytes(tmp_path / "run") == model_bytes(tmp_path / "whole")


@pytest.mark.parametrize(
    "text",
    [
        "Space: planet telescope orbit\nFood: butter garlic unheardof\n",
        "\ufeff# me\r\nSpace = Planet,Telescope, ORBIT\r\n\r\nFood\tbutter\tunheardof\r\n",
    ],
)
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_seed_words_anchor_named_topics(polya, sample, tmp_path, text, seed):
    (tmp_path / "seeds.txt").write_bytes(text.encode())
    options = ["-k", 8, "--seed", seed, "--seed-words", tmp_path / "seeds.txt"]
    result = polya("train", sample, *options, "-o", tmp_path / "run")
    assert "unheardof" in result.stderr
    assert "Space" in result.stdout.splitlines()[1]
    space, food, *_ = top_words(polya, tmp_path / "run")
    assert "astronomers" in space
    assert "salt" in food


@pytest.mark.parametrize(
    ("text", "cause"),
    [("planet orbit\n", "name: word"), ("odd: unheardof\n", '"odd"'), ("", "no topic")],
)
def test_unusable_seed_words_are_refused(polya, sample, tmp_path, text, cause):
    (tmp_path / "seeds.txt").write_text(text)
    assert cause in polya.fails(
        "train", sample, "--seed-words", tmp_path / "seeds.txt", "-o", tmp_path / "run"
    )


def test_chains_and_holdout_are_reported(polya, sample, sample_run, tmp_path):
    assert "stab" in polya("train", sample, "-k", 8, "--chains", 3, "-o", tmp_path / "a").stdout
    assert model_bytes(tmp_path / "a") == model_bytes(sample_run)
    result = polya("train", sample, "-k", 8, "--holdout", 0.1, "-o", tmp_path / "b")
    assert "held-out perplexity" in result.stderr


def test_going_on_adds_documents_and_words_and_keeps_numbers(polya, sample_run, tmp_path):
    text = "The telescope saw a quasar beyond the planet and its orbit, night {}."
    (tmp_path / "new.jsonl").write_text(
        "\n".join(json.dumps({"text": text.format(n)}) for n in range(4))
    )
    polya("train", tmp_path / "new.jsonl", "--from", sample_run, "-o", tmp_path / "more")
    polya("train", "--from", sample_run, "--iterations", 50, "-o", tmp_path / "longer")
    before = top_words(polya, sample_run)
    for run in ("more", "longer"):
        assert all(
            len(a & b) >= 6 for a, b in zip(before, top_words(polya, tmp_path / run), strict=True)
        )
    ids = [
        row.split(",")[0]
        for row in polya("export", tmp_path / "more", "doc-topics").stdout.splitlines()
    ]
    assert ids[-4:] == ["241", "242", "243", "244"]
    assert "\nquasar," in polya("export", tmp_path / "more", "topic-words").stdout
    assert "8 topics" in polya.fails("train", "--from", sample_run, "-k", 9, "-o", tmp_path / "bad")


def test_kos_reaches_mallets_likelihood(polya, corpora, tmp_path):
    job = ["train", corpora / "uci/docword.kos.txt.gz", "--vocab", corpora / "uci/vocab.kos.txt"]
    job += ["-k", 20, "--fixed-priors", "--iterations", 500, "-o", tmp_path / "run", "--force"]
    likelihoods = []
    for seed in range(1, 6):
        polya(*job, "--seed", seed)
        likelihoods.append(polya.json("info", tmp_path / "run")["log_likelihood_per_token"])
    assert -8.07 < mean(likelihoods) < -7.99


def test_newsgroup_posts_find_their_groups(polya, corpora, tmp_path):
    polya("train", corpora / "20ng.jsonl.gz", "-k", 20, "-o", tmp_path / "run")
    assert agreement(polya, tmp_path / "run", 20, "label") >= 0.5


def test_a_checkpoint_of_format_version_1_resumes(polya, tmp_path):
    """It was written before the last sweep of the second chain."""
    run = shutil.copytree(Path(__file__).with_name("checkpoint_version_1"), tmp_path / "run")
    job = [run / "text.tokens", "--format", "tokens", "-k", 2, "--iterations", 10, "--chains", 2]
    log = polya("train", *job, "-o", run, "--resume").stderr
    assert re.findall(r"chain \d of 2: sweep \d+", log) == ["chain 2 of 2: sweep 10"]
    first_three = [
        {word["word"] for word in topic["words"][:3]} for topic in polya.json("topics", run)
    ]
    assert sorted(first_three, key=min) == [{"ash", "elm", "oak"}, {"fig", "pear", "plum"}]
