#!/usr/bin/env bash
# The JavaScript example against acorn: on test262's parser tests, its own cases, mutants of both, and real bundles.
set -euo pipefail

tools="$ICHOR_CACHE/javascript-lint"
if [ ! -x "$tools/node_modules/.bin/eslint" ]; then
  mkdir -p "$tools"
  npm install --prefix "$tools" --silent --ignore-scripts --no-audit --no-fund --save-exact \
    eslint@9.39.5 @eslint/js@9.39.5 typescript@5.9.3 @types/node@20.19.43
fi
echo 'module.exports = [require("@eslint/js").configs.recommended];' >"$tools/eslint.config.cjs"
"$tools/node_modules/.bin/eslint" --config "$tools/eslint.config.cjs" .ci/suites/javascript.mjs
"$tools/node_modules/.bin/tsc" --noEmit --checkJs --strict --skipLibCheck --module nodenext --lib es2023 \
  --typeRoots "$tools/node_modules/@types" --types node .ci/suites/javascript.mjs

corpus=$(.ci/javascript-corpus)
cargo build --quiet --workspace --bin javascript-trees
node .ci/suites/javascript.mjs "$ICHOR" "${CARGO_TARGET_DIR:-target}/debug/javascript-trees" "$corpus"
