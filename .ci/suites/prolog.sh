#!/usr/bin/env bash
# The Prolog example against SWI-Prolog: the recorded answers, then random terms with operators.
set -euo pipefail

if ! command -v swipl > /dev/null; then
  $(command -v sudo) apt-get update -qq
  $(command -v sudo) apt-get install -y -qq swi-prolog-nox
fi
cargo build --quiet --locked --package example-prolog

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
swi() { LC_ALL=C.UTF-8 swipl --quiet -g main -t halt "$1" < /dev/null; }

for program in examples/prolog/tests/programs/*.pl; do
  swi "$program" | diff "${program%.pl}.out" -
  target/debug/prolog "$program" -g main | diff "${program%.pl}.out" -
done

swi examples/prolog/tests/random_terms.pl > "$work/terms.pl"
swi "$work/terms.pl" > "$work/expected"
target/debug/prolog "$work/terms.pl" -g main | diff "$work/expected" -
echo "the programs and $(wc -l < "$work/expected") random terms agree with $(swipl --version)"
