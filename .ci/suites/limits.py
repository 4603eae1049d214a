"""Usage: limits.py ICHOR [WORD]. Past a limit comes a refusal that names it, and below it a result.

With WORD, a regex, only the cases whose names hold it run, and each prints what it cost.
"""

import os
import random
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


def case(name, grammar, text="", says=None, flags=(), status=None, files=None, query=None):
    """`grammar` is a file's extension and text. The report must match `says`, or else be no error.

    `files` has the text of further files by their names. With a `query`, the input is searched.
    """
    files = {f"g.{grammar[0]}": grammar[1], "input": text, "q.scm": query or "", **(files or {})}
    action = ["query", f"g.{grammar[0]}", "q.scm"] if query else ["parse", "-q", f"g.{grammar[0]}"]
    CASES.append((name, files, [*action, "input", *flags], says, (2 if says else 0) if status is None else status))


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
    "g4": ("grammar g; s : {} ;\n", "'x'", " | ", " "),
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
    nested = aether('s := @indent(@samecol(item)+)  item := "a" ":" ("b" | s)')
    lines = ("a:\n a: b\n" * 40 + "a: :\n") * 2500
    case("max_errors raised", nested, lines, "202500:", ("--max-errors", "3000"), status=1)
    sums = aether('s := s "+" s | "n"', "glr")
    case("max_work at", sums, "+".join("n" * 500))
    case("max_work past", sums, "+".join("n" * 100_000), "max_work", status=1)
    case("max_work in abnf", ("abnf", 's = s s / "n"\n'), "n" * 100_000, "max_work", status=1)
    wide = ("abnf", "s = " + " / ".join(['"x"'] * 5000))
    case("max_work in one choice", wide, "x", "max_work", ("--max-work", "1000000"), status=1)
    case("backtracking", aether('s := "(" s ")" "a" | "(" s ")" "b" | "x"'), "(" * 5000 + "x" + ")b" * 5000)


def each(form, count, between=" "):
    """`form` for each number below `count`, with that number for `{0}` and the next for `{1}`."""
    return between.join(form.format(n, n + 1) for n in range(count))


def both_sides(name, most, says, grammar, text, past=None):
    """`grammar` and `text` make a case of any size. It must parse at `most`, and be refused past it."""
    case(f"{name} at", grammar(most), text(most))
    case(f"{name} past", grammar(past or most + 1), says=says)


def parameters():
    listed = lambda n: aether(f"s := p<{each('DIGIT', n, ', ')}>  p<{each('a{0}', n, ', ')}> := {each('a{0}', n)}")
    both_sides("parameters", 64, "at most 64 parameters", listed, lambda n: "1" * n)
    uses = lambda n: aether("p<x> := x  s := " + each('p<"w{0}">', n, " | "))
    both_sides("lists of arguments", 10_000, "more than 10000", uses, lambda _: "w7")
    chain = lambda n: aether(each("p{0}<x> := p{1}<x>", n) + f' p{n}<x> := x  s := p0<"x">')
    both_sides("nesting of expansions", 190, "more than 200 deep", chain, lambda _: "x", past=201)
    case("arguments that grow", aether('s := p<"x">  p<x> := x | p<x x>'), says="error")
    case("arguments that branch", aether('s := p<"x">  p<x> := x | p<x "a"> | p<x "b">'), says="error")
    doubling = each("P{0}<X> := P{1}<X X>", 60) + ' P60<X> := X  T := P0<"x">  s := T'
    case("arguments that double", aether(doubling), says="more than 1000000 parts")
    switches = each("a{0}", 30, ", ")
    turned = " | ".join(f'"x" p<{switches.replace(f"a{n},", f"!a{n},", 1)}>' for n in range(29))
    grammar = f'p<{switches}> := {each("a{0}", 30, " | ")} | {turned}  s := p<{each("()", 30, ", ")}>'
    case("switches in every combination", aether(grammar), says="error.limit")


