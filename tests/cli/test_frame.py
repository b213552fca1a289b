"""What every command shares: help, errors, outputs and the terminal."""

import fcntl
import os
import pty
import re
import resource
import shutil
import signal
import struct
import subprocess
import termios
import unicodedata
from contextlib import suppress

import pytest


def on_terminal(polya, *arguments, columns=60, **environment):
    """All that a command writes to a terminal of that width."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
    command = [polya.program, *map(str, arguments)]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        output = b""
        with suppress(OSError):  # How Linux says that the other end has closed.
            while chunk := os.read(ours, 1 << 16):
                output += chunk
    os.close(ours)
    assert process.returncode == 0, output
    return output.decode()


def width(line):
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)


def test_every_command_has_help_with_examples(polya):
    commands = re.findall(r"^  ([a-z-]+)  +[A-Z]", polya("--help").stdout, re.MULTILINE)
    assert {"train", "topics", "export", "report", "info", "docs"} <= set(commands)
    for command in commands:
        text = polya(command, "--help").stdout
        assert text.startswith(f"Usage: polya {command} ")
        assert f"polya {command}" in text.partition("\nExamples:\n")[2]
        assert text == polya("help", command).stdout


def test_version(polya):
    assert re.fullmatch(r"polya \d+\.\d+\.\d+\n", polya("--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tpoics"], "did you mean 'topics'?"),
        (["topics", "run", "--js"], "did you mean '--json'?"),
        (["topics"], "RUN is missing"),
        (["topics", "run", "more"], "unexpected argument 'more'"),
        (["topics", "run", "-n", "0"], "at least 1"),
        (["topics", "run", "-n", "ten"], "ten"),
        (["topics", "run", "--rank", "frex", "--lambda", "0.5"], "--rank relevance"),
        (["export", "run", "doc-topic"], "did you mean 'doc-topics'?"),
        (["export", "run", "topic-words", "--by", "year"], "does not apply"),
        (["export", "run", "shares"], "--by"),
        (["docs", "run"], "--topic or --like"),
        (["report", "run"], "--output"),
    ],
)
def test_a_wrong_command_line_exits_with_2(polya, arguments, message):
    result = polya.run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_messages_carry_no_control_characters(polya):
    message = polya.fails("info", "no\x1b[2Jrun")
    assert "[2Jrun" in message
    assert "\x1b" not in message


def test_an_output_never_replaces_an_input(polya, sample_run, tmp_path):
    run = shutil.copytree(sample_run, tmp_path / "run")
    (tmp_path / "link").symlink_to(run / "model.polya")
    before = {file: file.read_bytes() for file in run.iterdir()}
    for target in [*before, tmp_path / "link"]:
        assert "is an input" in polya.fails("export", run, "doc-topics", "-o", target)
    assert {file: file.read_bytes() for file in run.iterdir()} == before
    for _ in range(2):
        polya("topics", run, "-o", run / "topics.txt")


def test_an_output_never_replaces_the_training_text(polya, sample, tmp_path):
    texts = shutil.copy(sample, tmp_path)
    polya("train", texts, "-k", 2, "--iterations", 5, "-o", tmp_path / "run")
    assert "is an input" in polya.fails("export", tmp_path / "run", "doc-topics", "-o", texts)


def test_failed_writes_are_errors_and_lose_nothing(polya, sample_run, tmp_path):
    for command in (["info"], ["export", "doc-topics"]):
        with open("/dev/full", "w") as full:
            assert "No space" in polya.fails(command[0], sample_run, *command[1:], stdout=full)

    old = tmp_path / "shares.csv"
    old.write_text("old")
    message = polya.fails(
        *["export", sample_run, "doc-topics", "-o", old],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert "shares.csv" in message
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_text() == "old"


def test_a_closed_pipe_ends_quietly(polya, sample_run):
    reader, writer = os.pipe()
    os.close(reader)
    result = polya.run("export", sample_run, "topic-words", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (-signal.SIGPIPE, "")


def test_topics_fit_a_terminal_and_have_colour_only_there(polya, tmp_path):
    texts = tmp_path / "texts.txt"
    words = " ".join(f"经济发展{i}" for i in range(12))
    texts.write_text(f"{words} bell\x7f\u009b\n" * 3, encoding="utf-8")
    run = tmp_path / "run"
    polya("train", texts, "--format", "tokens", "-k", 2, "--iterations", 5, "-o", run)
    polya("name", run, 0, "名\x1b]0;title\x07")

    assert "\x1b" not in polya("topics", run).stdout
    assert "\x1b[" in on_terminal(polya, "topics", run)
    plain = on_terminal(polya, "topics", run, NO_COLOR="1")
    assert "\x1b" not in plain
    assert 45 < max(map(width, plain.splitlines())) <= 60
    assert "\u009b" not in on_terminal(polya, "export", run, "topic-words")


def test_training_shows_a_bar_on_a_terminal_and_lines_elsewhere(polya, sample, tmp_path):
    train = ["train", sample, "-k", 4, "--iterations", 50, "--force", "-o", tmp_path / "run"]
    assert "░" in on_terminal(polya, *train)
    log = polya(*train).stderr
    assert re.search(r"^sweep 25/50, .*tokens/s, .* left", log, re.MULTILINE)
    assert not set(log) & set("░\r\x1b")
    assert "sweep 25" not in polya(*train, "--quiet").stderr
