#!/usr/bin/env bash
# Both language servers, driven by Neovim with the set-up that the manual gives.
set -euo pipefail

command -v nvim >/dev/null || { apt-get update -qq && apt-get install -y -qq neovim; } >/dev/null

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ln -s "$(realpath "$(command -v "$ICHOR")")" "$work/ichor"
# shellcheck disable=SC2016
sed -n '/^```lua$/,/^```$/{/^```/!p}' docs/editors.md >"$work/init.lua"
script=$PWD/.ci/suites/editor.lua

cd "$work"
PATH=$work:$PATH XDG_CACHE_HOME=$work XDG_STATE_HOME=$work XDG_DATA_HOME=$work \
  timeout 60 nvim --headless -n -i NONE -u init.lua -c "lua dofile([[$script]])" </dev/null
