"""`random_grammars.py pest|peggy|bison [COUNT [SEED]]`: holds seeded random grammars to their own tool.

Each grammar runs on all short texts over a few characters. A grammar that its tool refuses is left out.
"""

import itertools
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import common
import oracles


def texts(alphabet: str, longest: int, chance: random.Random, longer: int) -> list[str]:
    """Every text up to a length, and some longer ones."""
    short = ["".join(it) for length in range(longest + 1) for it in itertools.product(alphabet, repeat=length)]
    return short + ["".join(chance.choices(alphabet, k=chance.randint(longest + 1, 9))) for _ in range(longer)]


def written(name: str, text: str) -> Path:
    path = common.SCRATCH / name
    path.write_text(text)
    return path


def ichor(grammar: Path, paths: list[Path], *options: str | Path) -> list[Any] | str:
    """Ichor's tree or `False` for each file, or else why it refuses the grammar."""
    command = (common.ICHOR, "parse", grammar, *paths, *options, "--format", "json", "--max-errors", "1")
    done = common.run(*command, ok=(0, 1, 2))
    if done.returncode == 2:
        return str(done.stderr)
    return [answer["ok"] and answer["tree"] for answer in map(json.loads, common.lines(done))]


class Tally:
    """Keeps the first text on which each grammar differs from its tool."""

    def __init__(self) -> None:
        self.rows: list[tuple[str, object, object]] = []

    def add(self, grammar: str, inputs: list[str], expected: list[Any], actual: list[Any] | str) -> None:
        if isinstance(actual, str):
            self.rows.append((grammar, True, actual))
            return
        wrong = (row for row in zip(inputs, expected, actual, strict=True) if row[1] != row[2])
        text, wanted, got = next(wrong, ("", any(expected), any(expected)))
        self.rows.append((f"{text!r} under {grammar}", wanted, got))

    def report(self, label: str, fewest: int) -> None:
        common.compare(label, *(list(column) for column in zip(*self.rows, strict=True)))
        common.check(len(self.rows) >= fewest, f"{label}: the tool took {len(self.rows)} grammars")


def pest_expression(chance: random.Random, depth: int, atoms: list[str]) -> str:
    def part() -> str:
        return pest_expression(chance, depth - 1 - chance.randrange(2), atoms)

    if depth <= 0:
        return chance.choice(atoms)
    a, b, c = part(), part(), part()
    count = chance.choice(["*", "*", "+", "?", "{2}", "{1}", "{0,}", "{1,}", "{,2}", "{1,2}"])
    items = f"({a} ~ {b})*"
    # The shapes that pest's optimiser looks for come up often.
    shapes = [f"{a} ~ {b}", f"{a} ~ {b} ~ {c}", f"{a} | {b}", f"{a} | {b} | {c}", f"{a}{count}", f"{a}{count}"]
    shapes += [f"{chance.choice('!&')}{a} ~ {b}", f"{items} ~ {a}", f"{c} ~ {items} ~ {a}", f"{items} ~ {a} ~ {c}"]
    shapes += [f"{items} ~ {a} | {items} ~ {c}", f"{items} ~ {a} | {items}", f"{a} ~ {b} | {a}", f"{a} | {a} ~ {b}"]
    shapes += [f"({a} ~ {b}){count} ~ {a}", f"(!{a} ~ ANY)* ~ {chance.choice(['!', ''])}{a}"]
    return f"({chance.choice(shapes)})"


