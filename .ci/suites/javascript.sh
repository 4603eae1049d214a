#!/usr/bin/env bash
# The JavaScript example against acorn: on test262's parser tests, its own cases, mutants of both, and real bundles.
set -euo pipefail
corpus=$(.ci/javascript-corpus)
cargo build --quiet --workspace --bin javascript-trees
node .ci/suites/javascript.mjs "$ICHOR" "${CARGO_TARGET_DIR:-target}/debug/javascript-trees" "$corpus"
