// Usage: node javascript.mjs ICHOR GENERATED CORPUS [MUTANTS]
//
// The grammar of `examples/javascript` must give acorn's verdict, and the same type and span for each statement,
// expression, pattern and name. GENERATED, the example's own command, must print the trees that the VM does.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";

/** @typedef {"script" | "module"} Goal */
/** @typedef {{ kind: string, start: number, end: number, children?: IchorNode[] }} IchorNode */
/** @typedef {{ ok: boolean, tree: IchorNode, errors: { message: string }[] }} Parsed */
/** @typedef {"valid" | "invalid" | "early error" | "differ"} Verdict */

const [ichor, generated, corpus, mutants = "4000"] = process.argv.slice(2);
/** @type {{ parse(text: string, options: object): object }} */
const acorn = createRequire(join(corpus, "index.js"))("acorn");
const GRAMMARS = { script: "examples/javascript/src/javascript.aether", module: "examples/javascript/module.aether" };

/** acorn's messages for the early errors that docs/examples.md lists. The grammar may accept these. */
const EARLY_ERROR = new RegExp(
  [
    "strict mode|^The keyword '(?!enum)\\w+' is reserved|Illegal 'use strict'|Cannot use keyword 'await' outside",
    "already been declared|already declared|Argument name clash|Duplicate|Redefinition|is not defined|must be declared",
    "Unsyntactic|let is disallowed|expression cannot be a default value|Private fields can not be deleted",
    "'super'|super\\(\\)|'new.target' can only|'import.meta' outside|Cannot use (arguments|'arguments'|await) in",
    "Constructor can't|Classes (can't|may not) have",
    "Invalid regular expression|Duplicate regular expression flag|untagged template|lone surrogate",
    "Invalid Unicode escape|Escape sequence in keyword",
  ].join("|"),
);

/** ESTree's types for the kinds whose names are not simply those in snake case. */
const TYPES = new Map(
  Object.entries({
    Literal: "STRING NUMBER REGEX boolean null",
    Identifier: "name",
    PrivateIdentifier: "PRIVATE_NAME",
    MemberExpression: "optional_member_expression",
    CallExpression: "optional_call_expression",
    UpdateExpression: "prefix_expression postfix_expression",
    BinaryExpression: "private_in_expression",
    AssignmentExpression: "destructuring_expression",
    FunctionExpression: "method",
    Property: "pair shorthand method_property property_pattern",
    BlockStatement: "function_body",
    LabeledStatement: "labeled_function",
    VariableDeclaration: "loop_variables",
  }).flatMap(([type, kinds]) => kinds.split(" ").map((kind) => [kind, type])),
);
/** The nodes that only one of the two trees has. */
const UNCOMPARED = /^(Program|Script|Module|Hole|Chain|ClassBody|TemplateElement|Import\w+Specifier|[A-Z]+$)/;

const BUNDLES = {
  script: `d3/dist/d3.js d3/dist/d3.min.js jquery/dist/jquery.js jquery/dist/jquery.min.js lodash/lodash.js
    lodash/lodash.min.js react-dom/umd/react-dom.development.js react-dom/umd/react-dom.production.min.js
    vue/dist/vue.global.js vue/dist/vue.global.prod.js`,
  module: "three/build/three.module.js three/build/three.webgpu.min.js vue/dist/vue.esm-browser.prod.js",
};
const SPARE_PIECES = [
  ...`async await yield let var const function class static get set of in new super import export default from as
    return if else for while do x 0 1n .5 's' /r/ / /= #p \` \${ } { ( ) [ ] , ; : . ?. ? ?? ... => = += ++ -- + *
    ** && || ! <`.split(/\s+/),
  "\n",
  "/*\n*/",
];

