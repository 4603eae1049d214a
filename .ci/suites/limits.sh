#!/usr/bin/env bash
# Every limit of docs/limits.md at its default, from both sides, under a cap on memory and CPU time.
set -euo pipefail
python3 -B .ci/suites/limits.py "$ICHOR"
