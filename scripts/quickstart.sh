#!/usr/bin/env bash
# Installs what is missing, builds build/polya, trains on the sample corpus and prints its topics.
source "$(dirname "$0")/common.sh"

install_packages build
configure
build polya_cli

run=build/sample-run
say "build/polya train corpora/sample.jsonl -k 8 -o $run"
build/polya train corpora/sample.jsonl -k 8 -o "$run" --force

say "To explore these topics: build/polya report $run -o report.html"
say "To model your own text:  build/polya train YOUR_FILE -k 20 -o run"
