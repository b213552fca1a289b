"""Fixtures for the tests of the Python package, which pytest finds in build/python."""

import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import polya

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def cli():
    """Runs a command of the program that must succeed, and gives what it printed."""
    program = Path(os.environ.get("POLYA_BIN", ROOT / "build" / "polya")).resolve()

    def run(*arguments):
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def sample():
    return ROOT / "corpora" / "sample.jsonl"


@pytest.fixture(scope="session")
def frame(sample):
    return pd.read_json(sample, lines=True)


@pytest.fixture(scope="session")
def texts(frame):
    return frame["text"].tolist()


@pytest.fixture(scope="session")
def model(sample):
    """Eight topics of the sample. It is shared, so no test changes it."""
    return polya.LDA(8).fit(sample)
