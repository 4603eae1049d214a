#!/usr/bin/env bash
# The language's conformance cases through the command, and JSONTestSuite through the JSON example.
set -euo pipefail

# The shared precedence.toml predates operands in other rules, so the project's copy stands in for it.
mapfile -t cases < <(find ../shared/conformance -maxdepth 1 -name '*.toml' ! -name precedence.toml)
../shared/conformance/run "$ICHOR" "${cases[@]}" tests/conformance/cases/precedence.toml
../shared/corpus/run "$ICHOR" --json examples/json/src/json.aether
