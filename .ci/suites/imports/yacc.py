"""Holds real yacc grammars to Bison's conflicts, its number of states, and its tables' verdicts."""

import re
import xml.etree.ElementTree as xml

from common import *

FOLDER = Path(run(REPOSITORY / ".ci" / "yacc-corpus").stdout.strip())
NEVER = 10**9


def conflicts(report):
    kinds = ("shift/reduce", "reduce/reduce")
    return [int(match[1]) if (match := re.search(rf"(\d+) {kind} conflict", report)) else 0 for kind in kinds]


class Bison:
    """Runs the tables of Bison's XML report."""

    def __init__(self, report):
        root = xml.parse(report).getroot()
        self.rules = [(rule.findtext("lhs"), [it.text for it in rule.iter("symbol")]) for rule in root.find("grammar/rules")]
        self.end = self.rules[0][1][1]
        self.states = []
        for state in root.iter("state"):
            actions = {it.get("symbol"): ("go", int(it.get("state"))) for it in state.iter("transition")}
            actions |= {it.get("symbol"): ("reduce", it.get("rule")) for it in state.iter("reduction") if it.get("enabled") == "true"}
            self.states.append(actions | {it.get("symbol"): ("error", 0) for it in state.iter("error")})

    def accepts(self, tokens):
        stack = [0]
        for token in [*tokens, self.end]:
            while True:
                state = self.states[stack[-1]]
                action, operand = state.get(token) or state.get("$default") or ("error", 0)
                if action != "reduce":
                    break
                head, body = self.rules[int(operand)]
                del stack[len(stack) - len(body) :]
                stack.append(self.states[stack[-1]][head][1])
            if action == "error":
                return False
            stack.append(operand)
        return True

    def sentences(self, count):
        """Random derivations. They ignore precedence, so the tables refuse some."""
        chance, bodies, cost = random.Random(0), {}, {}
        for head, body in self.rules:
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

        return [derive([self.rules[0][1][0]], chance.randint(5, 30)) for _ in range(count)]


def compare_verdicts(label, grammar, bison):
    aliases = {alias: name for name, alias in re.findall(r'(?m)^%token\s+(\w+)\s+(".*")', grammar.read_text())}
    sentences = bison.sentences(250)
    sentences += list(mutants(sentences, 250))
    spelled = lambda token: token[1:-1].encode().decode("unicode_escape") if token[0] == "'" else f"§{aliases.get(token, token)}§"
    names = {spelled(token)[1:-1] for sentence in sentences for token in sentence if token[0] != "'"}
    lexer = SCRATCH / "tokens.aether"
    lexer.write_text('@skip BLANK__\nBLANK__ := " "\n' + "".join(f'{name.upper()} := "§{name}§"\n' for name in names))
    paths = saved([" ".join(map(spelled, sentence)) for sentence in sentences])
    compare(label, paths, list(map(bison.accepts, sentences)), verdicts(grammar, paths, "--with", lexer))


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
    theirs = run("bison", "-o", SCRATCH / "out.c", f"--xml={SCRATCH / 'out.xml'}", grammar).stderr
    bison = Bison(SCRATCH / "out.xml")
    expected = (conflicts(theirs), len(bison.states))
    actual = (conflicts(run(ICHOR, "check", grammar).stderr), states(grammar))
    check(expected == actual, f"{label}: conflicts and states are {actual}, and Bison's {expected}")
    compare_verdicts(label, grammar, bison)

gram = FOLDER / "postgresql-15" / "gram.y"
check("[conflict]" not in run(ICHOR, "check", gram).stderr, "gram.y has no conflict")
IELR_STATES = 6093  # From `bison -Dlr.type=ielr --report=state`, which is too slow to run here.
check(abs(states(gram) / IELR_STATES - 1) <= 0.01, f"gram.y has {states(gram)} states, and Bison's IELR {IELR_STATES}")
finish()
