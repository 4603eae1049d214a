#!/usr/bin/env bash
# ANTLR's grammars: those of grammars-v4 against ANTLR's recorded answers, and random ones against ANTLR itself.
set -euo pipefail

../shared/antlr/run "$ICHOR"
python3 -B .ci/suites/imports/antlr.py

# With the command's features, so that only the checks are compiled.
cargo build --quiet --locked --release --package ichor-cli --package robustness
python3 -B .ci/suites/imports/lengthened.py target/release/lengthened
