"""Holds the pest grammars of published crates to the verdicts, rules and spans of `pest_vm`."""

import re

from common import *
from oracles import as_pairs, pest_metadata, pest_pairs

crates = {package["name"]: Path(package["manifest_path"]).parent for package in pest_metadata()["packages"]}
# These two use the stack. `cargo info` fetches a crate without all that it depends on.
for name, version in [("hcl-rs", "0.12.3"), ("rst_parser", "0.4.2")]:
    crates[name] = crates["pest_vm"].with_name(f"{name}-{version}")
    if not crates[name].exists():
        run("cargo", "info", f"{name}@{version}", cwd=SCRATCH)


def strings(crate):
    """The string literals of a crate's code, among which are its tests' inputs."""
    for path in sorted(crates[crate].rglob("*.rs")):
        for match in re.finditer(r'''r(#*)"(.*?)"\1|'\\?.'|"((?:[^"\\]|\\.)*)"''', path.read_text(), re.S):
            escapes = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
            yield match[2] or re.sub(r"(?s)\\(.)", lambda it: escapes.get(it[1], it[1]), match[3] or "")


def files(pattern, *names):
    return [path.read_text() for name in names for path in sorted(crates[name].rglob(pattern))]


def suite(name):
    return [json.loads(line)["text"] for line in (CORPUS / "suites" / f"{name}.jsonl").open()]


PEST_FILES = files("*.pest", "pest_grammars", "pest_vm", "json5")
CASES = {
    "json": ("pest_grammars", "src/grammars/json.pest", "json", suite("json") + files("*.json", "pest_grammars")),
    "toml": ("pest_grammars", "src/grammars/toml.pest", "toml", suite("toml") + files("*.toml", "pest_grammars", "tera")),
    "sql": ("pest_grammars", "src/grammars/sql.pest", "Command", files("*.sql", "pest_grammars")),
    "meta": ("pest_meta", "src/grammar.pest", "grammar_rules", PEST_FILES),
    "tera": ("tera", "src/parser/tera.pest", "template", []),
    "handlebars": ("handlebars", "src/grammar.pest", "handlebars", files("*.hbs", "handlebars")),
    "json5": ("json5", "src/json5.pest", "text", suite("json")),
    "hcl": ("hcl-rs", "src/parser/grammar/hcl.pest", "Hcl", files("*.hcl", "hcl-rs")),
    "rst": ("rst_parser", "src/rst.pest", "document", []),
    "lists": ("pest_vm", "tests/lists.pest", "lists", []),
    "query": ("async-graphql-parser", "src/graphql.pest", "executable_document", []),
    "schema": ("async-graphql-parser", "src/graphql.pest", "service_document", []),
}
OWN = {
    "sql": (HERE / "samples.sql").read_text().splitlines(),
    **dict.fromkeys(["query", "schema"], (HERE / "samples.graphql").read_text().split("\n\n") + files("*.graphql", "async-graphql-parser")),
}
inputs = {}
for name, (crate, grammar, root, real) in CASES.items():
    grammar = crates[crate] / grammar
    # The command drops a byte-order mark, and pest cannot take deep nesting.
    texts = sorted({text.lstrip("\ufeff") for text in [*real, *OWN.get(name, []), *strings(crate)] if len(text) < 9000 and "[" * 50 not in text})
    answers = pest_pairs(grammar, root, saved(texts))
    valid = [text for text, answer in zip(texts, answers) if answer and len(text) < 1500 and len(str(answer)) > 100]
    inputs[name] = paths = saved(texts + list(mutants(valid, 600)))
    expected = answers + pest_pairs(grammar, root, paths[len(texts) :])
    is_silent = re.search(rf"(?m)^{root}\s*=\s*_", grammar.read_text())
    trees = [answer["ok"] and as_pairs(answer["tree"]) for answer in parses(grammar, paths, "--root", root)]
    # A silent root makes no pair in pest. Ichor's tree always has a root.
    compare(name, paths, expected, [tree and [tree[0][3] if is_silent else tree] for tree in trees])
    if "PUSH(" not in re.sub(r'"PUSH.*|//.*', "", grammar.read_text()):
        compare(f"{name}, converted", paths, list(map(bool, expected)), verdicts(converted(grammar, "--root", root), paths))

chosen = {name: (crates[CASES[name][0]] / CASES[name][1], "--root", CASES[name][2]) for name in ("json", "toml", "handlebars", "lists")}
program = generated(chosen)
for name, (grammar, *options) in chosen.items():
    compare_generated(program, name, grammar, inputs[name], *options)
finish()
