#!/usr/bin/env bash
# The small inputs of ../shared/faults on which the command once failed.
set -euo pipefail

../shared/faults/run "$ICHOR" meaning files messages cost bytes
