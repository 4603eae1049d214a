"""The tools that imported grammars are held to: `pest_vm`, Peggy and Bison's tables."""

import functools
import json
import re
import signal
import xml.etree.ElementTree as xml
from pathlib import Path
from typing import Any

from common import CACHE, REPOSITORY, SCRATCH, lines, run

PEST_MANIFEST = REPOSITORY / "benches" / "pest-oracle" / "Cargo.toml"


@functools.cache
def pest_metadata() -> Any:
    """What Cargo knows of the program around `pest_vm`, once it is built."""
    run("cargo", "build", "--manifest-path", PEST_MANIFEST)
    return json.loads(run("cargo", "metadata", "--format-version=1", "--manifest-path", PEST_MANIFEST).stdout)


def pest_pairs(grammar: Path, root: str, paths: list[Path], may_refuse: bool = False) -> list[Any]:
    """pest's pairs or `False` for each file. Empty if pest refuses the grammar or hangs."""
    program = Path(pest_metadata()["target_directory"]) / "debug" / "pest-oracle"
    # pest never ends a loop whose turns take an empty text from the stack.
    limit = ["timeout", "0.5"] if may_refuse else []
    done = run(*limit, program, grammar, root, *paths, ok=(0, 1, 124) if may_refuse else (0,))
    return [] if done.returncode else [json.loads(line) for line in lines(done)]


def as_pairs(node: Any) -> list[Any]:
    """One of Ichor's nodes in the form of pest's pairs."""
    children = [pair for child in node.get("children", []) for pair in as_pairs(child)]
    return [[node["kind"], node["start"], node["end"], children]]


# Peggy's pass that merges a choice into one class changes what `i` and `u` apply to. PEG.js has none.
PEGGY = """
const peggy = require(process.argv[1]), [grammars, texts] = JSON.parse(require("fs").readFileSync(0, "utf8"));
const use = ({ passes }) => { passes.transform = passes.transform.filter(it => it.name != "mergeCharacterClasses"); };
console.log(JSON.stringify(grammars.map(grammar => {
  try {
    const parser = peggy.generate(grammar, { plugins: [{ use }] });
    const run = () => texts.map(text => parser.parse(text));
    return require("vm").runInNewContext("run()", { run }, { timeout: 200 });
  } catch { return null; }
})));
"""


def peggy_results(grammars: list[str], texts: list[str]) -> list[list[Any] | None]:
    """For each grammar, its result for each text. `None` if Peggy refuses the grammar or hangs."""
    module = CACHE / "peggy" / "node_modules" / "peggy"
    if not module.exists():
        run("npm", "install", "--ignore-scripts", "--prefix", module.parents[1], "peggy@5.1.0")
    return list(json.loads(run("node", "-e", PEGGY, module, input=json.dumps([grammars, texts])).stdout))


def conflicts(report: str) -> list[int]:
    """The numbers of shift/reduce and reduce/reduce conflicts that Bison or Ichor reports."""
    kinds = ("shift/reduce", "reduce/reduce")
    return [int(match[1]) if (match := re.search(rf"(\d+) {kind} conflict", report)) else 0 for kind in kinds]


class Bison:
    """Runs the tables of Bison's XML report."""

    # Settling the conflicts of a cyclic grammar can give tables that reduce for ever.
    MOST_REDUCTIONS = 100

    @classmethod
    def of(cls, grammar: Path) -> "Bison | None":
        """The tables of a grammar, unless Bison refuses it or fails an assertion, as its IELR(1) may."""
        report = SCRATCH / "out.xml"
        done = run("bison", "-o", SCRATCH / "out.c", f"--xml={report}", grammar, ok=(0, 1, -signal.SIGABRT))
        return None if done.returncode else cls(report, conflicts(done.stderr))

    def __init__(self, report: Path, conflicts: list[int]) -> None:
        root = xml.parse(report).getroot()
        rules = root.iterfind("grammar/rules/rule")
        self.rules = [(rule.findtext("lhs", ""), [it.text or "" for it in rule.iter("symbol")]) for rule in rules]
        self.conflicts = conflicts
        self.states: list[dict[str, tuple[str, str]]] = []
        for state in root.iter("state"):
            actions = {it.attrib["symbol"]: ("go", it.attrib["state"]) for it in state.iter("transition")}
            reductions = (it.attrib for it in state.iter("reduction") if it.get("enabled") == "true")
            actions |= {it["symbol"]: ("reduce", it["rule"]) for it in reductions}
            self.states.append(actions | {it.attrib["symbol"]: ("error", "") for it in state.iter("error")})

    def derivation(self, tokens: list[str]) -> Any:
        """The tree of rules, each a list of its name and its children, or `False`."""
        stack: list[tuple[int, Any]] = [(0, None)]
        for token in [*tokens, self.rules[0][1][-1]]:
            for _ in range(self.MOST_REDUCTIONS):
                state = self.states[stack[-1][0]]
                action, operand = state.get(token) or state.get("$default") or ("error", "")
                if action != "reduce":
                    break
                head, body = self.rules[int(operand)]
                children = [tree for _, tree in stack[len(stack) - len(body) :] if tree]
                del stack[len(stack) - len(body) :]
                is_action = "@" in head
                stack.append((int(self.states[stack[-1][0]][head][1]), None if is_action else [head, *children]))
            if action != "go":
                return False
            stack.append((int(operand), None))
        return stack[1][1]


def as_derivation(node: Any) -> list[Any]:
    """One of Ichor's nodes in the form of `Bison.derivation`."""
    return [node["kind"], *map(as_derivation, node.get("children", []))]
