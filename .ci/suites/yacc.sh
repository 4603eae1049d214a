#!/usr/bin/env bash
# The yacc grammars of PostgreSQL, jq and awk, against Bison.
set -euo pipefail

python3 -B .ci/suites/imports/yacc.py
