#!/usr/bin/env bash
# PEG.js grammars from npm, against PEG.js, and random ones against Peggy.
set -euo pipefail

python3 -B .ci/suites/imports/peggy.py
python3 -B .ci/suites/imports/random_grammars.py peggy
