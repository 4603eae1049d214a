#!/usr/bin/env bash
# pest grammars from crates.io, against pest_vm.
set -euo pipefail

python3 -B .ci/suites/imports/pest.py
