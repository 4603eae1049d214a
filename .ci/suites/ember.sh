#!/usr/bin/env bash
# Ember against Lua: the golden programs, and every operator on every pair of sample values.
set -euo pipefail
command -v lua5.4 >/dev/null || { apt-get update && apt-get install -y lua5.4; }
for program in examples/ember/tests/golden/*.ember; do
  lua5.4 -e "print(dofile '$program')" | diff - "${program%.ember}.out"
done
# These are the features that `cargo test --workspace` chose, so in CI nothing is built again.
cargo build --quiet --workspace --tests
lua5.4 .ci/suites/ember.lua "${CARGO_TARGET_DIR:-target}/debug/ember"
