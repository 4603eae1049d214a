"""Holds grammars from npm's `pegjs` and `dotparser` to the verdicts of PEG.js."""

from common import *

MODULES = CACHE / "pegjs" / "node_modules"
if not (MODULES / "dotparser").exists():
    run("npm", "install", "--ignore-scripts", "--prefix", MODULES.parent, "pegjs@0.10.0", "dotparser@1.1.1")

# Only a syntax error is a refusal: an action may throw on a text that the grammar takes.
ORACLE = """
const fs = require("fs"), [pegjs, grammar, ...paths] = process.argv.slice(1);
const parser = require(pegjs).generate(fs.readFileSync(grammar, "utf8"), { cache: true });
for (const path of paths) {
  try { parser.parse(fs.readFileSync(path, "utf8")); console.log(true); }
  catch (error) { console.log(!(error instanceof parser.SyntaxError)); }
}
"""
JSON = [json.loads(line)["text"].lstrip("\ufeff") for line in (CORPUS / "suites" / "json.jsonl").open()]
CSS = [
    '@charset "utf-8";\n@import url(base.css) screen, print;\nbody { margin: 0 auto; color: #fff }',
    "a:hover > b.c + #d[e~='f'], * { font: 1.5em/2 \"A \\\" B\", serif !IMPORTANT; width: -50% }",
    "@media print { p:lang(fr) { content: 'é😀\\\n'; background: URL( 'x.png' ) rgb(1, 2, 3) } }",
    "/* note */ <!-- @page :first { margin: 1in 2CM; pitch: 3kHz; pause: .5s } --> \\41 b { x: 90deg }",
]
DOT = [
    'strict digraph G { a -> b -> { c; d } [label="x\\"y", w=1.5]; node [shape=box] }',
    "graph { a:p:n -- b; subgraph s { rank = same; é; -.5 } /* note */ }\n// more\n",
    'DIGRAPH "a b" {\n# 1\n  x [label=<<b>bold</b>>] [k=v; l=w]\n  EDGE [a=b] 2x -> y }',
]
for grammar, samples in [
    ("pegjs/examples/json.pegjs", [text for text in JSON if len(text) < 900]),
    ("pegjs/examples/css.pegjs", CSS),
    ("dotparser/grammar/dot.pegjs", DOT + [path.read_text() for path in sorted((MODULES / "dotparser").rglob("*.dot"))]),
    ("pegjs/examples/javascript.pegjs", [path.read_text() for path in sorted((MODULES / "pegjs/lib/utils").glob("*.js"))]),
]:
    paths = saved(samples + list(mutants(samples, 1000 if "javascript" not in grammar else 150)))
    expected = [line == "true" for line in lines(run("node", "-e", ORACLE, MODULES / "pegjs", MODULES / grammar, *paths))]
    compare(grammar, paths, expected, verdicts(MODULES / grammar, paths))
    compare(f"{grammar}, converted", paths, expected, verdicts(converted(MODULES / grammar), paths))
finish()
