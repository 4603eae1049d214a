"""Holds Erlang's own yecc grammars to yecc's conflicts, and erl_parse.yrl to erl_parse's verdicts."""

import re

from common import *

LIBRARY = Path("/usr/lib/erlang/lib")
if not (any(LIBRARY.glob("stdlib-*/src/erl_parse.yrl")) and any(LIBRARY.glob("parsetools-*/include/yeccpre.hrl"))):
    run("apt-get", "update")
    run("apt-get", "install", "-y", "--no-install-recommends", "erlang-src", "erlang-parsetools", "erlang-dev")

# Each of these announces with `Expect` the conflicts that yecc finds, or has none.
for grammar in sorted(LIBRARY.rglob("*.yrl")):
    check("[conflict]" not in run(ICHOR, "check", grammar).stderr, f"{grammar.name} has the conflicts that it expects")

[grammar] = LIBRARY.glob("stdlib-*/src/erl_parse.yrl")
rules = re.sub(r"%.*", "", grammar.read_text().split("\nHeader")[0])
(SCRATCH / "bare.yrl").write_text(re.sub(r"(?s)('[^']*')|:.*?\.(?=\s)", lambda it: it[1] or ".", rules))
files = [grammar.with_name(f"{name}.erl") for name in "lists maps gen_server erl_eval base64 uri_string ets qlc".split()]
answers = [line.split() for line in lines(run("escript", HERE / "forms.escript", SCRATCH / "bare.yrl", *files))]

# A lexer that reads each category back from its name.
categories = sorted({category for answer in answers for category in answer[1:]})
lexer = SCRATCH / "categories.xrl"
escaped = lambda category: re.sub(r"\W", r"\\\g<0>", category)
lexer.write_text("Definitions.\nRules.\n\\s : skip_token.\n" + "".join(f"{escaped(it)} : {{token, {{'{it}', 1}}}}.\n" for it in categories))
paths = saved([" ".join(answer[1:]) for answer in answers])
compare("erl_parse.yrl", paths, [answer[0] == "ok" for answer in answers], verdicts(grammar, paths, "--with", lexer))
finish()
