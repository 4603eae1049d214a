#!/usr/bin/env bash
# The flex and Bison files of jq and of PostgreSQL's isolation tester, and random flex files, against
# the programs that those tools make of them.
set -euo pipefail

command -v flex > /dev/null || { apt-get update && apt-get install -y flex; }
python3 -B .ci/suites/imports/flex_pairs.py
python3 -B .ci/suites/imports/random_lexers.py
