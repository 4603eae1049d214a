#!/usr/bin/env bash
# PEG.js grammars from npm, against PEG.js.
set -euo pipefail

python3 -B .ci/suites/imports/peggy.py
