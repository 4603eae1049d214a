"""Usage: python.py PARSER CORPUS [MUTANTS], under CPython 3.13.

PARSER is the command of `examples/python`. It must give the verdict of `ast.parse`, and the same class and span
for each statement and expression.
"""

import ast
import gc
import itertools
import random
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

# What `ast.parse` checks besides the grammar, as listed in docs/examples.md. These files give no verdict.
NOT_GRAMMAR = re.compile(
    "unknown Unicode character name|null bytes|too many (nested|levels)|nested too deeply|Exceeds the limit"
)
PIECE = re.compile(r"\w+|[^\w\s]|\n *")
SPARE = r"""and as assert async await case class def del elif else except finally for from global if import in is
lambda match None not or pass raise return try type while with yield _ x 0 1 1.5 2j 0x . ... : := ; , = += == != !
-> @ * ** / - ~ | < ( ) [ ] { } ' " ''' 's' b's' f' f"{x}" \ #""".split() + ["\n", "\n    ", " ", "\t"]
BATCH = 100


def mutate(text: str, rng: random.Random) -> str:
    """Deletes, inserts or replaces one word, mark or line break."""
    piece = rng.choice(list(PIECE.finditer(text)))
    spare = rng.choice(SPARE)
    change = rng.choice(["", f"{spare} {piece[0]}", spare + piece[0], piece[0] + spare, spare])
    return text[: piece.start()] + change + text[piece.end() :]


def spans(source: bytes) -> list[str]:
    """What the parser should print for `source`, in any order."""
    text = source.removeprefix(b"\xef\xbb\xbf")
    starts = [0, *itertools.accumulate(map(len, text.splitlines(keepends=True)), initial=len(source) - len(text))]
    found = []
    pending: list[object] = [ast.parse(text.decode())]
    for node in pending:
        if isinstance(node, ast.stmt | ast.expr):
            end = starts[node.end_lineno or 0] + (node.end_col_offset or 0)
            found.append(f"{type(node).__name__}:{starts[node.lineno] + node.col_offset}:{end}")
        if isinstance(node, ast.JoinedStr):
            pending.extend(part for part in node.values if not isinstance(part, ast.Constant))
        elif isinstance(node, list):
            pending.extend(node)
        elif isinstance(node, ast.AST) and not isinstance(node, ast.Name | ast.Constant):
            pending.extend(vars(node)[field] for field in node._fields)
    return found


def judge(path: Path, line: str) -> str:
    """The verdict on a file for which the parser has printed `line`."""
    try:
        expected = spans(path.read_bytes())
    except (SyntaxError, ValueError) as error:
        if NOT_GRAMMAR.search(str(error)):
            return "not grammar"
        if line.startswith("error"):
            return "invalid"
        print(f"{path}: accepted, but CPython says: {error}")
        return "differ"
    if line.startswith("error"):
        print(f"{path}: {line}")
        return "differ"
    if sorted(expected) != sorted(line.split()):
        ours, theirs = Counter(line.split()), Counter(expected)
        print(f"{path}: has {list(ours - theirs)[:3]}, lacks {list(theirs - ours)[:3]}")
        return "differ"
    return "valid"


def judge_all(parser: str, paths: list[Path]) -> list[str]:
    warnings.simplefilter("ignore")
    gc.disable()
    lines = subprocess.run([parser, *paths], stdout=subprocess.PIPE, text=True, check=True).stdout.split("\n")[:-1]
    return [judge(path, line) for path, line in zip(paths, lines, strict=True)]


def compare(parser: str, title: str, paths: list[Path]) -> Counter[str]:
    batches = [paths[start : start + BATCH] for start in range(0, len(paths), BATCH)]
    with ProcessPoolExecutor() as pool:
        verdicts = Counter(itertools.chain.from_iterable(pool.map(partial(judge_all, parser), batches)))
    print(f"{title}: " + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()), flush=True)
    return verdicts


def cases(name: str) -> list[str]:
    lines = Path("examples/python/tests", name).read_text("utf-8").splitlines()
    return [line.replace("¶", "\n") for line in lines]


def main(parser: str, corpus: str, mutants: str = "6000") -> None:
    files = sorted(path for path in Path(corpus).rglob("*.py") if "python3.1" not in path.parts)
    assert len(files) > 4000, "the corpus is incomplete"
    rng = random.Random(1)
    small = [path.read_text("utf-8") for path in files if 500 < path.stat().st_size < 3000]
    valid = cases("valid.txt")
    sources = [rng.choice(small) if number % 4 == 0 else rng.choice(valid) for number in range(int(mutants))]

    # The folder is kept if anything differs.
    folder = Path(tempfile.mkdtemp())

    def save(name: str, texts: list[str]) -> list[Path]:
        paths = [folder / f"{name}{number}.py" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        return paths

    as_saved = [text.replace("\n", ending) for text in valid for ending in ("\n", "\r\n", "\r")]
    groups = [
        ("valid cases", save("valid", as_saved + ["\ufeff" + text for text in valid]), {"valid"}),
        ("invalid cases", save("invalid", cases("invalid.txt")), {"invalid"}),
        ("mutants", save("mutant", [mutate(text, rng) for text in sources]), {"valid", "invalid", "not grammar"}),
        ("real files", files, {"valid", "invalid"}),
    ]
    if not all([compare(parser, title, paths).keys() <= allowed for title, paths, allowed in groups]):
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
