"""Bundles a wheel's libraries with auditwheel, and adds their licences. See build_wheel.sh."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

# Libraries that are compiled in, each by one of its headers.
HEADERS = ["eigen3/Eigen/Core", "nlohmann/json.hpp", "rapidjson/reader.h", "tsl/robin_map.h"]
RUNTIME = "libstdc++.so.6"
PRIVATE_RUNTIME = "libstdc++polya.so.6"
# Every Linux has these, so auditwheel leaves them out.
EVERYWHERE = re.compile(r"lib(c|dl|gcc_s|m|pthread|rt|z)\.so")


def run(*command: object, **environment: str) -> str:
    words = [str(word) for word in command]
    return subprocess.check_output(words, text=True, env=os.environ | environment)


def libraries_of(binaries: Iterable[Path]) -> dict[str, Path]:
    """The shared libraries that the binaries load, by name."""
    found = re.findall(r"(\S+) => (/.*) \(", run("ldd", *binaries))
    return {name: Path(path).resolve() for name, path in found if not EVERYWHERE.match(name)}


def licences_of(file: Path, conda: Path | None) -> dict[Path, Path]:
    """The licence files of the package that owns `file`, and the name to give each."""
    if conda is not None and file.is_relative_to(conda):
        for record in (conda / "conda-meta").glob("*.json"):
            package = json.loads(record.read_text())
            if str(file.relative_to(conda)) in package["files"]:
                folder = Path(package["link"]["source"], "info", "licenses")
                texts = (text for text in folder.rglob("*") if text.is_file())
                return {text: package["name"] / text.relative_to(folder) for text in texts}
        return {}
    name = run("dpkg", "--search", f"*/{file.parent.name}/{file.name}").split(":")[0]
    notice = Path("/usr/share/doc", name, "copyright")
    cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text())
    return {text: Path(name, text.name) for text in map(Path, [notice, *cited]) if text.is_file()}


def add_licences(tree: Path, files: Iterable[Path], conda: Path | None) -> None:
    nanobind = next(file for file in metadata.files("nanobind") or [] if file.name == "LICENSE")
    texts = [(Path(nanobind.locate()), Path("nanobind", "LICENSE"))]
    for file in files:
        if not (found := licences_of(file, conda)):
            sys.exit(f"found no licence for {file}")
        texts += found.items()
    for text, name in texts:
        target = next(tree.glob("*.dist-info")) / "licenses" / "bundled" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(text, target)


def make_runtime_private(binaries: list[Path], libraries: dict[str, Path], stage: Path) -> None:
    """Copies the libraries to `stage`, with a C++ runtime that shares no name with the system's.

    An old system's runtime is too old for C++20, so the wheel brings its own. NumPy loads the
    system's into the same process, and two copies that share symbols corrupt each other's locales.
    """
    stage.mkdir()
    for name, path in libraries.items():
        copy = stage / (PRIVATE_RUNTIME if name == RUNTIME else name)
        binaries = [*binaries, Path(shutil.copyfile(path, copy))]
    listing = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", libraries[RUNTIME])
    symbols = {symbol.split("@")[0] for symbol in listing.split()}
    renames = stage / "renames.txt"
    renames.write_text("".join(f"{symbol} polya{symbol}\n" for symbol in sorted(symbols)))

    run("patchelf", "--set-soname", PRIVATE_RUNTIME, stage / PRIVATE_RUNTIME)
    for binary in binaries:
        run("patchelf", "--remove-rpath", binary)
        if binary.name != PRIVATE_RUNTIME and RUNTIME not in run(
            "patchelf", "--print-needed", binary
        ):
            continue
        run("strip", "--strip-debug", binary)
        # auditwheel would take these version names for demands on the system's runtime.
        content = re.sub(
            rb"(?<=\0)(GLIBCXX|CXXABI)(?=_\d)", lambda m: m[0].lower(), binary.read_bytes()
        )
        binary.write_bytes(content)
        run("patchelf", "--replace-needed", RUNTIME, PRIVATE_RUNTIME, binary)
        run("patchelf", "--rename-dynamic-symbols", renames, binary)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--conda", type=Path, help="the environment that it was built in")
    parser.add_argument("--platform", default="auto")
    options = parser.parse_args()
    conda = options.conda and options.conda.resolve()

    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        run("wheel", "unpack", options.wheel, "--dest", work)
        (tree,) = work.iterdir()
        binaries = [*tree.glob("polya/*.so"), tree / "polya" / "bin" / "polya"]
        libraries = libraries_of(binaries)
        if conda is None:
            del libraries[RUNTIME]
        else:
            make_runtime_private(binaries, libraries, work / "stage")
        headers = [(conda or Path("/usr")) / "include" / header for header in HEADERS]
        add_licences(tree, [*libraries.values(), *headers], conda)
        run("wheel", "pack", tree, "--dest-dir", work)
        repair = ["repair", "--plat", options.platform, "--wheel-dir", options.output]
        run("auditwheel", *repair, *work.glob("*.whl"), LD_LIBRARY_PATH=str(work / "stage"))


if __name__ == "__main__":
    main()
