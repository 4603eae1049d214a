#!/usr/bin/env bash
# The playground: built as it is published, checked, and driven in Chromium.
set -euo pipefail

command -v chromium >/dev/null ||
  { apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core; } >/dev/null

binaryen=$ICHOR_CACHE/binaryen
[ -x "$binaryen/bin/wasm-opt" ] ||
  micromamba create --quiet --yes --prefix "$binaryen" --channel conda-forge binaryen=121 >&2

PATH=$binaryen/bin:$PATH cargo xtask playground --toolchain "$(.ci/wasm-rust)"
cd playground
npm run --silent check
npm run --silent test
