"""Usage: lua.py ICHOR CORPUS [MUTANTS]. Both engines must give one tree, and luac's verdict."""

import random
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

EXAMPLE = Path("examples/lua")
# What luac checks besides syntax. It stops there, so these files give no verdict.
NOT_SYNTAX = re.compile(
    rb"no visible label|break outside|already defined|jumps into|outside a vararg|unknown attribute"
    rb"|assign to const|multiple to-be-closed"
)
PIECE = re.compile(r"\w+|[^\w\s]")
SPARE = """and break do else elseif end for function goto if in local nil not repeat return then until
while x 1 0x 1e . .. ... : :: ; , = == ~ < > - -- # ^ ( ) [ ] { } [[ ]] [=[ " ' \\ \\3 "s" \\x""".split()


def mutate(text, rng):
    """Deletes, inserts or replaces one word or mark, outside line comments."""
    while True:
        piece = PIECE.search(text, rng.randrange(len(text)))
        if piece and "--" not in text[text.rfind("\n", 0, piece.start()) + 1 : piece.start()]:
            spare = rng.choice(SPARE)
            change = rng.choice(["", f"{spare} {piece[0]}", spare + piece[0], spare])
            return text[: piece.start()] + change + text[piece.end() :]


def luac(path):
    run = subprocess.run(["luac5.4", "-p", path], capture_output=True)
    return None if NOT_SYNTAX.search(run.stderr) else run.returncode == 0


def trees(ichor, engine, paths):
    command = [ichor, "parse", EXAMPLE / "src/lua.aether", "--engine", engine, "--format", "sexp"]
    run = subprocess.run(command + paths, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert run.returncode in (0, 1), f"ichor exited with {run.returncode}"
    return run.stdout.split(b"\n")[:-1]


def compare(ichor, title, paths):
    with ThreadPoolExecutor() as pool:
        verdicts = list(pool.map(luac, paths))
    rows = zip(paths, verdicts, trees(ichor, "peg", paths), trees(ichor, "lr", paths), strict=True)
    wrong = [path for path, valid, peg, lr in rows if peg != lr or valid not in (None, bool(peg))]
    for path in wrong:
        print(f"differs: {path}")
    valid, invalid, other = (verdicts.count(verdict) for verdict in (True, False, None))
    print(f"{title}: {valid} valid, {invalid} invalid, {other} not syntax; {len(wrong)} differ")
    return not wrong


def main(ichor, corpus, mutants="3000"):
    files = [path for path in Path(corpus).rglob("*") if path.suffix in (".lua", ".nse")]
    files = sorted(path for path in files if not path.is_symlink())
    assert len(files) > 700, "the corpus is incomplete"
    rng = random.Random(1)
    small = [text for text in (path.read_text("utf-8") for path in files) if 500 < len(text) < 6000]
    lists = "".join(path.read_text("utf-8") for path in sorted(EXAMPLE.glob("tests/*.txt")))
    cases = [line.replace("¶", "\n") for line in lists.splitlines()]
    sources = [rng.choice(small) if n % 2 else rng.choice(cases) + "\n;" for n in range(int(mutants))]

    # The folder is kept if anything differs.
    folder = Path(tempfile.mkdtemp())

    def save(name, texts):
        paths = [folder / f"{name}{number}.lua" for number in range(len(texts))]
        for path, text in zip(paths, texts):
            path.write_text(text, "utf-8")
        return paths

    groups = {
        "real files": files,
        "cases": save("case", cases),
        "mutants": save("mutant", [mutate(text, rng) for text in sources]),
    }
    if not all([compare(ichor, title, paths) for title, paths in groups.items()]):
        sys.exit(1)
    shutil.rmtree(folder)


main(*sys.argv[1:])
