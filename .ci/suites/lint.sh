#!/usr/bin/env bash
# ruff over the Python files, and mypy over those that are not tests.
set -euo pipefail

tools="$ICHOR_CACHE/python-lint"
if [ ! -x "$tools/bin/mypy" ]; then
  python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0
fi

# Every Python file is checked, except these, which have no annotations yet.
unannotated=(.ci/suites/{limits,lua}.py .ci/suites/imports/{peggy,pest,standards,yacc,yecc}.py)
mapfile -t files < <(git ls-files '*.py' '*.pyi' "${unannotated[@]/#/:!}")
[ "${#files[@]}" -gt 0 ] || exit 0
"$tools/bin/ruff" check --no-cache --line-length 120 --target-version py311 --select E,F,W,B,I,UP "${files[@]}"

# Folders are checked apart, since scripts in two of them may share a name.
mapfile -t sources < <(printf '%s\n' "${files[@]}" | grep -Ev '(^|/)(tests/|test_[^/]*$)')
for folder in $(dirname "${sources[@]}" | sort -u); do
  mapfile -t scripts < <(printf '%s\n' "${sources[@]}" | grep -x "$folder/[^/]*")
  "$tools/bin/mypy" --strict --follow-imports silent --cache-dir "$tools/cache/$folder" "${scripts[@]}"
done
