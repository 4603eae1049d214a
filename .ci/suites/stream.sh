#!/usr/bin/env bash
# 5 GB of one JSON array from a pipe, with 100 MB for data and the true line of an error at its end.
set -euo pipefail

row=$(printf '{"id": 12345, "tags": ["a", "b"], "text": "%0956d"},' 0)
rows=5000000
report=$({ echo '['; head -n "$rows" < <(yes "$row"); echo '?]'; } |
  (ulimit -d 100000 && exec "$ICHOR" parse examples/json/src/json.aether --each object --quiet) 2>&1) || true
echo "$report" | grep -F "<stdin>:$((rows + 2)):1" || { echo "$report"; exit 1; }
