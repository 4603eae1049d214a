#!/usr/bin/env bash
# The playground: built as it is published, checked, and driven in Chromium.
set -euo pipefail

command -v chromium >/dev/null ||
  { apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core; } >/dev/null

cargo xtask playground --toolchain "$(.ci/wasm-rust)"
cd playground
npm run --silent check
npm run --silent test
