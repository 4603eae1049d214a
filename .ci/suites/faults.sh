#!/usr/bin/env bash
# The small inputs of ../shared/faults on which the command once failed.
set -euo pipefail

../shared/faults/run "$ICHOR" meaning files messages input_that_is_not_utf8
