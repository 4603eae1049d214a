#!/usr/bin/env bash
# The yacc grammars of PostgreSQL, jq and awk, and random ones, against Bison.
set -euo pipefail

python3 -B .ci/suites/imports/yacc.py
python3 -B .ci/suites/imports/random_grammars.py bison
