#!/usr/bin/env bash
# Builds with CUDA and runs the tests that need a GPU, the quick ones also under compute-sanitizer.
# Given the path of a test_sampler that was built elsewhere, it runs that.
program=${1:+$(realpath -e "$1")}
source "$(dirname "$0")/common.sh"

if ! nvidia-smi -L >/dev/null 2>&1; then
  say "The GPU tests are skipped: there is no NVIDIA GPU"
  exit 0
fi

if [[ -z $program ]]; then
  install_packages build test
  configure -DPOLYA_TESTS=ON -DPOLYA_CUDA=ON
  build test_sampler
  program=build/tests/test_sampler
fi

"$program" "[gpu]"
for tool in memcheck racecheck synccheck initcheck; do
  say "compute-sanitizer --tool $tool"
  compute-sanitizer --tool "$tool" --error-exitcode 1 "$program" "[gpu]~[slow]"
done
