#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test. Arguments go to CMake.
# Tests on large corpora run if POLYA_CORPORA names their folder, and those that call MALLET if
# POLYA_MALLET names its launcher.
source "$(dirname "$0")/common.sh"

install_packages build python test
configure_for_development "$@"
build

say "Testing the library"
ctest --test-dir build --output-on-failure --no-tests=error --parallel "$cores"

say "Testing the program, the Python package and the manual's examples"
pytest
