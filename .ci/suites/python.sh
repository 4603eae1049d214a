#!/usr/bin/env bash
# The Python example against CPython's `ast.parse`: on real code, on the example's own cases, and on mutants of both.
set -euo pipefail
corpus=$(.ci/python-corpus)
cargo build --quiet --workspace --bin python-spans
"$corpus/cpython/bin/python" .ci/suites/python.py "${CARGO_TARGET_DIR:-target}/debug/python-spans" "$corpus"
