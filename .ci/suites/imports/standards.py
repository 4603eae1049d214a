"""Holds the corpus's grammars to its verdicts after `convert`, and some as generated code."""

import json
import tomllib

from common import *

GRAMMARS = CORPUS / "grammars"
samples = [
    (entry["path"], entry, [(text, key == "accept") for key in ("accept", "reject") for text in entry.get(key, [])])
    for entry in tomllib.loads((GRAMMARS / "index.toml").read_text())["grammar"]
    if entry["verdict"] == "loads"
]
suites = {}
for suite in tomllib.loads((CORPUS / "suites" / "index.toml").read_text())["suite"]:
    cases = map(json.loads, (CORPUS / "suites" / suite["file"]).open())
    suites[suite["name"]] = (suite["grammar"], suite, [(case["text"], case["accept"]) for case in cases])


def options(entry):
    return "--style", entry["style"], "--root", entry["root"]


for path, entry, cases in samples + list(suites.values()):
    aether = converted(GRAMMARS / path, *options(entry))
    if cases:
        texts = [text for text, _ in cases]
        paths = saved(texts + list(mutants([text for text in texts if len(text) < 1000], 60)))
        expected = [accept for _, accept in cases] + verdicts(GRAMMARS / path, paths[len(cases) :], *options(entry))
        compare(f"{path} ({entry['root']}), converted", paths, expected, verdicts(aether, paths))

chosen = {name: suites[name] for name in ("toml", "json", "uri")}
program = generated({name: (GRAMMARS / path, *options(entry)) for name, (path, entry, _) in chosen.items()})
for name, (path, entry, cases) in chosen.items():
    compare_generated(program, name, GRAMMARS / path, saved([text for text, _ in cases]), *options(entry))
finish()
