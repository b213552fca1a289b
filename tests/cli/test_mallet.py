"""MALLET's files, both ways. With POLYA_MALLET set, against MALLET itself."""

import gzip
import os
import re
import shutil
import subprocess

import pytest

HEADER = "#doc source pos typeindex type topic\n#alpha : 0.5 0.5 \n#beta : 0.01\n"
STATE = HEADER + (
    "0 NA 0 0 pear 0\n0 NA 1 1 plum 0\n0 NA 2 0 pear 0\n"
    "2 NA 0 2 bolt 1\n2 NA 1 1 plum 1\n2 NA 2 2 bolt 1\n2 NA 3 0 pear 0\n"
)
AS_THEY_ARE = ["--keep-sequence", "--preserve-case", "--token-regex", r"\S+"]
AS_THEY_ARE += ["--line-regex", r"(?s)^(\S*)\t(\S*)\t(.*)$"]

# MALLET's command line prints no likelihood until it has sampled, so this asks its library.
ASK_MALLET = """
class Likelihood {
  public static void main(String[] arguments) throws Exception {
    var model = cc.mallet.topics.ParallelTopicModel.read(new java.io.File(arguments[0]));
    System.out.println(model.modelLogLikelihood() / model.totalTokens);
  }
}
"""


def imported(polya, folder, state):
    (folder / "state").write_text(state)
    polya("import-mallet", folder / "state", "-o", folder / "run")
    return folder / "run"


def likelihood(polya, run):
    return polya.json("info", run)["log_likelihood_per_token"]


def run_mallet(mallet, *arguments):
    command = [mallet, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stderr


def last_likelihood(log):
    return float(re.findall(r"LL/token: (\S+)", log)[-1])


def test_a_small_state_comes_back_as_it_was(polya, tmp_path):
    run = imported(polya, tmp_path, STATE)
    assert likelihood(polya, run) == pytest.approx(-2.525575, abs=1e-6)  # Worked out from ln Γ.
    polya("export", run, "mallet-state", "-o", tmp_path / "state.gz")
    assert gzip.decompress((tmp_path / "state.gz").read_bytes()).decode() == STATE
    counts = polya("export", run, "mallet-word-counts").stdout
    assert counts == "0 pear 0:3\n1 plum 1:1 0:1\n2 bolt 1:2\n"
    keys = polya("export", run, "mallet-topic-keys").stdout
    assert keys == "0\t0.5\tpear plum \n1\t0.5\tbolt plum \n"
    assert polya("export", run, "mallet-doc-topics").stdout.splitlines()[1] == "1\t2\t0.5\t0.5"


def test_sources_and_words_may_have_spaces(polya, tmp_path):
    run = imported(polya, tmp_path, HEADER + "0 my files/0 1.txt 0 0 ripe pear 1\n")
    assert polya("export", run, "mallet-corpus").stdout == "my_files/0_1.txt\tNA\tripe_pear\n"


def test_a_run_keeps_its_likelihood_through_a_state(polya, sample_run, tmp_path):
    polya("export", sample_run, "mallet-state", "-o", tmp_path / "state.gz")
    polya("import-mallet", tmp_path / "state.gz", "-o", tmp_path / "run")
    assert likelihood(polya, tmp_path / "run") == pytest.approx(likelihood(polya, sample_run))


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ("pear plum\n", "not a MALLET state"),
        (HEADER, "no tokens"),
        (STATE.replace("0.01", "NaN"), "positive"),
        (STATE + "2 NA 4 0 pear 2\n", "topic 2"),
        (STATE + "2 NA 5 0 pear 1\n", "position 4"),
        (STATE + "1 NA 0 0 pear 1\n", "out of order"),
        (STATE + "99999999999 NA 0 0 pear 1\n", "too many empty"),
        (STATE + "2 NA 4\n", "six fields"),
    ],
)
def test_a_bad_state_is_refused(polya, tmp_path, state, message):
    (tmp_path / "state").write_text(state)
    assert message in polya.fails("import-mallet", tmp_path / "state", "-o", tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.fixture(scope="module")
def resume(polya, mallet, sample_run, tmp_path_factory):
    """Runs MALLET on from the state of the sample's run."""
    folder = tmp_path_factory.mktemp("mallet")
    texts, data, state = (folder / name for name in ("texts", "data", "state.gz"))
    polya("export", sample_run, "mallet-corpus", "-o", texts)
    polya("export", sample_run, "mallet-state", "-o", state)
    run_mallet(mallet, "import-file", "--input", texts, "--output", data, *AS_THEY_ARE)
    start = ["train-topics", "--input", data, "--input-state", state, "--num-topics", 8]
    return lambda *options: run_mallet(mallet, *start, *options)


@pytest.mark.skipif(not shutil.which("javac"), reason="there is no Java compiler")
def test_mallet_gives_our_state_our_likelihood(polya, mallet, resume, sample_run, tmp_path):
    resume("--num-iterations", 0, "--output-model", tmp_path / "model")
    (tmp_path / "Likelihood.java").write_text(ASK_MALLET)
    places = ("class", "target/classes", "target/dependency/*", "lib/*")
    class_path = os.pathsep.join(str(mallet.parents[1] / place) for place in places)
    command = ["java", "-cp", class_path, tmp_path / "Likelihood.java", tmp_path / "model"]
    theirs = float(subprocess.run(command, check=True, capture_output=True).stdout)
    assert theirs == pytest.approx(likelihood(polya, sample_run), abs=1e-5)


def test_mallet_counts_our_state_as_we_do(polya, resume, sample_run, tmp_path):
    resume("--num-iterations", 0, "--word-topic-counts-file", tmp_path / "counts")
    theirs = (tmp_path / "counts").read_text(encoding="utf-8")
    ours = polya("export", sample_run, "mallet-word-counts").stdout
    # After reading a state, MALLET leaves equal counts in no set order.
    assert [set(line.split()) for line in ours.splitlines()] == [
        set(line.split()) for line in theirs.splitlines()
    ]


def test_we_give_mallets_state_its_likelihood(polya, resume, tmp_path):
    log = resume("--num-iterations", 10, "--output-state", tmp_path / "state.gz")
    polya("import-mallet", tmp_path / "state.gz", "-o", tmp_path / "run")
    assert likelihood(polya, tmp_path / "run") == pytest.approx(last_likelihood(log), abs=2e-5)