def pest_grammar(chance: random.Random, has_stack: bool) -> str:
    atoms = ['"a"', '"a"', '"b"', '","', '","', '"ab"', '^"A"', "'a'..'b'", "ANY"]
    atoms += chance.sample(['""', "EOI", "SOI", '" "', '^","'], 1)
    # pest panics if `POP` or `PEEK` finds no text, and does not undo a `POP_ALL` that fails alone.
    pushes = [f"PUSH({pest_expression(chance, chance.randint(0, 1), atoms)})" for _ in range(3)]
    uses = ["(&DROP ~ POP)", "(&DROP ~ PEEK)", "DROP", "PEEK_ALL", '(POP_ALL ~ "")', "PUSH(&DROP ~ POP ~ ANY)"]
    uses += [f"PEEK[{chance.choice(['', 1, -1, -2])}..{chance.choice(['', 1, 2, -1])}]"]
    atoms += [*pushes, *chance.sample(uses, 4)] if has_stack else []
    rules = []
    for name in ("z", "y", "x"):
        mark = chance.choice(["", "", "_", "@", "$", "!"])
        body = pest_expression(chance, chance.randint(1, 2) + (name == "x"), atoms)
        rules.append(f"{name} = {mark}{{ {body} }}")
        atoms += [name, name]
    blanks = [f'WHITESPACE = {chance.choice(["_", "_", "", "@", "$"])}{{ " " }}', 'COMMENT = { "b" ~ "b" }']
    rules += [rule for rule, odds in zip(blanks, (0.6, 0.15), strict=True) if chance.random() < odds]
    # The root takes any rest, so that each text shows how far `x` goes.
    root = f"s = {{ {pushes[0]}? ~ x? ~ PEEK_ALL? ~ rest }}" if has_stack else "s = { x? ~ rest }"
    return "\n".join([root, "rest = @{ ANY* }", *rules])


