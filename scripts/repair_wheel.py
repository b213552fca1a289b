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
COMMON_LICENCES = Path("/usr/share/common-licenses")
# The compiler's runtime, and the names of private copies.
RUNTIME = {"libstdc++.so.6": "libstdc++polya.so.6", "libgcc_s.so.1": "libgcc_polya.so.1"}
RUNTIME_VERSIONS = re.compile(rb"(?<=\0)(GLIBCXX|CXXABI|GCC)(?=_\d)")
# Every Linux has these, so auditwheel leaves them out.
EVERYWHERE = re.compile(r"lib(c|dl|m|pthread|rt|z)\.so")


def run(*command: object, **environment: str) -> str:
    words = [str(word) for word in command]
    return subprocess.check_output(words, text=True, env=os.environ | environment)


def libraries_of(binaries: Iterable[Path]) -> dict[str, Path]:
    """The shared libraries that the binaries load, by name."""
    found = re.findall(r"(\S+) => (/.*) \(", run("ldd", *binaries))
    return {name: Path(path).resolve() for name, path in found if not EVERYWHERE.match(name)}


def conda_licences(file: Path, conda: Path) -> tuple[str, list[Path], str]:
    """The package that owns `file`, its own licence files, and a text that names its licences."""
    for record in (conda / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text())
        if str(file.relative_to(conda)) in package["files"]:
            texts = list(Path(package["link"]["source"], "info", "licenses").rglob("*"))
            texts += [conda / name for name in package["files"] if "share/licenses/" in name]
            return package["name"], texts, re.sub(r"(\.0)?-(only|or-later)", "", package["license"])
    sys.exit(f"no package owns {file}")


def debian_licences(file: Path) -> tuple[str, list[Path], str]:
    """As conda_licences."""
    name = run("dpkg", "--search", f"*/{file.parent.name}/{file.name}").split(":")[0]
    notice = Path("/usr/share/doc", name, "copyright")
    return name, [notice], notice.read_text()


def add_licences(tree: Path, files: Iterable[Path], conda: Path | None) -> None:
    nanobind = [Path(f.locate()) for f in metadata.files("nanobind") or [] if f.name == "LICENSE"]
    packages = [("nanobind", nanobind, "")] + [
        conda_licences(file, conda)
        if conda and file.is_relative_to(conda)
        else debian_licences(file)
        for file in files
    ]
    for name, texts, notice in packages:
        # Packages name the common licences and leave out their text.
        cited = set(re.findall(r"[\w.-]*\w", notice))
        texts += [text for text in COMMON_LICENCES.iterdir() if text.name in cited]
        if not texts:
            sys.exit(f"found no licence for {name}")
        folder = next(tree.glob("*.dist-info")) / "licenses" / "bundled" / name
        folder.mkdir(parents=True, exist_ok=True)
        for text in filter(Path.is_file, texts):
            shutil.copyfile(text, folder / text.name)


def make_runtime_private(binaries: list[Path], libraries: dict[str, Path], stage: Path) -> None:
    """Copies the libraries to `stage`, with a C++ runtime that shares no name with the system's.

    An old system's runtime is too old for C++20, so the wheel brings its own. NumPy loads the
    system's into the same process, and two copies that share symbols corrupt each other's locales.
    """
    stage.mkdir()
    copies = [shutil.copyfile(path, stage / RUNTIME.get(n, n)) for n, path in libraries.items()]
    runtime = [libraries[name] for name in RUNTIME]
    listing = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", *runtime)
    symbols = {symbol.split("@")[0] for symbol in listing.split()}
    renames = stage / "renames.txt"
    renames.write_text("".join(f"{symbol} polya{symbol}\n" for symbol in sorted(symbols)))

    for binary in [*binaries, *copies]:
        run("strip", "--strip-debug", binary)
        # auditwheel would take these version names for demands on the system's runtime.
        binary.write_bytes(RUNTIME_VERSIONS.sub(lambda name: name[0].lower(), binary.read_bytes()))
        run("patchelf", "--remove-rpath", binary)
        for name, private in RUNTIME.items():
            run("patchelf", "--replace-needed", name, private, binary)
        run("patchelf", "--rename-dynamic-symbols", renames, binary)
    for private in RUNTIME.values():
        run("patchelf", "--set-soname", private, stage / private)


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
            libraries = {name: path for name, path in libraries.items() if name not in RUNTIME}
        else:
            make_runtime_private(binaries, libraries, work / "stage")
        headers = [(conda or Path("/usr")) / "include" / header for header in HEADERS]
        add_licences(tree, [*libraries.values(), *headers], conda)
        run("wheel", "pack", tree, "--dest-dir", work)
        repair = ["repair", "--plat", options.platform, "--wheel-dir", options.output]
        run("auditwheel", *repair, *work.glob("*.whl"), LD_LIBRARY_PATH=str(work / "stage"))


if __name__ == "__main__":
    main()
