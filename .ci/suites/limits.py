"""Usage: limits.py ICHOR [WORD]. Past a limit comes a refusal that names it, and below it a result.

With WORD, only the cases whose names hold it run, and each prints what it cost.
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Both are far above what any case needs. They turn a hang or a blow-up into a failure.
CAPS = "ulimit -v 2000000 -t 20"
MIB = 1 << 20
CASES = []


def case(name, grammar, text="", says=None, flags=(), status=None):
    """`grammar` is a file's extension and text. The report must match `says`, or else be no error."""
    CASES.append((name, grammar, text, says, flags, (2 if says else 0) if status is None else status))


def aether(body, engine="peg"):
    return "aether", f'@grammar "g"\n@root s\n@engine {engine}\n{body}\n'


# How each notation defines `s` as an expression, and spells a string, a choice and a sequence.
NOTATIONS = {
    "aether": ('@grammar "g" @root s @scannerless\ns := {}\n', '"x"', " | ", " "),
    "abnf": ("s = {}\n", '"x"', " / ", " "),
    "ebnf": ("s = {};\n", "'x'", " | ", ", "),
    "w3c.ebnf": ("s ::= {}\n", "'x'", " | ", " "),
    "peg": ("s <- {}\n", "'x'", " / ", " "),
    "pest": ("s = {{ {} }}\n", '"x"', " | ", " ~ "),
    "peggy": ("s = {}\n", "'x'", " / ", " "),
}
PLAIN = {"bnf": "<s> ::= 'x'\n", "y": "%%\ns: 'x';\n", "yrl": "Terminals x. Rootsymbol s. s -> x.\n"}


def grammar_bytes():
    small = {ext: form.format(x) for ext, (form, x, _, _) in NOTATIONS.items()} | PLAIN
    for ext, text in small.items():
        case(f"grammar_bytes past {ext}", (ext, text.ljust(4 * MIB + 1)), says="grammar_bytes")
        if ext != "yrl":
            case(f"grammar_bytes at {ext}", (ext, text.ljust(4 * MIB)), "x")
    endless = ("--with", "/dev/zero")
    case("grammar_bytes endless", ("abnf", small["abnf"]), says="longer than", flags=endless)


def nesting():
    for ext, (form, x, bar, then) in NOTATIONS.items():
        nested = lambda depth: (ext, form.format(f"({x}{then}" * depth + x + f"{bar}{x})" * depth))
        case(f"nesting at {ext}", nested(199), "x" * 200)
        case(f"nesting past {ext}", nested(201), says="Limits::nesting")
        case(f"nesting far past {ext}", (ext, form.format("(" * MIB)), says="Limits::nesting")
    case("nesting in a regex", aether(f"A := /{'(' * MIB}/ s := A"), says="Limits::nesting")
    case("nesting of suffixes", aether(f"s := 'x'{'?' * MIB}"), says="error")
    case("nesting of prefixes", aether(f"s := {'!' * MIB}'x'"), says="error")
    case("nesting of braces in code", ("y", f"%%\ns: 'x' {'{' * MIB}{'}' * MIB};"), "x")


def repeat_count():
    counted = {
        "aether": '"x"{N}',
        "abnf": 'N"x"',
        "ebnf": "N * 'x'",
        "pest": '"x"{N}',
        "peggy": "'x'|N|",
    }
    for ext, body in counted.items():
        grammar = lambda count: (ext, NOTATIONS[ext][0].format(body.replace("N", str(count))))
        case(f"repeat_count at {ext}", grammar(10_000), "x" * 10_000)
        case(f"repeat_count past {ext}", grammar(10_001), says="Limits::repeat_count")
        case(f"repeat_count far past {ext}", grammar(10**30), says="Limits::repeat_count")
    case("repeat_count in a regex", aether("A := /x{10001}/ s := A"), says="Limits::repeat_count")


