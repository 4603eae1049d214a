"""Holds Ichor to ANTLR on random lexers and parsers: the verdicts, and the spans of the rule nodes.

An argument gives the number of grammars of each kind.
"""

import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from common import HERE, REPOSITORY, SCRATCH, lines, parses, run, saved

QUANTIFIERS = ["", "", "", "", "?", "*", "+", "??", "*?", "+?"]
Files = tuple[str, str | None, list[str]]


def sequence(chance: random.Random, atoms: list[str], depth: int) -> str:
    def element() -> str:
        if depth and chance.random() < 0.25:
            alternatives = (sequence(chance, atoms, depth - 1) for _ in range(chance.randint(1, 3)))
            return f"({' | '.join(alternatives)}){chance.choice(QUANTIFIERS)}"
        return chance.choice(atoms) + chance.choice(QUANTIFIERS)

    return " ".join(element() for _ in range(chance.randint(1, 3)))


def texts(chance: random.Random, letters: str) -> list[str]:
    return ["".join(chance.choices(letters, k=chance.randint(1, 9))) for _ in range(40)]


def lexer(chance: random.Random) -> Files:
    """Tokens that overlap, recur and move between modes. The parser groups them by their types."""
    atoms = ["'a'", "'b'", "'ab'", "[bc]", "~'a'", ".", "F"]
    commands = ["", "", "", "", "skip", "channel(HIDDEN)", "type(A)", "more", "pushMode(M)", "more, mode(M)"]

    def token(name: str, command: str) -> str:
        end = chance.choice(["", "", "", "", "('c' | EOF)", "EOF"])
        return f"{name} : {chance.choice(atoms)} {sequence(chance, atoms, 1)} {end} {command and '-> ' + command} ;\n"

    rules = token("A", "") + token("B", chance.choice(commands)) + token("C", chance.choice(commands))
    rules += f"D : [abc] ;\nfragment F : 'c' ({sequence(chance, atoms, 0)})? ;\nmode M;\n"
    rules += token("G", chance.choice(["", "more", "type(A)", "mode(DEFAULT_MODE)"]))
    rules += "H : 'a' -> mode(DEFAULT_MODE) ;\nI : [bc] " + chance.choice([";", "-> more ;"])
    parser = "parser grammar P; options { tokenVocab = L; }\ns : (x | y)* EOF ;\nx : y A ;\ny : . ;\n"
    return parser, f"lexer grammar L;\n{rules}\n", texts(chance, "abc")


def ambiguous(chance: random.Random) -> Files:
    """Rules that can read most texts in several ways."""
    terminals = ["'a'", "'b'", "'c'", ".", "~'a'"]

    def body(atoms: list[str]) -> str:
        return " | ".join(sequence(chance, terminals + atoms * 3, 1) for _ in range(chance.randint(1, 3)))

    rules = f"s : ({body(['x', 'y', 'z'])}) EOF ;\nx : {body(['y', 'z'])} | 'a' x ;\ny : {body(['z'])} ;\n"
    return f"grammar P;\n{rules}z : 'a' | 'b' | 'c' {chance.choice(['x', 'y', 'z'])}? ;\n", None, texts(chance, "abc")


def operators(chance: random.Random) -> Files:
    """A left-recursive rule, whose operators share their tokens."""
    shapes = ["e @ e", "e @ e", "<assoc=right> e @ e", "@ e", "e @", "e @ e @ e", "e e", "@ e @", "e @ @? e", "@ (e)"]
    shapes += ["@ e? e?", "e @ e?"]
    alternatives = [*chance.choices(shapes, k=chance.randint(2, 5)), "'a'", "e @ e"]
    chance.shuffle(alternatives)
    rule = " | ".join(alternatives)
    while "@" in rule:
        rule = rule.replace("@", chance.choice(["'b'", "'c'"]), 1)
    top = chance.choice(["e", "e+", "e ('b' e)*", "e 'c'?"])
    return f"grammar P;\ns : {top} EOF ;\ne : {rule} ;\n", None, texts(chance, "aaabc")


def spans(node: dict[str, Any]) -> Iterator[str]:
    if node["kind"].islower() and node["start"] < node["end"]:
        yield f"{node['start']}-{node['end']}"
    for child in node.get("children", []):
        yield from spans(child)


def compare(make: Callable[[random.Random], Files], count: int, java: list[str | Path]) -> bool:
    cases, requests = [], ""
    for seed in range(count):
        parser, tokens, inputs = make(random.Random(seed))
        folder, paths = SCRATCH / f"{make.__name__}{seed}", saved(inputs)
        folder.mkdir()
        (folder / "P.g4").write_text(parser)
        (folder / "L.g4").write_text(tokens or "")
        cases.append((folder / "P.g4", parser + (tokens or ""), inputs, paths))
        words = [folder, "s", folder / "P.g4", folder / "L.g4" if tokens else "-", *paths]
        requests += "\t".join(map(str, words)) + "\n"
    answers = iter(lines(run(*java, input=requests)))
    loaded = accepted = differing = 0
    for grammar, source, inputs, paths in cases:
        if next(answers) == "refused":
            continue
        loaded += 1
        expected = [next(answers).split() for _ in inputs]
        accepted += sum(answer[0] == "accept" for answer in expected)
        for text, answer, ours in zip(inputs, expected, parses(grammar, paths), strict=True):
            found = {"accept", *spans(ours["tree"])} if ours["ok"] else {"reject"}
            # ANTLR silently drops the text of a `more` that the input ends in. Ichor reports it.
            is_cut = "more" in source and not ours["ok"] and not any(it.endswith(f"-{len(text)}") for it in answer)
            if found != set(answer) and not is_cut:
                differing += 1
                print(f"DIFFERS on {text!r}: ANTLR {sorted(set(answer))}, Ichor {sorted(found)}\n{source}")
                break
    print(f"{make.__name__}: {differing} of {loaded} grammars differ; ANTLR accepts {accepted} of their inputs")
    return differing == 0 and accepted > loaded > 0


def main() -> int:
    tool = Path(run(REPOSITORY / ".ci/antlr-tool").stdout.strip())
    classes = f"{tool / 'lib/antlr4-4.13.2-complete.jar'}:{SCRATCH}"
    oracle = REPOSITORY.parent / "shared/antlr/Oracle.java"
    run(tool / "bin/javac", "-cp", classes, "-d", SCRATCH, oracle, HERE / "Oracles.java")
    java: list[str | Path] = [tool / "bin/java", "-XX:TieredStopAtLevel=1", "-cp", classes, "Oracles"]
    count = int(sys.argv[1]) if sys.argv[1:] else 80
    return int(not all([compare(make, count, java) for make in (lexer, ambiguous, operators)]))


sys.exit(main())
