"""polya-mpi must write the run that polya writes, and fail without hanging."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

FILES = ["model.polya", "corpus.polya", "assignments.polya"]
# For a container with few cores, whose processes cannot read each other's memory.
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    # Open MPI does not free all that it allocates.
    "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0",
}
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": ENVIRONMENT}


@pytest.fixture(scope="session")
def program(polya):
    path = polya.program.with_name("polya-mpi")
    if not path.exists() or not shutil.which("mpirun"):
        pytest.skip("polya-mpi is not built")
    return path


def on_ranks(ranks, program, *arguments):
    return ["mpirun", "-n", *map(str, [ranks, program, *arguments])]


def finish(command):
    return subprocess.run(command, stdin=subprocess.DEVNULL, timeout=120, check=False, **PIPES)


def contents(run):
    return [(run / name).read_bytes() for name in FILES]


def errors(result):
    assert result.returncode != 0
    return [line for line in result.stderr.splitlines() if line.startswith("error: ")]


@pytest.fixture(scope="session")
def imported(polya, tmp_path_factory):
    """Over two batches of tokens, so that messages to a rank come in several pieces."""
    folder = tmp_path_factory.mktemp("imported")
    polya("generate", "--documents", 6000, "--vocabulary", 500, "-o", folder / "text")
    polya("import", folder / "text", "--format", "tokens", "-o", folder / "corpus")
    return folder / "corpus"


@pytest.mark.parametrize(
    ("ranks", "threads", "topics"), [(1, 1, 10), (2, 2, 10), (3, 1, 250), (4, 1, 60)]
)
def test_ranks_write_the_same_run(polya, program, imported, tmp_path, ranks, threads, topics):
    job = ["train", imported, "-k", topics, "--iterations", 5]
    alone = polya(*job, "-o", tmp_path / "alone", "--threads", 1)
    result = finish(on_ranks(ranks, program, *job, "-o", tmp_path / "run", "--threads", threads))
    assert result.returncode == 0, result.stderr
    assert contents(tmp_path / "run") == contents(tmp_path / "alone")
    assert result.stdout == alone.stdout


def test_every_option_works_with_more_ranks_than_work(polya, program, sample, tmp_path):
    seeds = tmp_path / "seeds.txt"
    seeds.write_text("Space: planet telescope\nFood: butter garlic\n")
    first = [sample, "-k", 8, "--holdout", 0.1, "--chains", 2, "--seed-words", seeds]
    for name, job in [("first", first), ("second", [sample, "--from", tmp_path / "first"])]:
        command = ["train", *job, "--iterations", 30]
        alone = polya(*command, "-o", tmp_path / f"{name}-alone")
        result = finish(on_ranks(5, program, *command, "-o", tmp_path / name))
        assert result.returncode == 0, result.stderr
        assert contents(tmp_path / name) == contents(tmp_path / f"{name}-alone")
        assert result.stdout == alone.stdout


def ranks_of(mpirun):
    """The process ids of a job on this machine, in the order of their ranks."""
    children = Path(f"/proc/{mpirun.pid}/task/{mpirun.pid}/children")
    if not children.exists():
        mpirun.terminate()
        pytest.skip("this system does not list a process's children")
    return sorted(map(int, children.read_text().split()))


@pytest.mark.parametrize(
    ("victims", "stop", "resuming_ranks"),
    [([0], signal.SIGKILL, 2), ([2], signal.SIGKILL, 0), ([0, 1, 2], signal.SIGTERM, 0)],
)
def test_a_stopped_job_resumes_on_other_ranks(
    polya, program, sample, tmp_path, victims, stop, resuming_ranks
):
    # Either way the job lasts long enough to be stopped.
    sweeps, often = (300, ["--checkpoint-seconds", 0]) if stop == signal.SIGKILL else (2000, [])
    job = ["train", sample, "-k", 8, "--iterations", sweeps]
    polya(*job, "-o", tmp_path / "whole")
    job += ["-o", tmp_path / "run", "--resume"]
    with subprocess.Popen(on_ranks(3, program, *job, *often), **PIPES) as mpirun:
        next(line for line in mpirun.stderr if line.startswith("sweep"))
        ranks = ranks_of(mpirun)
        for victim in victims:
            os.kill(ranks[victim], stop)
        mpirun.communicate(timeout=60)
    assert mpirun.returncode != 0
    assert (tmp_path / "run" / "checkpoint.polya").exists()
    if resuming_ranks:
        assert finish(on_ranks(resuming_ranks, program, *job)).returncode == 0
    else:
        polya(*job)
    assert contents(tmp_path / "run") == contents(tmp_path / "whole")


def test_bad_input_gives_one_message(program, imported, tmp_path):
    (tmp_path / "cut").write_bytes(imported.read_bytes()[:-100])
    job = ["train", tmp_path / "cut", "-o", tmp_path / "run"]
    (message,) = errors(finish(on_ranks(3, program, *job)))
    assert "damaged" in message
    assert not (tmp_path / "run").exists()


@pytest.mark.plain_build
def test_one_rank_that_lacks_memory_gives_one_message(polya, program, tmp_path):
    (tmp_path / "text").write_text("a b c d\n" * 2_000_000)
    job = [program, "train", tmp_path / "text", "--format", "tokens", "-k", 50_000]
    job += ["--iterations", 1, "--threads", 1, "-o", tmp_path / "run"]
    capped = ["-n", "1", "prlimit", f"--as={400 << 20}", *map(str, job)]
    (message,) = errors(finish([*on_ranks(1, *job), ":", *capped]))
    assert "MB of memory on rank 1" in message
