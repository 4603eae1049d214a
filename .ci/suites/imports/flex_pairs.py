"""Holds two published pairs of flex and Bison files to the programs that those tools make of them.

The programs keep their own actions. Bison's trace gives their reductions, which are Ichor's nodes.
"""

import re
import shutil
from pathlib import Path
from typing import Any

import common
from common import CACHE, HERE, REPOSITORY, run

SOURCES = Path(run(REPOSITORY / ".ci" / "yacc-corpus").stdout.strip()) / "sources"

JQ_MAIN = """
#include <stdio.h>
#include "compile.h"
#include "locfile.h"
#include "jq_parser.h"
extern int yydebug;
void jq_report_error(jq_state *jq, jv message) {}
int main(void) {
  static char text[1 << 20];
  int length = fread(text, 1, sizeof text, stdin);
  block program;
  yydebug = 1;
  jq_parse(locfile_init(NULL, "", text, length), &program);
}
"""

# In place of PostgreSQL's headers, which need a configured tree.
POSTGRES_HEADER = """
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define pg_malloc malloc
#define pg_realloc realloc
#define pg_strdup strdup
"""
SPEC_MAIN = "extern int spec_yydebug, spec_yyparse(void); int main(void) { spec_yydebug = 1; spec_yyparse(); }"


def built(source: Path, files: dict[str, str], *commands: str) -> Path:
    """The program that some commands build in a copy of a folder, to which `files` are added."""
    folder = CACHE / "flex-programs" / source.name
    if not (folder / "program").exists():
        shutil.copytree(source, folder, dirs_exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text)
        for command in commands:
            run(*command.split(), cwd=folder)
    return folder / "program"


def traced(program: Path, path: Path) -> str:
    """The rules that the program reduces, or nothing if it finds a syntax error."""
    trace = run(program, input=path.read_bytes().decode(), errors="replace", ok=(0, 1)).stderr
    is_accepted = re.search(r'(?m)^Shifting token ("end of file"|\$end)', trace) and "Shifting token error" not in trace
    return " ".join(re.findall(r"(?m)^-> \$\$ = nterm (\w+)", trace)) if is_accepted else ""


def reductions(node: Any, rules: set[str]) -> list[str]:
    below = [name for child in node.get("children", []) for name in reductions(child, rules)]
    return [*below, node["kind"]] if node["kind"] in rules else below


def isolation_specs() -> None:
    """The lexer has start conditions and rules for the end of the input, and needs no callback."""
    source = SOURCES / "isolation"
    program = built(
        source,
        {"postgres_fe.h": POSTGRES_HEADER, "main.c": SPEC_MAIN},
        "flex -o specscanner.c specscanner.l",
        "bison -t -o specparse.c specparse.y",
        "gcc -w -o program specparse.c main.c",
    )
    samples = [path.read_text() for path in sorted(source.glob("specs/*.spec"))]
    short = [re.sub(r"(?m)^#.*\n", "", text) for text in sorted(samples, key=len)[:20]]
    cut = [text[:end] for text in short[:3] for end in range(len(text) - 200, len(text), 3)]
    paths = common.saved([*samples, *cut, *common.mutants(short, 400)])
    expected = [traced(program, path) for path in paths]
    rules = set(re.findall(r"(?m)^(\w+):", (source / "specparse.y").read_text()))
    answers = common.parses(source / "specparse.y", paths, "--with", source / "specscanner.l")
    actual = [" ".join(reductions(answer["tree"], rules)) if answer["ok"] else "" for answer in answers]
    common.compare("specparse.y with specscanner.l", paths, expected, actual)


def jq() -> None:
    """Three of the lexer's rules choose their token and start condition in C, and here in `jq.rs`."""
    source = SOURCES / "jq" / "src"
    library = "compile bytecode locfile util jv jv_alloc jv_aux jv_dtoa jv_parse jv_print jv_unicode".split()
    program = built(
        source,
        {"main.c": JQ_MAIN},
        "flex --header-file=lexer.h -o lexer.c lexer.l",
        "bison -t -d -o parser.c parser.y",
        "gcc -w -D_GNU_SOURCE -DIEEE_8087 -ffunction-sections -Wl,--gc-sections -o program main.c lexer.c parser.c "
        + " ".join(f"{name}.c" for name in library)
        + " -lm",
    )
    tests = (source.parent / "tests" / "jq.test").read_text()
    blocks = [[it for it in block.splitlines() if not it.startswith(("#", "%%"))] for block in tests.split("\n\n")]
    samples = [block[0] for block in blocks if block]
    paths = common.saved([(source / "builtin.jq").read_text(), *samples, *common.mutants(samples, 600)])
    ours = common.generated({"jq": (source / "parser.y", "--with", source / "lexer.l")}, HERE / "jq.rs")
    expected = [traced(program, path) for path in paths]
    common.compare("jq's parser.y with lexer.l", paths, expected, common.lines(run(ours, *paths)))


isolation_specs()
jq()
common.finish()