def expanded_size():
    says = "Limits::expanded_size"
    doubling = lambda form, last: "".join(form.format(n, n + 1) for n in range(60)) + last
    case("expanded_size at", aether('s := ("x"{990}){1000}'), "x" * 990_000)
    case("expanded_size of counts", aether('s := ("x"{1001}){1000}'), says=says)
    case("expanded_size in abnf", ("abnf", 's = 9999(9999(9999"x"))\n'), says=says)
    rules = doubling("r{0} := r{1} r{1}\n", "s := r0\nr60 := ")
    case("expanded_size of rules", aether(rules + '"x"'), says=says)
    case("expanded_size of empty rules", aether(rules + '"x"?'), says=says)
    tokens = doubling("T{0} := T{1} T{1}\n", 'T60 := "x" s := T0')
    case("expanded_size of tokens", aether(tokens), says=says)
    case("expanded_size in bnf", ("bnf", doubling("<r{0}> ::= <r{1}> <r{1}>\n", "<r60> ::= x")), says=says)


def automaton_states():
    says = "Limits::automaton_states"
    from_the_end = lambda places: f"/[ab]*a[ab]{{{places}}}/"
    case("automaton_states at", aether(f"A := {from_the_end(13)} s := A"), "a" * 14)
    case("automaton_states past", aether(f"A := {from_the_end(14)} s := A"), says=says)
    case("automaton_states far past", aether(f"A := {from_the_end(5000)} s := A"), says=says)
    many = "".join(f'A{n} := &/{n}[ab]*a[ab]{{12}}/ "{n}"\n' for n in range(200))
    many += "s := " + " | ".join(f"A{n}" for n in range(200))
    case("automaton_states together", aether(many), says=says)
    exception = "s ::= [ab]* - ([ab]* 'a'" + " [ab]" * 30 + ")"
    case("automaton_states of an exception", ("w3c.ebnf", exception), says=says)


def table_states():
    says = "Limits::table_states"
    for engine in "lr", "glr":
        chain = lambda parts: aether("s := " + " ".join(f'"{n}"{{9900}}' for n in range(parts)), engine)
        case(f"table_states at {engine}", chain(5), "".join(str(n) * 9900 for n in range(5)))
        case(f"table_states past {engine}", chain(6), says=says)
    # A state must remember which letters have not been seen, so there is one for each subset.
    letters = range(24)
    others = lambda n: " | ".join(f"'{chr(97 + m)}' r{n}" for m in letters if m != n)
    rules = "".join(f"r{n}: {others(n)} | '{chr(65 + n)}';\n" for n in letters)
    subsets = "%%\ns: " + " | ".join(f"r{n}" for n in letters) + ";\n" + rules
    case("table_states in yacc", ("y", subsets), says=says)


def sixteen_bits():
    rules = lambda count: "".join(f'r{n} := "x" r{n + 1}?\n' for n in range(count))
    case("rules at", aether(rules(60_000) + 's := r0 r60000 := "x"'), "x" * 60_001)
    case("rules past", aether(rules(70_000) + 's := r0 r70000 := "x"'), says=r"more than \d+ rules")
    labels = " ".join(f'l{n}:"x"' for n in range(70_000))
    case("labels past", aether("s := " + labels), says=r"more than \d+ names")
    words = " | ".join(f'"w{n}"' for n in range(70_000))
    case("kinds of token past", aether("s := " + words), says=r"more than \d+ (kinds|tokens)")
    names = " | ".join(f'"x" -> k{n}' for n in range(70_000))
    tokens = "".join(f'T{n} := "w{n}" [a-z]*\n' for n in range(10_000))
    case("a wide choice", aether(tokens + "s := " + " | ".join(f"T{n}" for n in range(10_000))), "w7x")
    case("kinds of node past", aether("s := " + names), says=r"more than \d+ kinds")


