#!/usr/bin/env bash
# The public grammars of ../shared/corpus: as written, converted to Aether, and generated.
set -euo pipefail

../shared/corpus/run "$ICHOR"
python3 -B .ci/suites/imports/standards.py
