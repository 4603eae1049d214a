#!/usr/bin/env bash
# The VS Code extension: its types and lints, its colours against the language server's, and its package.
set -euo pipefail

cd editors/vscode
npm ci --silent --ignore-scripts
npm run --silent check
npm run --silent test
npm run --silent package
