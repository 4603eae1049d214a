"""`random_lexers.py [COUNT [SEED]]`: holds seeded random flex files to the tokens of flex's own lexers."""

import json
import random
import sys
from typing import Any

import common
from common import ICHOR, SCRATCH, run

GRAMMAR = "%token A B\n%%\ns: %empty | s A | s B | s a | s comma;\na: 'a';\ncomma: ',';"

# Prints each argument's tokens. `yyerror` and a token that the grammar lacks make the line `false`.
MAIN = r"""
int main(int count, char **texts) {
  while (*++texts) {
    char line[1000] = "", *end = line;
    yy_scan_string(*texts);
    yy_set_bol(1);
    BEGIN(INITIAL);
    failed = offset = 0;
    for (int token; !failed && (token = yylex());) {
      const char *name = token == A ? "A" : token == B ? "B" : token == 'a' ? "a" : token == ',' ? "comma" : 0;
      if (name) end += sprintf(end, "%s %d %d;", name, offset - (int) yyleng, offset); else failed = 1;
    }
    puts(failed ? "false" : line);
    yylex_destroy();
  }
}
"""
PROLOGUE = """%option noyywrap stack
%{
enum { A = 300, B };
static int failed, offset;
static void yyerror(const char *message) { failed = 1; }
#define ECHO
#define YY_USER_ACTION offset += yyleng;
#define GIVE(token) do { return (token); } while (0)
%}
%s S
%x X P
"""
ATOMS = ["a", "a", "b", "A", ",", r"\n", '"ab"', '" "', ".", "[ab]", "[^a]", r"[a-b\n]", "[[:upper:],]"]
ATOMS += ["[^[:alpha:]]", "[a-z]{-}[b]", "(?i:a)", "(?s:.)", "(?-i:b)", r"\x61", "[] ]"]


def pattern(chance: random.Random, depth: int, atoms: list[str]) -> str:
    if depth <= 0:
        return chance.choice(atoms)
    a, b = (pattern(chance, depth - chance.randint(1, 2), atoms) for _ in range(2))
    count = chance.choice(["*", "+", "+", "?", "{2}", "{1,2}", "{2,}"])
    return chance.choice([a + b, a + b, f"({a}|{b})", f"({a}){count}", f"{a}({b}){count}"])


def rule(chance: random.Random) -> str:
    conditions = chance.choice(["", "", "", "", "<S>", "<X>", "<X>", "<INITIAL,X>", "<P>", "<P>"])
    body = pattern(chance, chance.randint(0, 2), [*ATOMS, "{D}", "{D}"])
    written = chance.choice([body] * 12 + [f"^{body}", f"^{body}", f"{body}$", f"{body}/,", f"{body}|b"])
    changes = ["yy_pop_state();"] * 2 if conditions == "<P>" else ["BEGIN(X);", "BEGIN S;", "BEGIN(0);"]
    change = chance.choice([*changes, "", "", "", "", "yy_push_state(P);"])
    ends = ["return A;", "return A;", "return(B);", "GIVE(B);", "", "", "return ',';", "/* } */"]
    end = 'yyerror("no"); return 0;' if chance.random() < 0.05 else chance.choice(ends)
    if chance.random() < 0.1:
        written, end = chance.choice([".", "[a,]", '"a,"']), "return yytext[0];"
    action = chance.choice([f"{change} {end}", f"{{\n  {change}\n  {end}\n}}"])
    text = f"{written} {action}"
    return f"{conditions}{{\n  {text}\n}}" if conditions and chance.random() < 0.3 else conditions + text


def lexer(chance: random.Random) -> str:
    option = chance.choice(["", "", "%option case-insensitive\n"])
    rules = [rule(chance) for _ in range(chance.randint(4, 12))]
    rules += chance.choice([[], ['<X><<EOF>> { yyerror("open"); return 0; }']])
    definition = chance.choice(["a|b", pattern(chance, 1, ATOMS)])
    return f"{PROLOGUE}{option}D {definition}\n%%\n" + "\n".join(rules) + f"\n%%\n{MAIN}"


def tokens(node: Any) -> str:
    if node["kind"] != "s":
        return f"{node['kind']} {node['start']} {node['end']};"
    return "".join(map(tokens, node.get("children", [])))


count, seed = [*map(int, sys.argv[1:]), *(30, 0)[len(sys.argv) - 1 :]]
chance = random.Random(seed)
texts = ["".join(chance.choices("aaabbA,, \n", k=chance.randint(1, 12))) for _ in range(150)]
paths = common.saved(texts)
(SCRATCH / "g.y").write_text(GRAMMAR)
rows = []
for source in (lexer(chance) for _ in range(count)):
    (SCRATCH / "g.l").write_text(source)
    # Only a callback can find the end of a token whose context other rules read into, or which of
    # two cases a longer match starts with.
    if "needs-callback" in run(ICHOR, "check", "g.y", "--with", "g.l", cwd=SCRATCH).stderr:
        assert "$" in source or "/," in source or '"a,"' in source and "insensitive" in source, source
        continue
    run("flex", "-o", "g.c", "g.l", cwd=SCRATCH)
    run("gcc", "-w", "-o", "lexer", "g.c", cwd=SCRATCH)
    expected = common.lines(run(SCRATCH / "lexer", *texts))
    answers = common.parses(SCRATCH / "g.y", paths, "--with", SCRATCH / "g.l")
    actual = [tokens(answer["tree"]) if answer["ok"] else "false" for answer in answers]
    wrong = (row for row in zip(texts, expected, actual, strict=True) if row[1] != row[2])
    text, wanted, got = next(wrong, ("", "same", "same"))
    rows.append((json.dumps(text) + source.removeprefix(PROLOGUE).removesuffix(MAIN), wanted, got))
common.compare("random flex files", *(list(column) for column in zip(*rows, strict=True)))
common.check(len(rows) >= count // 3, f"{len(rows)} flex files needed no callback")
common.finish()
