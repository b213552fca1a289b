"""Nothing is lost to a kill, a full disk, a second writer or a careless command."""

import ctypes
import os
import random
import resource
import shutil
import subprocess
import time

import pytest

QUICK = ["-k", 2, "--iterations", 3, "--threads", 1]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def disk_of(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def obey_permissions():
    """Root may write anywhere, unless it gives that up."""
    drop_from_bounding_set, override_permissions = 24, 1
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(drop_from_bounding_set, override_permissions, 0, 0, 0)


@pytest.fixture
def run(sample_run, tmp_path):
    return shutil.copytree(sample_run, tmp_path / "run")


@pytest.mark.parametrize("full_at", ["model", "corpus", "checkpoint"])
def test_a_full_disk_leaves_the_previous_run(polya, run, full_at):
    before = contents(run)
    job = ["train", "-", "--format", "tokens", "-k", 2000, "--iterations", 3, "-o", run, "--force"]
    if full_at == "checkpoint":
        job += ["--checkpoint-seconds", 0]
    disk = disk_of(100 if full_at == "corpus" else 5000)
    assert f"{full_at}.polya" in polya.fails(*job, input="pear plum", **disk)
    assert contents(run) == before


@pytest.mark.parametrize(
    "command",
    ["name run 0 Fruit", "import SAMPLE -o run/old", "report run -o run/old"],
)
def test_a_full_disk_leaves_the_previous_file(polya, sample, run, command):
    (run / "old").write_text("old")
    before = contents(run)
    words = [sample if word == "SAMPLE" else word for word in command.split()]
    assert "cannot write" in polya.fails(*words, cwd=run.parent, **disk_of(1000))
    assert contents(run) == before


def test_a_read_only_folder_is_refused_before_any_work(polya, sample, run):
    before = contents(run)
    run.chmod(0o555)
    for command in (
        ["train", sample, *QUICK, "-o", run, "--force"],
        ["train", sample, *QUICK, "-o", run / "inner"],
        ["import", sample, "-o", run / "corpus"],
        ["name", run, 0, "Fruit"],
        ["report", run, "-o", run / "report.html"],
    ):
        message = polya.fails(*command, preexec_fn=obey_permissions)
        assert "Permission denied" in message
        assert "documents" not in message
    polya("export", run, "doc-topics", preexec_fn=obey_permissions)
    run.chmod(0o755)
    assert contents(run) == before


@pytest.mark.parametrize(
    "command",
    [
        "topics RUN",
        "docs RUN --topic 0",
        "infer RUN SAMPLE",
        "evaluate RUN",
        "export RUN mallet-state",
        "report RUN -o -",
        "tokenize SAMPLE",
        "train SAMPLE --iterations 1 -o run",
        "select SAMPLE -k 2,3 --iterations 1",
        "generate",
        "dirichlet --alpha 1,2",
        "--help",
    ],
)
def test_a_full_standard_output_is_an_error(polya, sample, sample_run, tmp_path, command):
    words = [{"SAMPLE": sample, "RUN": sample_run}.get(word, word) for word in command.split()]
    with open("/dev/full", "w") as full:
        assert "No space" in polya.fails(*words, stdout=full, cwd=tmp_path)


def test_closed_streams_spoil_no_file(polya, sample_run, tmp_path):
    export = ["export", sample_run, "shares", "--by", "year"]
    polya(*export, "-o", tmp_path / "a.csv", preexec_fn=lambda: os.close(2))
    assert (tmp_path / "a.csv").read_text() == polya(*export).stdout
    assert "standard output" in polya.fails(*export, preexec_fn=lambda: os.close(1))


def test_a_file_that_the_shell_appends_to_is_not_replaced(polya, sample_run, tmp_path):
    (tmp_path / "log").write_text("old\n")
    with open(tmp_path / "log", "a") as log:
        polya("topics", sample_run, "-o", "/dev/stdout", stdout=log)
    assert (tmp_path / "log").read_text() == "old\n" + polya("topics", sample_run).stdout


def test_a_replaced_file_stays_as_shared_as_it_was(polya, sample_run, tmp_path):
    (tmp_path / "a").touch()
    (tmp_path / "a").chmod(0o664)
    polya("topics", sample_run, "-o", tmp_path / "a", umask=0o077)
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o664


@pytest.mark.plain_build
def test_a_kill_while_replacing_leaves_the_old_run_or_the_new(polya, tmp_path):
    def job(seed):
        return ["train", f"{seed}.txt", *QUICK, "--quiet", "--force", "-o", "run"]

    def state():
        return polya("export", "run", "mallet-word-counts", cwd=tmp_path).stdout

    whole = []
    for seed, text in enumerate(["pear plum\nfig pear", "bolt nut\nnail\nnut"]):
        (tmp_path / f"{seed}.txt").write_text(text)
        begun = time.monotonic()
        polya(*job(seed), cwd=tmp_path)
        duration = time.monotonic() - begun
        whole.append(state())
    moments = random.Random(1)
    for _ in range(100):
        command = [polya.program, *map(str, job(1 - whole.index(state())))]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
            time.sleep(moments.uniform(0.3, 1.1) * duration)
            process.kill()
    assert state() in whole
    polya(*job(0), cwd=tmp_path)
    assert len(contents(tmp_path / "run")) == 4


def test_a_second_writer_is_refused_and_readers_are_not(polya, sample, run):
    before = contents(run)
    first = [polya.program, "train", "-", *map(str, QUICK), "-o", run, "--force", "--quiet"]
    with subprocess.Popen(first, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        process.stdin.write(b"pear plum\n" * 100_000)  # It has the lock once it reads.
        for flag in ("--force", "--resume"):
            assert "another Polya" in polya.fails("train", sample, "-o", run, flag)
        assert "another Polya" in polya.fails("name", run, 0, "Fruit")
        assert polya.json("info", run)["topics"] == 8
    assert process.returncode == 0
    assert polya.json("info", run)["documents"] == 100_000
    assert contents(run).keys() == before.keys()


def test_a_run_among_its_own_documents_can_be_resumed(polya, tmp_path):
    (tmp_path / "a.txt").write_text("pear plum")
    job = ["train", tmp_path, *QUICK, "-o", tmp_path / "run", "--resume"]
    polya(*job)
    assert "already finished" in polya(*job).stderr


@pytest.mark.parametrize(
    ("options", "victim"),
    [
        (["a.txt"], "a.txt"),
        (["letters"], "letters/b.txt"),
        (["a.txt", "--stop-words=a.ldac.vocab"], "a.ldac.vocab"),
        (["a.ldac"], "a.ldac.vocab"),
    ],
)
def test_no_output_replaces_what_a_run_was_made_from(polya, tmp_path, options, victim):
    (tmp_path / "letters").mkdir()
    files = {"a.txt": "pear", "letters/b.txt": "plum", "a.ldac": "1 0:2", "a.ldac.vocab": "fig"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    polya("train", *options, *QUICK, "-o", "runs/one", cwd=tmp_path)
    export = ["export", ".", "doc-topics", "-o"]
    assert "is an input" in polya.fails(*export, f"../../{victim}", cwd=tmp_path / "runs/one")
    assert (tmp_path / victim).read_text() == files[victim]
    (tmp_path / "2").mkdir()  # As -k is.
    for output in ("shares.csv", "../../shares.csv", "../../2/shares.csv") * 2:
        polya(*export, output, cwd=tmp_path / "runs/one")


def test_no_output_replaces_part_of_another_run(polya, sample_run, run):
    assert "part of a run" in polya.fails("topics", sample_run, "-o", run / "corpus.polya")
    assert contents(run) == contents(sample_run)


def test_a_model_holds_no_text_id_metadata_or_path(polya, tmp_path):
    folder = tmp_path / "PRIVATE"
    folder.mkdir()
    (folder / "a.csv").write_text("id,text,PRIVATE\nPRIVATE-1,the pear and the plum,PRIVATE\n")
    (folder / "stop.txt").write_text("fig")
    (folder / "seeds.txt").write_text("fruit: pear")
    lists = ["--add-stop-words", folder / "stop.txt", "--seed-words", folder / "seeds.txt"]
    polya("train", folder / "a.csv", *lists, *QUICK, "-o", folder / "run")
    for secret in (b"PRIVATE", b"the pear"):
        assert secret in (folder / "run/corpus.polya").read_bytes()
        assert secret not in (folder / "run/model.polya").read_bytes()


def test_going_on_from_a_missing_run_is_refused(polya, tmp_path):
    assert "nowhere" in polya.fails("train", "--from", "nowhere", *QUICK, "-o", "run", cwd=tmp_path)
