"""Holds real yacc grammars to Bison's conflicts, its number of states, and its tables' verdicts."""

import re

from common import *
from oracles import Bison, conflicts

FOLDER = Path(run(REPOSITORY / ".ci" / "yacc-corpus").stdout.strip())
NEVER = 10**9


def derivations(bison, count):
    """Random derivations. They ignore precedence, so the tables refuse some."""
    chance, bodies, cost = random.Random(0), {}, {}
    for head, body in bison.rules:
        bodies.setdefault(head, []).extend([] if "error" in body else [body])
    price = lambda body: 1 + sum(cost.get(symbol, NEVER) if symbol in bodies else 1 for symbol in body)
    while cost != (cheaper := {head: min([NEVER, *map(price, all)]) for head, all in bodies.items()}):
        cost = cheaper

    def derive(symbols, free_choices):
        while True:
            places = [at for at, symbol in enumerate(symbols) if symbol in bodies]
            if not places:
                return symbols
            at, free_choices = chance.choice(places), free_choices - 1
            usable = [body for body in bodies[symbols[at]] if price(body) < NEVER]
            symbols[at : at + 1] = chance.choice(usable) if free_choices > 0 else min(usable, key=price)

    return [derive([bison.rules[0][1][0]], chance.randint(5, 30)) for _ in range(count)]


def compare_verdicts(label, grammar, bison):
    aliases = {alias: name for name, alias in re.findall(r'(?m)^%token\s+(\w+)\s+(".*")', grammar.read_text())}
    sentences = derivations(bison, 250)
    sentences += list(mutants(sentences, 250))
    spelled = lambda token: token[1:-1].encode().decode("unicode_escape") if token[0] == "'" else f"§{aliases.get(token, token)}§"
    names = {spelled(token)[1:-1] for sentence in sentences for token in sentence if token[0] != "'"}
    lexer = SCRATCH / "tokens.aether"
    lexer.write_text('@skip BLANK__\nBLANK__ := " "\n' + "".join(f'{name.upper()} := "§{name}§"\n' for name in names))
    paths = saved([" ".join(map(spelled, sentence)) for sentence in sentences])
    compare(label, paths, [bool(bison.derivation(it)) for it in sentences], verdicts(grammar, paths, "--with", lexer))


def states(grammar):
    # Bison has one more, for after the end of the input.
    return int(re.search(r"(\d+) states", run(ICHOR, "check", "--verbose", grammar).stdout)[1]) + 1


for original in sorted(FOLDER.glob("*/*.y")):
    if original.name in ("gram.y", "preproc.y"):
        continue
    label = str(original.relative_to(FOLDER))
    run(ICHOR, "check", original)
    # Without `%expect`, both tools say what they find.
    grammar = SCRATCH / original.name
    grammar.write_text(re.sub(r"(?m)^%expect.*", "", original.read_text()))
    bison = Bison.of(grammar)
    expected = (bison.conflicts, len(bison.states))
    actual = (conflicts(run(ICHOR, "check", grammar).stderr), states(grammar))
    check(expected == actual, f"{label}: conflicts and states are {actual}, and Bison's {expected}")
    compare_verdicts(label, grammar, bison)

gram = FOLDER / "postgresql-15" / "gram.y"
check("[conflict]" not in run(ICHOR, "check", gram).stderr, "gram.y has no conflict")
IELR_STATES = 6093  # From `bison -Dlr.type=ielr --report=state`, which is too slow to run here.
check(abs(states(gram) / IELR_STATES - 1) <= 0.01, f"gram.y has {states(gram)} states, and Bison's IELR {IELR_STATES}")
finish()
