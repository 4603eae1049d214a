#!/usr/bin/env bash
# The Lua grammar against luac: on real code, on mutants of it, and on the example's own cases.
set -euo pipefail
command -v luac5.4 >/dev/null || { apt-get update && apt-get install -y lua5.4; }
python3 .ci/suites/lua.py "$ICHOR" "$(.ci/lua-corpus)"
