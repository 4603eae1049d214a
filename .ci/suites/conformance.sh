#!/usr/bin/env bash
# The language's conformance cases through the command, and JSONTestSuite through the JSON example.
set -euo pipefail

../shared/conformance/run "$ICHOR"
../shared/corpus/run "$ICHOR" --json examples/json/src/json.aether
