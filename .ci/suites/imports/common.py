"""What the comparisons of imported grammars with their own tools share."""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

Argument = str | Path

ICHOR = os.path.abspath(os.environ["ICHOR"])
CACHE = Path(os.environ["ICHOR_CACHE"]).resolve()
HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[2]
CORPUS = REPOSITORY.parent / "shared" / "corpus"

_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(_scratch.name)
_failures: list[object] = []
sys.setrecursionlimit(20_000)


def run(*command: Argument, ok: Sequence[int] = (0,), **options: Any) -> subprocess.CompletedProcess[str]:
    result = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    if result.returncode not in ok:
        sys.exit(f"{command[:4]} gave {result.returncode}:\n{result.stdout[-2000:]}{result.stderr[-4000:]}")
    return result


def lines(result: subprocess.CompletedProcess[str]) -> list[str]:
    return result.stdout.split("\n")[:-1]


def saved(texts: Sequence[str]) -> list[Path]:
    """The paths of new files that hold `texts`."""
    folder = Path(tempfile.mkdtemp(dir=SCRATCH))
    paths = [folder / str(number) for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode())
    return paths


def parses(grammar: Path, paths: list[Path], *options: Argument) -> list[Any]:
    """Ichor's JSON answer for each file."""
    result = run(ICHOR, "parse", grammar, *paths, *options, "--format", "json", "--max-errors", "1", ok=(0, 1))
    return [json.loads(line) for line in lines(result)]


def verdicts(grammar: Path, paths: list[Path], *options: Argument) -> list[bool]:
    result = run(ICHOR, "parse", grammar, *paths, *options, "--format", "sexp", "--max-errors", "1", ok=(0, 1))
    return [line != "" for line in lines(result)]


def converted(grammar: Path, *options: Argument) -> Path:
    """The path of the grammar's conversion to Aether."""
    path = Path(tempfile.mkdtemp(dir=SCRATCH)) / "converted.aether"
    run(ICHOR, "convert", grammar, *options, "-o", path)
    return path


def generated(grammars: dict[str, tuple[Argument, ...]], own_main: Path | None = None) -> Path:
    """Builds a program from `{module: (grammar, options…)}`. Unless it has its own
    `main`, it prints as `parse --format sexp`."""
    crate = CACHE / "generated" / "-".join(grammars)
    (crate / "src").mkdir(parents=True, exist_ok=True)
    (crate / "Cargo.toml").write_text(
        '[package]\nname = "generated"\nedition = "2024"\n[workspace]\n[profile.dev]\ndebug = false\n'
        f"[dependencies]\nichor-runtime.path = {json.dumps(str(REPOSITORY / 'ichor-runtime'))}\n")
    shutil.copy(REPOSITORY / "Cargo.lock", crate)
    for module, (grammar, *options) in grammars.items():
        run(ICHOR, "gen", grammar, *options, "-o", crate / "src" / f"{module}.rs")
    main = (HERE / "generated.rs").read_text() + f"program!({', '.join(grammars)});\n"
    (crate / "src" / "main.rs").write_text(own_main.read_text() if own_main else main)
    target = CACHE / "generated" / "target"
    run("cargo", "build", "--target-dir", target, cwd=crate)
    return Path(shutil.copy(target / "debug" / "generated", crate))


def compare_generated(program: Path, module: str, grammar: Path, paths: list[Path], *options: Argument) -> None:
    """Holds a generated parser to the trees of the VM."""
    expected = run(ICHOR, "parse", grammar, *paths, *options, "--format", "sexp", ok=(0, 1))
    compare(f"{module}, generated", paths, lines(expected), lines(run(program, module, *paths)))


def mutants(samples: Sequence[Any], count: int, seed: int = 0) -> Iterator[Any]:
    """`count` samples, each with a few items dropped, doubled, swapped or taken from another."""
    chance = random.Random(seed)
    for _ in range(count):
        sample, donor = chance.choice(samples), chance.choice(samples)
        for _ in range(chance.choice([1, 1, 1, 2, 3])):
            at, other = chance.randint(0, len(sample)), chance.randint(0, len(donor))
            length = chance.choice([1, 1, 1, 2, 5])
            head, part, tail = sample[:at], sample[at : at + length], sample[at + length :]
            graft = donor[other : other + length]
            blank = " " if isinstance(sample, str) else graft
            sample = head + chance.choice([part[:0], part * 2, part[::-1], graft, graft + part, blank + part]) + tail
        yield sample


def compare(label: str, cases: Sequence[Any], expected: Sequence[Any], actual: Sequence[Any]) -> None:
    """Records each case on which the answers differ. An answer is false if it is a refusal."""
    wrong = [row for row in zip(cases, expected, actual, strict=True) if row[1] != row[2]]
    print(f"{label}: {len(cases) - len(wrong)} of {len(cases)} agree, {sum(map(bool, expected))} accepted")
    for case, wanted, got in sorted(wrong, key=lambda row: len(str(row[1:])))[:3]:
        case = case.read_bytes() if isinstance(case, Path) else case
        print(f"  FAIL {case!r:.600}\n    expected {wanted!s:.400}\n    got      {got!s:.400}")
    _failures.extend(wrong)


def check(holds: bool, claim: str) -> None:
    print(claim if holds else f"FAIL {claim}")
    _failures.extend([] if holds else [claim])


def finish() -> None:
    sys.exit(1 if _failures else 0)
