#!/usr/bin/env bash
# The runtime's `unsafe` module under valgrind, through the tests that hold it to its plain twin.
set -euo pipefail
command -v valgrind >/dev/null || { apt-get update && apt-get install -y valgrind; }
# These are the features that `cargo test --workspace` chose, so in CI nothing is built again.
tests=$(cargo test --locked --workspace --no-run 2>&1 | grep -o '[^(]*/deps/ichor_runtime-[0-9a-f]*')
# By default, an aligned vector load that only begins inside a buffer would pass.
valgrind --quiet --error-exitcode=1 --partial-loads-ok=no "$tests" vector_scans pool:: | grep 'ok\. [1-9]'