def pest(chance: random.Random, count: int) -> None:
    inputs = texts("ab, ", 3, chance, 100)
    paths, tally = common.saved(inputs), Tally()
    for text in (pest_grammar(chance, number % 2 == 1) for number in range(count)):
        grammar = written("g.pest", text)
        if expected := oracles.pest_pairs(grammar, "s", paths, may_refuse=True):
            trees = ichor(grammar, paths)
            pairs = trees if isinstance(trees, str) else [tree and [oracles.as_pairs(tree)] for tree in trees]
            tally.add(text, inputs, expected, pairs)
    tally.report("random pest grammars", count // 5)


def peggy_expression(chance: random.Random, depth: int, atoms: list[str]) -> str:
    def part() -> str:
        return peggy_expression(chance, depth - 1 - chance.randrange(2), atoms)

    if depth <= 0:
        return chance.choice(atoms)
    a, b, c = part(), part(), part()
    count = chance.choice(["|2|", "|..2|", "|1..|", "|..|", f"|.., {b}|", f"|2..3, {b}|", f"|..1, {b}|", f"|1.., {b}|"])
    shapes = [f"{a} {b}", f"{a} @{b} {c}", f"{a} / {b}", f"{a} / {b} {c}", f"{a}{count}", f"${a}", f"{a} {{ }}"]
    shapes += [f"{a}{chance.choice('*+?')}", f"{a}{chance.choice('*+?')} {b}", f"{chance.choice('!&')}{a} {b}"]
    return f"({chance.choice(shapes)})"


# Letters whose cases JavaScript pairs in ways of its own, and characters at the ends of the planes.
CASED = "kK\u212asS\u017f\u03c3\u03c2\u03a3\u00b5\u03bc\u039c\u00df\u1e9e\u00e5\u212b\u03b8\u03f4\u1f80\u1f88i\u0131I"
WIDE = "a\ud7ff\ue000\uffff\U00010000\U00010400\U00010428\U0001f600\U0001f601"


def peggy_atoms(chance: random.Random, alphabet: str) -> Iterator[str]:
    def escaped(character: str) -> str:
        return f"\\u{{{ord(character):x}}}"

    low, high = sorted(chance.choices(alphabet, k=2))
    members = chance.choice([escaped(low), f"{escaped(low)}-{escaped(high)}", escaped(low) + escaped(high)])
    negation, flag = chance.choice(["", "", "^"]), chance.choice(["", "i", "i"])
    if alphabet == WIDE:
        # Outside Unicode mode a class may take half a character, where Ichor is documented to differ.
        is_implied = low > "\uffff" or high > "\uffff" and escaped(high) in members
        yield f"[{negation}{members}]{flag}{'' if is_implied else 'u'}"
        yield chance.choice([r"([\uD800-\uDBFF] [\uDC00-\uDFFF]?)", r"([\uD83D] [\uDE01]+)", r"[\uD83D\uDE00]u"])
    else:
        yield f"[{negation}{members}]{flag}{chance.choice(['', '', 'u'])}"
        yield chance.choice([".", "[^]", r"[\p{Lu}]" + flag, "''"])
    yield f'"{"".join(chance.choices(alphabet, k=chance.randint(1, 2)))}"{flag}'


def peggy_grammar(chance: random.Random, alphabet: str) -> str:
    atoms = [*peggy_atoms(chance, alphabet), *peggy_atoms(chance, alphabet)]
    depth = 3 if len(alphabet) < 5 else 1
    inner = peggy_expression(chance, depth - 1, atoms)
    body = peggy_expression(chance, depth, [*atoms, "y"])
    # A label on a mere look-ahead makes no node, so `x` may also take a character that no input has.
    head = f'x = ({body}) "\\x01"?'
    return f"s = head:$x [^]u* {{ return head; }} / [^]u* {{ return null; }}\n{head}\ny = {inner}"


def children_ends(tree: Any) -> list[int]:
    return [child["end"] for child in tree.get("children", [])]


def peggy(chance: random.Random, count: int) -> None:
    tally = Tally()
    for alphabet, longest in [("ab,", 4), (CASED, 1), (WIDE, 2)]:
        inputs = texts(alphabet, longest, chance, 40)
        if alphabet == CASED:
            inputs += [first + second for first in "kS\u03a3" for second in alphabet]
        paths = common.saved(inputs)
        grammars = [peggy_grammar(chance, alphabet) for _ in range(count // 3)]
        for text, heads in zip(grammars, oracles.peggy_results(grammars, inputs), strict=True):
            if heads is not None:
                trees = ichor(written("g.peggy", text), paths)
                # Peggy takes some loops over nothing, and hangs only if a text reaches them.
                if isinstance(trees, str) and "[empty-loop]" in trees:
                    continue
                ends = trees if isinstance(trees, str) else list(map(children_ends, trees))
                tally.add(text, inputs, [[] if head is None else [len(head.encode())] for head in heads], ends)
    tally.report("random Peggy grammars", count // 2)


def yacc_grammar(chance: random.Random) -> str:
    terminals, names = ["'a'", "'b'", "'c'"], ["s", "x", "y", "z"][: chance.randint(2, 4)]
    lines = [f"%define lr.type {chance.choice(['lalr', 'ielr', 'ielr'])}"]
    for token in chance.sample([*terminals, "P"], chance.randint(0, 4)):
        lines.append(f"%{chance.choice(['left', 'left', 'right', 'nonassoc', 'precedence'])} {token}")
    lines.append("%%")
    for name in names:
        alternatives = []
        for _ in range(chance.randint(1, 4 if name == "s" else 3)):
            symbols = chance.choices([*terminals * 3, *names[1:] * 3, "s", "{}"], k=chance.choice([0, 1, 1, 2, 2, 3]))
            # One rule between different neighbours is what makes LALR(1) differ from IELR(1).
            if name == "s" and chance.random() < 0.6:
                symbols = [chance.choice(terminals), chance.choice(names[1:]), chance.choice(terminals)]
            precedence = [f"%prec {chance.choice([*terminals, 'P'])}"] if chance.random() < 0.15 else []
            alternatives.append(" ".join(symbols + precedence))
        lines.append(f"{name}: {' | '.join(alternatives)};")
    return "\n".join(lines)


def bison(chance: random.Random, count: int) -> None:
    candidates = texts("abc", 6, chance, 0)
    files = dict(zip(candidates, common.saved(candidates), strict=True))
    tally, lexer = Tally(), written("tokens.aether", "")
    for text in (yacc_grammar(chance) for _ in range(count)):
        grammar = written("g.y", text)
        if tables := oracles.Bison.of(grammar):
            answers = {each: tables.derivation([f"'{it}'" for it in each]) for each in candidates}
            inputs = [each for each in candidates if len(each) < 5 or answers[each]][:160]
            expected = [answers[each] for each in inputs]
            trees = ichor(grammar, [files[each] for each in inputs], "--with", lexer)
            shapes = trees if isinstance(trees, str) else [tree and oracles.as_derivation(tree) for tree in trees]
            tally.add(text, inputs, expected, shapes)
            if "lalr" in text:
                counts = oracles.conflicts(common.run(common.ICHOR, "check", grammar, ok=(0, 2)).stderr)
                tally.add(text, ["its conflicts"], [tables.conflicts], [counts])
    tally.report("random Bison grammars", count // 2)


tool, *numbers = sys.argv[1:]
count, seed = [*map(int, numbers), *(300, 0)[len(numbers) :]]
{"pest": pest, "peggy": peggy, "bison": bison}[tool](random.Random(seed), count)
common.finish()