def shorthand():
    """Files within `grammar_bytes` that would stand for gigabytes, or be read over and over."""
    long, says = "a" * MIB, "over 16 MiB"
    case("long name", aether(f"s := {long}\n{long} := " + '"x" | ' * 200_000 + '"y"'), says="500 bytes")
    case("long name in abnf", ("abnf", long + " = " + "u " * MIB), says="500 bytes")
    case("long name in yacc", ("y", f'%token {long} "a"\n%%\ns: ' + '"a" ' * 500_000), says="500 bytes")
    case("classes", aether("A := " + r"[\p{L}] " * 400_000), says="too many ranges")
    case("classes in pest", ("pest", "s = { " + "LETTER ~ " * 400_000 + "ANY }"), says=says)
    case("classes in peggy", ("peggy", "s = " + r"[\p{L}] " * 400_000), says=says)
    case("lists in abnf", ("abnf", f's = {"#(" * 14}%s"{long}"{")" * 14}'), says=says)
    case("prose in abnf", ("abnf", "s = " + '<">\n ' * 100_000), says="described in words")
    again = "s = " + '"1" ' * 100_000 + '\ns = "x"' * 100_000
    case("definitions in abnf", ("abnf", again), says="defined twice")


def parses():
    brackets = lambda depth: "[" * depth + "]" * depth
    for engine in "peg", "lr", "glr":
        # The second alternative gives the tables of `glr` a conflict.
        body = 's := "[" s? "]"' + (' | "x" s s?' if engine == "glr" else "")
        for name, grammar in ((engine, body), (f"{engine} scannerless", "@scannerless " + body)):
            grammar = aether(grammar, engine)
            case(f"max_depth at {name}", grammar, brackets(990_000))
            case(f"max_depth past {name}", grammar, brackets(2 * MIB), "max_depth", status=1)
            case(f"max_depth left open {name}", grammar, "[" * 30_000, "not closed|expected", status=1)
        items = aether('s := ("a" "b" ";")*', engine)
        broken = lambda count: "a b ; a b ; a ; " * count
        case(f"max_errors at {engine}", items, broken(100), r"(?s)(error: expected.*?){100}", status=1)
        case(f"max_errors past {engine}", items, broken(100_000), "--max-errors", status=1)
    sums = aether('s := s "+" s | "n"', "glr")
    case("max_work at", sums, "+".join("n" * 500))
    case("max_work past", sums, "+".join("n" * 100_000), "max_work", status=1)
    case("max_work in abnf", ("abnf", 's = s s / "n"\n'), "n" * 100_000, "max_work", status=1)
    wide = ("abnf", "s = " + " / ".join(['"x"'] * 5000))
    case("max_work in one choice", wide, "x", "max_work", ("--max-work", "1000000"), status=1)
    case("backtracking", aether('s := "(" s ")" "a" | "(" s ")" "b" | "x"'), "(" * 5000 + "x" + ")b" * 5000)


def run(case):
    """What went wrong, if anything, and the cost."""
    name, (ext, grammar), text, says, flags, wanted = case
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"g.{ext}").write_text(grammar)
        Path(folder, "input").write_text(text)
        command = ["bash", "-c", f'{CAPS}; exec "$@"', "-", ICHOR, "parse", "-q", f"g.{ext}", "input", *flags]
        child = subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True)
        report = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
    status = os.waitstatus_to_exitcode(status)
    is_right = status == wanted and re.search(says or "", report)
    fault = "" if is_right else f": status {status}, wanted {wanted} and {says!r} in\n{report[:600]}"
    return fault, f"{usage.ru_utime + usage.ru_stime:5.2f} s  {name}"


ICHOR, *word = [os.path.abspath(sys.argv[1]), *sys.argv[2:]]
for limit in grammar_bytes, nesting, repeat_count, expanded_size, automaton_states, table_states:
    limit()
for others in sixteen_bits, shorthand, parses:
    others()
chosen = [case for case in CASES if not word or word[0] in case[0]]
with ThreadPoolExecutor(2) as pool:
    results = list(pool.map(run, chosen))
for fault, cost in results:
    if fault or word:
        print(cost + fault)
faults = sum(bool(fault) for fault, _ in results)
print(f"{len(chosen) - faults} of {len(chosen)} cases hold")
sys.exit(bool(faults))
