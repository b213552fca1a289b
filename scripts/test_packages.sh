#!/usr/bin/env bash
# Installs the wheel, and then the last commit straight from git, each in a new virtual environment
# outside the checkout, and runs the main job in both. With ccache, neither compiles the library again.
#
#   scripts/test_packages.sh [WHEEL]   by default, one built from the system's libraries
source "$(dirname "$0")/common.sh"

root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if has ccache; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi

# check NAME REQUIREMENT
check() (
  say "Installing $2"
  python3 -m venv "$work/$1"
  cd "$work/$1"
  bin/pip install --quiet --disable-pip-version-check "$2"
  bin/polya train "$root/corpora/sample.jsonl" -k 8 -o run --quiet
  bin/python "$root/tests/packages/main_job.py" "$root/corpora/sample.jsonl" "$1"
)

if (($# == 0)); then
  scripts/build_wheel.sh --system
  # shellcheck disable=SC2012  # Wheels have plain names.
  set -- "$(ls -t dist/*.whl | head -n 1)"
fi
check wheel "$(realpath "$1")"

# pip clones into TMPDIR. A build folder at the same depth as ours gives ccache the same commands.
export TMPDIR=$work CCACHE_BASEDIR=$work SKBUILD_BUILD_DIR=build CMAKE_BUILD_PARALLEL_LEVEL=$cores
check source "git+file://$root"
