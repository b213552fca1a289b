#!/usr/bin/env bash
# Builds with Clang's sanitizers, in a folder of its own, and runs the tests under them.
#
#   scripts/sanitize.sh address   the library and the program, for memory errors and undefined behaviour
#   scripts/sanitize.sh thread    the sampler, for data races
source "$(dirname "$0")/common.sh"

check_memory() {
  install_packages python
  install_python_packages
  build
  ctest --test-dir "$build_dir" --output-on-failure --no-tests=error --parallel "$cores"
  # A finding must not pass for a refusal, which exits with 1.
  ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=$UBSAN_OPTIONS:abort_on_error=1 \
    POLYA_BIN=$build_dir/polya POLYA_CORPORA='' POLYA_MALLET='' \
    pytest tests/cli --ignore tests/cli/test_report_browser.py -m "not plain_build"
}

check_threads() {
  build test_sampler
  TSAN_OPTIONS=halt_on_error=1 "$build_dir/tests/test_sampler"
}

case ${1:-} in
  address) check=check_memory ;;
  thread) check=check_threads ;;
  *) say "Usage: scripts/sanitize.sh address|thread" && exit 2 ;;
esac
configure_with_sanitizers "$1"
"$check"
