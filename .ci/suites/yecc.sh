#!/usr/bin/env bash
# Erlang's yecc grammars, against yecc and erl_parse.
set -euo pipefail

python3 -B .ci/suites/imports/yecc.py
