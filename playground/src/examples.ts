// The project's example grammars, each with an input. Those that need a program's callbacks or lexer are left out.

import pest from "../../benches/peers/src/json/json.pest";
import assembler from "../../examples/assembler/src/assembler.aether";
import calculator from "../../examples/calculator/src/calculator.aether";
import http from "../../examples/gallery/src/http.aether";
import logs from "../../examples/gallery/src/logs.aether";
import markdown from "../../examples/gallery/src/markdown.aether";
import po from "../../examples/gallery/src/po.aether";
import regex from "../../examples/gallery/src/regex.aether";
import sql from "../../examples/gallery/src/sql.aether";
import yaml from "../../examples/gallery/src/yaml.aether";
import javascript from "../../examples/javascript/src/javascript.aether";
import json from "../../examples/json/src/json.aether";
import lisp from "../../examples/lisp/src/lisp.aether";
import lua from "../../examples/lua/src/lua.aether";
import python from "../../examples/python/src/python.aether";
import uri from "../../examples/uri/src/uri.abnf";
import { BLANK, type State } from "./link";

const JSON_INPUT = `{
  "name": "ichor",
  "engines": ["peg", "lr", "glr"],
  "stable": false,
  "version": 0.2
}
`;

const LUA_INPUT = `-- Counts the words of a text.
local function count(text)
  local seen = {}
  for word in text:gmatch("%a+") do
    seen[word] = (seen[word] or 0) + 1
  end
  return seen
end

print(count("to be or not to be").be)
`;

const ASSEMBLER_INPUT = `module blink version 1

fn @main(times: int) {
  repeat 3 {
    device::write 1, 255
    device::wait 100
  }
  return
}
`;

const YACC = `%token NUMBER
%left '+' '-'
%left '*' '/'
%%
expr : NUMBER
     | expr '+' expr
     | expr '-' expr
     | expr '*' expr
     | expr '/' expr
     | '(' expr ')'
     ;
`;

const FLEX = `%%
[0-9]+    return NUMBER;
[-+*/()]  return yytext[0];
[ \\t\\n]   ;
`;

const ANTLR = `grammar Filter;

filter : test EOF ;
test   : 'not' test                     # Not
       | left=test 'and' right=test     # And
       | left=test 'or' right=test      # Or
       | '(' test ')'                   # Group
       | field=NAME op=('=' | '~') TEXT # Comparison
       ;

NAME  : [a-z]+ ;
TEXT  : '"' .*? '"' ;
SPACE : [ \\t\\r\\n]+ -> skip ;
`;

const PEGGY = `settings = (@setting "\\n")*
setting  = key:word " "* "=" " "* values:word|1.., ","|
word     = $[a-z0-9]+
`;

const DIALECT = `; The calculator, which is the second file below, with names and calls.
@import "calculator.aether"

NAME := [a-z]+

expr |= NAME "(" _list<argument:expr, ",">? ")" -> call
      | NAME                                    -> variable

_list<item, between> := item (between item)*
`;

const PYTHON_INPUT = `def greet(names, mark="!"):
    for name in names:
        print(f"Hello, {name.title()}{mark}")
`;

const JAVASCRIPT_INPUT = `const words = text.split(/\\s+/)
words.forEach((word, index) => console.log(\`\${index / 2}: \${word}\`))
`;

function example(grammar: string, input: string, more: Partial<State> = {}): State {
  return { ...BLANK, grammar, input, ...more };
}

export const FIRST = example(calculator, "2 * (3 + 4) ^ 2 - 1\n", { query: "(number) @n" });

export const EXAMPLES = new Map<string, State>([
  ["Calculator", FIRST],
  ["JSON", example(json, JSON_INPUT, { query: "(member key:(STRING) @key (number) @value)" })],
  ["Lua", example(lua, LUA_INPUT, { query: "(NAME) @name" })],
  ["Python", example(python, PYTHON_INPUT)],
  ["JavaScript", example(javascript, JAVASCRIPT_INPUT)],
  ["A dialect, by import", example(DIALECT, "max(x, 2) ^ 2\n", { second: calculator, secondName: "calculator.aether" })],
  ["Lisp", example(lisp, "(define (square x)\n  (* x x))\n")],
  ["SQL", example(sql, "SELECT name, age FROM people\nWHERE age >= 18 AND NOT city = 'Oslo'\nORDER BY age DESC;\n")],
  ["YAML, by indentation", example(yaml, "name: ichor\nengines:\n  - peg\n  - lr\nlimits:\n  depth: 1000000\n")],
  ["Markdown, without a lexer", example(markdown, "# Title\n\nSome *light* and **bold** text.\n\n- a `list`\n")],
  ["Regular expressions", example(regex, "(ab|c)*[0-9]+")],
  ["HTTP, with lexer modes", example(http, "POST /notes HTTP/1.1\nHost: example.com\n\nHello")],
  ["Log queries, with soft keywords", example(logs, 'level = error | not "timeout" | count by host\n')],
  ["Gettext", example(po, '#, fuzzy\nmsgid "Open"\nmsgstr "Ouvrir"\n')],
  ["Assembler", example(assembler, ASSEMBLER_INPUT)],
  ["URI, in ABNF", example(uri, "https://example.com:8080/a/b?q=1#top", { notation: "abnf" })],
  ["JSON, in pest", example(pest, JSON_INPUT, { notation: "pest" })],
  ["Settings, in Peggy", example(PEGGY, "size = 12\nengines = peg,lr\n", { notation: "peggy" })],
  ["Filters, in ANTLR", example(ANTLR, 'not level = "info" and text ~ "disk"\n', { notation: "antlr" })],
  ["Arithmetic, in yacc and flex", example(YACC, "1 + 2 * 3\n", { notation: "yacc", second: FLEX, secondName: "tokens.l" })],
]);
