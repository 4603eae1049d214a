"""Holds recovery, documents and streams to a plain parse, on lengthened examples of each ANTLR grammar.

Arguments: the program `lengthened`, and optionally a seed.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CORPUS = Path("../shared/antlr")
GRAMMARS = CORPUS / "grammars-v4"
LEAST_CHECKED = 130


def check(line: str) -> subprocess.CompletedProcess[str]:
    """Runs the program on the grammar of a line of the index, with its shortest examples first."""
    row = json.loads(line)
    examples = [GRAMMARS / case["file"] for case in row["cases"] if case["accept"] and "cut" not in case]
    examples.sort(key=lambda path: path.stat().st_size)
    seed = sys.argv[2] if len(sys.argv) > 2 else "1"
    command = [sys.argv[1], seed, GRAMMARS / row["grammar"], row["root"], *examples]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


with ThreadPoolExecutor(2) as pool:
    runs = list(pool.map(check, (CORPUS / "index.jsonl").read_text().splitlines()))
failed = [run for run in runs if run.returncode]
for run in failed:
    print(run.args[2], run.stderr[:2000], sep="\n")
checked = sum(run.stdout.strip() == "true" for run in runs)
print(f"{checked} of {len(runs)} grammars were checked on a long input, and {len(failed)} failed")
sys.exit(bool(failed) or checked < LEAST_CHECKED)