def imports():
    main = aether('@import "f0.aether"  s := "x"')
    chain = lambda n: {f"f{i}.aether": f'@import "f{i + 1}.aether"' * (i < n - 1) for i in range(n)}
    case("files at", main, "x", files=chain(999))
    case("files past", main, says="1000 files", files=chain(1000))
    twice = {f"f{i}.aether": f'@import "f{i + 1}.aether" @import "f{i + 2}.aether"' * (i < 60) for i in range(62)}
    case("files that are reached in many ways", main, "x", files=twice)
    large = {name: text.ljust(MIB) for name, text in chain(5).items()}
    case("grammar_bytes of imports", main, says="grammar_bytes", files=large)
    case("grammar_bytes of an endless import", aether('@import "/dev/zero"  s := "x"'), says="not a file")
    delegates = {f"F{i}.g4": f"grammar F{i}; import F{i + 1}; r{i} : 'x' ;" for i in range(1001)}
    case("files past in antlr", ("g4", "grammar g; import F0; s : r0 ;"), says="1000 files", files=delegates)


def tokens_and_levels():
    contextual = lambda n: aether(each('T{0} := "w{0};" @contextual', n) + f" s := ({each('T{0}', n, ' | ')})*")
    both_sides("contextual tokens", 256, "contextual tokens", contextual, lambda n: each("w{0};", n) * 100)
    labels = lambda n: aether(f"T := {each('l{0}:[a]', n)} {each('$l{0}', n)}  s := T")
    both_sides("labels in a token", 255, "labels", labels, lambda n: "aa" * n)
    modes = lambda n: aether(
        each('@mode m{0} {{ T{0} := "x" @push(m{1}) }}', n) + f' @mode m{n} {{ Z := "z" }}'
        f' A := "a" @push(m0)  s := A {each("T{0}", n)} Z'
    )
    both_sides("modes", 998, "modes", modes, lambda n: f"a{'x' * n}z", past=1000)
    levels = lambda form: lambda n: aether("s := DIGIT " + each(form, n))
    both_sides("levels", 999, "levels", levels('> s "o{0}" s'), lambda _: "1 o7 2 o3 4")
    both_sides("nonassoc levels", 32, "over 32", levels('> @nonassoc s "o{0}" s'), lambda _: "1 o7 2")
    bounded = levels('> @level(l{0}) s^l{0} "o{0}" s')
    both_sides("levels on left operands", 32, "over 32", bounded, lambda _: "1 o7 2", past=34)
    words = lambda n: ["".join(random.Random(i).choices("abcdefghijklmnopqrstuvwxyz", k=9)) for i in range(n)]
    keywords = lambda n: aether("s := " + " | ".join(f'"{word}"' for word in words(n)))
    both_sides("keywords", 9000, "error.limit", keywords, lambda _: words(1)[0], past=12_000)


def remembered_text():
    tags = aether('N := [a-z0-9]+  s := "<" t:N ">" s* "</" $t ">"')
    closing = "".join(f"</a{n}>" for n in reversed(range(50_000)))
    case("remembered texts nested", tags, each("<a{0}>", 50_000) + closing)
    # Any word may be the remembered one, so each place is reached with every earlier word.
    any_word = aether('N := [a-z0-9]+  s := t:N rest | N s  rest := $t "!" | N rest')
    case("remembered texts past", any_word, each("a{0}", 2500), "remembered", status=1)
    stack = ("pest", 's = { PUSH(ANY)* ~ "!" | (PUSH("a") ~ s ~ "x" | "a" ~ s ~ "y") }')
    case("pest's stack", stack, "a" * 5000, "remembered", status=1)