/** @param {IchorNode} root @returns {Set<string>} */
function ichorSpans(root) {
  const nodes = [root];
  for (const node of nodes) node.children?.forEach((child) => nodes.push(child));
  const spans = new Set();
  for (const { kind, start, end } of nodes) {
    const type = TYPES.get(kind) ?? kind.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
    if (!/^["']/.test(type) && !UNCOMPARED.test(type)) spans.add(`${type}:${start}:${end}`);
  }
  return spans;
}

/** @param {string} text @param {Goal} sourceType @returns {Set<string>} */
function acornSpans(text, sourceType) {
  // acorn counts UTF-16 units, and Ichor bytes. Each half of a surrogate pair stands for two.
  const offsets = new Uint32Array(text.length + 1);
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    offsets[index + 1] = offsets[index] + (unit < 0x80 ? 1 : unit < 0x800 || unit >> 11 === 0x1b ? 2 : 3);
  }
  const spans = new Set();
  /** @type {any[]} */
  const nodes = [acorn.parse(text, { ecmaVersion: 2024, sourceType, preserveParens: true })];
  for (const node of nodes) {
    if (node.type && !UNCOMPARED.test(node.type)) spans.add(`${node.type}:${offsets[node.start]}:${offsets[node.end]}`);
    if (node.type === "MetaProperty") continue;
    for (const value of Object.values(node)) if (value && typeof value === "object") nodes.push(value);
  }
  return spans;
}

/** @param {string} path @param {Goal} goal @param {Parsed} parsed @returns {Verdict} */
function judge(path, goal, parsed) {
  const text = fs.readFileSync(path, "utf8");
  /** @param {string} how @returns {Verdict} */
  const differ = (how) => {
    process.stdout.write(`${goal} ${text.length < 200 ? JSON.stringify(text) : path}: ${how}\n`);
    return "differ";
  };
  let theirs;
  try {
    theirs = acornSpans(text, goal);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    if (!parsed.ok) return "invalid";
    const isLegacyOctal = "pos" in error && /^0\d/.test(text.slice(Number(error.pos)));
    const isEarly = EARLY_ERROR.test(error.message) || (isLegacyOctal && error.message.startsWith("Invalid number"));
    return isEarly ? "early error" : differ(`accepted, but acorn says: ${error.message}`);
  }
  if (!parsed.ok) return differ(parsed.errors[0].message);
  const ours = ichorSpans(parsed.tree);
  const [extra, lacking] = [[...ours].find((it) => !theirs.has(it)), [...theirs].find((it) => !ours.has(it))];
  return extra || lacking ? differ(`has ${extra}, lacks ${lacking}`) : "valid";
}

/** @param {string} command @param {string[]} words @param {string[]} paths @returns {string[]} A line for each path. */
function run(command, words, paths) {
  const { stdout } = spawnSync(command, [...words, ...paths], { encoding: "utf8", maxBuffer: 2 ** 29 });
  const lines = stdout.split("\n").slice(0, -1);
  assert.equal(lines.length, paths.length, `${command} stopped early`);
  return lines;
}

/**
 * @param {string} title @param {string[]} paths
 * @param {(path: string) => boolean} isModule @param {Verdict[]} allowed
 */
function compare(title, paths, isModule, allowed) {
  assert(paths.length > 0, `there are no ${title}`);
  /** @type {Map<Verdict, number>} */
  const counts = new Map();
  for (const goal of /** @type {Goal[]} */ (["script", "module"])) {
    const chosen = paths.filter((path) => isModule(path) === (goal === "module"));
    if (chosen.length === 0) continue;
    const parse = ["parse", "--root", goal, "--max-errors", "1", "--format"];
    run(ichor, [...parse, "json", GRAMMARS[goal]], chosen).forEach((line, index) => {
      const verdict = judge(chosen[index], goal, JSON.parse(line));
      counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
    });
    const trees = run(ichor, [...parse, "sexp", GRAMMARS.script], chosen);
    run(generated, [goal], chosen).forEach((tree, index) => {
      assert(tree === trees[index], `the backends differ on ${chosen[index]}`);
    });
  }
  process.stdout.write(`${title}: ${[...counts].map(([verdict, count]) => `${count} ${verdict}`).join(", ")}\n`);
  if ([...counts.keys()].some((verdict) => !allowed.includes(verdict))) process.exitCode = 1;
}

let seed = 1;
/** @template T @param {T[]} items @returns {T} One of them, by the Park-Miller generator. */
function choose(items) {
  seed = (seed * 48271) % 0x7fffffff;
  return items[seed % items.length];
}

/** Deletes, inserts or replaces one word or mark. @param {string} text */
function mutate(text) {
  const { 0: piece, index } = choose([...text.matchAll(/\w+|[^\w\s]|\n|$/gu)]);
  const spare = choose(SPARE_PIECES);
  const change = choose(["", `${spare} ${piece}`, piece + spare, spare]);
  return text.slice(0, index) + change + text.slice(index + piece.length);
}

// The folder is kept if anything differs.
const scratch = fs.mkdtempSync(join(tmpdir(), "javascript-"));
/** @param {string} name @param {string[]} texts */
function save(name, texts) {
  return texts.map((text, number) => {
    const path = join(scratch, `${name}${number}${/\b(import|export)\b/.test(text) ? ".module" : ""}.js`);
    fs.writeFileSync(path, text);
    return path;
  });
}

/** @param {string} name */
function test262(name) {
  const folder = join(corpus, "test262-parser-tests", name);
  return fs.readdirSync(folder).map((file) => join(folder, file));
}

/** @param {string} name */
function cases(name) {
  const lines = fs.readFileSync(join("examples/javascript/tests", name), "utf8").trimEnd().split("\n");
  return lines.map((line) => line.replaceAll("¶", "\n"));
}

/** @param {string} path */
const isNamedModule = (path) => path.endsWith(".module.js");

/** Whether acorn refuses a file. Some of `fail` have become valid in later editions. @param {string} path */
function isRefused(path) {
  try {
    return !acornSpans(fs.readFileSync(path, "utf8"), isNamedModule(path) ? "module" : "script");
  } catch {
    return true;
  }
}

const valid = cases("valid.txt");
const asSaved = valid.flatMap((text) => [text, text.replaceAll("\n", "\r\n"), text.replaceAll("\n", "\r")]);
const small = test262("pass").map((path) => fs.readFileSync(path, "utf8")).filter((text) => text.length < 500);
const mutated = Array.from({ length: Number(mutants) }, () => mutate(choose(choose([valid, small]))))
  // acorn guesses at a slash from the tokens before it, and is wrong after a variable named `of`.
  .filter((text) => !/\bof\s*\//.test(text));
const [scripts, modules] = Object.values(BUNDLES).map((names) => names.split(/\s+/).map((name) => join(corpus, name)));

compare("valid cases", save("valid", asSaved), isNamedModule, ["valid"]);
compare("invalid cases", save("invalid", cases("invalid.txt")), isNamedModule, ["invalid"]);
compare("test262 pass", test262("pass"), isNamedModule, ["valid"]);
compare("test262 fail", test262("fail").filter(isRefused), isNamedModule, ["invalid", "early error"]);
compare("mutants", save("mutant", mutated), isNamedModule, ["valid", "invalid", "early error"]);
compare("bundles", [...scripts, ...modules], (path) => modules.includes(path), ["valid"]);
if (!process.exitCode) fs.rmSync(scratch, { recursive: true });
