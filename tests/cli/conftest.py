"""Fixtures for the tests that run the built program."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Polya:
    """Runs the program: `polya("topics", run, "-n", 5).stdout`."""

    def __init__(self, program):
        self.program = program

    def run(self, *arguments, **options):
        """Runs it whatever comes of it. Options are those of subprocess.run."""
        captured = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        options = captured | {"timeout": 300} | options
        return subprocess.run([self.program, *map(str, arguments)], check=False, **options)

    def __call__(self, *arguments, **options):
        """Runs a command that must succeed."""
        result = self.run(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result

    def json(self, *arguments, **options):
        """Runs a command with --json, and parses what it prints."""
        return json.loads(self(*arguments, "--json", **options).stdout)

    def fails(self, *arguments, **options):
        """Runs a command that must be refused, not crash, and returns its message."""
        result = self.run(*arguments, **options)
        assert result.returncode in (1, 2), result
        assert "error: " in result.stderr
        return result.stderr


def path_from_environment(name):
    if not os.environ.get(name):
        pytest.skip(f"{name} is not set")
    return Path(os.environ[name]).resolve()


@pytest.fixture(scope="session")
def polya():
    program = Path(os.environ.get("POLYA_BIN", ROOT / "build" / "polya")).resolve()
    assert program.is_file(), f"{program} is missing; build it, or set POLYA_BIN"
    return Polya(program)


@pytest.fixture(scope="session")
def sample():
    """The sample corpus."""
    return ROOT / "corpora" / "sample.jsonl"


@pytest.fixture(scope="session")
def sample_run(polya, sample, tmp_path_factory):
    """A run of 8 topics on the sample. It is shared, so a test copies it before changing it."""
    run = tmp_path_factory.mktemp("sample") / "run"
    polya("train", sample, "-k", 8, "-o", run)
    return run


@pytest.fixture(scope="session")
def corpora():
    """The folder of large corpora."""
    return path_from_environment("POLYA_CORPORA")


@pytest.fixture(scope="session")
def mallet():
    """MALLET's launcher, bin/mallet."""
    return path_from_environment("POLYA_MALLET")
