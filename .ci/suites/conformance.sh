#!/usr/bin/env bash
# The language's conformance cases through the command, and JSONTestSuite through the JSON example.
set -euo pipefail

../shared/conformance/run "$ICHOR" tests/conformance/cases/*.toml
../shared/corpus/run "$ICHOR" --json examples/json/src/json.aether
