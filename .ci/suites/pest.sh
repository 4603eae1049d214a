#!/usr/bin/env bash
# pest grammars from crates.io and random ones, against pest_vm.
set -euo pipefail

python3 -B .ci/suites/imports/pest.py
python3 -B .ci/suites/imports/random_grammars.py pest