def other_lexers():
    yacc, flex = ("y", "%token A\n%%\ns: A;\n"), ("--with", "g.l")
    lexer = lambda name, text, says: case(name, yacc, "a", says, flex, files={"g.l": text})
    lexer("grammar_bytes past flex", "%%\na return A;\n".ljust(4 * MIB), "grammar_bytes")
    lexer("nesting in flex", f"%%\n{'(' * MIB} return A;\n", "Limits::nesting")
    lexer("repeat_count in flex", "%%\na{10001} return A;\n", "Limits::repeat_count")
    lexer("automaton_states in flex", "%%\n[ab]*a[ab]{30} return A;\n", "Limits::automaton_states")
    doubling = each("D{0} {{D{1}}}{{D{1}}}", 60, "\n")
    lexer("definitions in flex", f"{doubling}\nD60 a\n%%\n{{D0}} return A;\n", "error.limit")
    macros = each("#define M{0} M{1} M{1}", 60, "\n")
    lexer("macros in flex", f"%{{\n{macros}\n%}}\n%%\na M0; return A;\n", None)
    lexer("nesting of code in flex", f"%%\na {'{' * MIB}{'}' * MIB} return A;\n", None)
    antlr = lambda tokens: ("g4", f"grammar g; s : T EOF ; {tokens}")
    fragments = each("fragment F{0} : F{1} F{1} ;", 60) + " fragment F60 : 'a' ; T : F0 ;"
    case("expanded_size in antlr", antlr(fragments), says="error.limit")
    case("automaton_states in antlr", antlr(f"T : [ab]* 'a' {'[ab] ' * 30};"), says="Limits::automaton_states")
    comment = antlr("T : '/*' (T | .)*? '*/' ;")
    case("a nested token of antlr at", comment, "/* " * 80 + "*/ " * 79 + "*/")
    case("a nested token of antlr past", comment, "/* " * 100_000 + "*/ " * 100_000, "ways", status=1)


def streams():
    lines, items = aether('@scannerless  s := item*  item := [a-z]* "\\n"'), ("--each", "item")
    # An item that spans many chunks is slow to read, so these two lower the limit.
    lowered = (*items, "--max-item", str(2 * MIB))
    case("max_item_bytes at", lines, "a" * (2 * MIB - 1) + "\nb\n", flags=lowered)
    case("max_item_bytes past", lines, "a" * (20 * MIB), "--max-item", lowered, status=1)
    undecided = aether('@scannerless  s := item* "!" | other* "?"  item := [a-z]* "\\n"  other := [a-z]* "\\n"')
    case("max_item_bytes while undecided", undecided, f"{'a' * 99}\n" * 300_000, "--max-item", items, status=1)
    case("max_errors in a stream", lines, ("a\n" * 20 + "a?\n") * 10_000, "--max-errors", items, status=1)


def queries():
    nested, flat = aether('s := "[" s? "]"'), aether("s := DIGIT*")
    deep = lambda depth: "(s " * depth + ")" * depth
    case("query nesting at", nested, "[" * 10_000 + "]" * 10_000, query=deep(64))
    case("query nesting past", nested, says="64", query=deep(65))
    case("query nesting far past", nested, says="64", query="[" * MIB)
    case("query length past", flat, says="error", query=f"(s {'(DIGIT)? ' * 100_000})")
    case("query in linear time", flat, "1" * 200_000, query="(s (DIGIT) @_a . (DIGIT) @_b)")
    ways = "(s (DIGIT) @_a (DIGIT) @_b (DIGIT) @_c)"
    case("query in too many ways", flat, "1" * 200_000, "ways", query=ways)
    case("query with a vast regex", flat, says="error", query='((DIGIT) @a (#match? @a "(a{1000}){1000}"))')


def run(case):
    """What went wrong, if anything, and the cost."""
    name, files, arguments, says, wanted = case
    with tempfile.TemporaryDirectory() as folder:
        for path, text in files.items():
            Path(folder, path).write_text(text)
        command = ["bash", "-c", f'{CAPS}; exec "$@" > /dev/null', "-", ICHOR, *arguments]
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
for construct in parameters, imports, tokens_and_levels, remembered_text, other_lexers:
    construct()
for others in sixteen_bits, shorthand, parses, streams, queries:
    others()
chosen = [case for case in CASES if not word or re.search(word[0], case[0])]
with ThreadPoolExecutor(2) as pool:
    results = list(pool.map(run, chosen))
for fault, cost in results:
    if fault or word:
        print(cost + fault)
faults = sum(bool(fault) for fault, _ in results)
print(f"{len(chosen) - faults} of {len(chosen)} cases hold")
sys.exit(bool(faults))
