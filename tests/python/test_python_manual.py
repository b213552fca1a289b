"""The manual's Python and C++ examples, run as they are printed."""

import re
import subprocess

import pytest


def examples(page, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    assert blocks
    return blocks


@pytest.mark.parametrize("page", ["python.md", "migrating.md"])
def test_python_examples_run(root, tmp_path, monkeypatch, page):
    (tmp_path / "corpora").symlink_to(root / "corpora")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(root / "docs" / page, "python"):
        exec(example, names)
    assert len(names["model"].top_words()) == 8


def test_the_cpp_example_builds_against_the_installed_library(root, sample, model, tmp_path):
    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    for name, language in (("CMakeLists.txt", "cmake"), ("example.cpp", "cpp")):
        (tmp_path / name).write_text(examples(root / "docs" / "cpp.md", language)[0])
    run("cmake", "--install", root / "build", "--prefix", tmp_path / "prefix")
    run("cmake", "-S", ".", "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}")
    run("cmake", "--build", "build")
    printed = run(tmp_path / "build" / "example", sample)
    assert [line.split() for line in printed.splitlines()] == model.top_words(5)
    assert "telescope" in run(tmp_path / "prefix" / "bin" / "polya", "topics", "topics.polya")


def test_the_mathematics_page_shows_what_the_command_prints(root, cli):
    (shown,) = examples(root / "docs" / "mathematics.md", "text")
    assert shown == cli("dirichlet", "--alpha", 2, "--counts", "7,2,0")
