#!/usr/bin/env bash
# Runs libFuzzer on the targets of tests/fuzz, one after another, and stops at the first finding.
# What it learns, and any input that fails, stay in build-address/fuzz.
#
#   scripts/fuzz.sh [SECONDS [TARGET...]]   by default, 600 seconds each of files, stored and text
source "$(dirname "$0")/common.sh"

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || targets=(files stored text)

configure_with_sanitizers address
build "${targets[@]/#/fuzz_}"
for target in "${targets[@]}"; do
  say "Fuzzing $target for $seconds seconds"
  learned=$build_dir/fuzz/$target
  mkdir -p "$learned"
  "$build_dir/tests/fuzz_$target" -max_total_time="$seconds" -max_len=2048 -timeout=20 -verbosity=0 \
    -print_final_stats=1 -artifact_prefix="$learned-" "$learned" "tests/fuzz/seeds/$target"
done
