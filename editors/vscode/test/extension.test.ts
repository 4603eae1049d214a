// Holds the TextMate grammar to the language server's colours, and starts the servers as the
// extension does. `ICHOR` names the command.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import type { InitializeResult, PublishDiagnosticsParams, SemanticTokens } from "vscode-languageserver-protocol";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, Registry, parseRawGrammar } from "vscode-textmate";
import { type Language, isLanguage, serverArguments } from "../src/servers";

const ROOT = resolve("../..");
const GRAMMAR = "syntaxes/aether.tmLanguage.json";

/** How the scope of each sort of token begins. Which role a name has, only the server can tell. */
const SCOPES = new Map([
  ["comment", /^comment/],
  ["string", /^string\.quoted/],
  ["regexp", /^string\.regexp/],
  ["number", /^constant\.numeric/],
  ["operator", /^keyword\.operator/],
]);
const NAME = /^(entity\.name|variable|keyword\.(control|other))/;

async function serve(language?: Language) {
  const server = spawn(process.env.ICHOR ?? "ichor", serverArguments(language), { cwd: ROOT });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  connection.listen();
  const tokenTypes = [...SCOPES.keys(), "keyword", "function", "type", "variable", "parameter", "property", "namespace", "enumMember"];
  const semanticTokens = { requests: { full: true }, tokenTypes, tokenModifiers: [], formats: ["relative"] };
  const { capabilities } = await connection.sendRequest<InitializeResult>("initialize", {
    capabilities: { textDocument: { semanticTokens, publishDiagnostics: {} } },
  });
  await connection.sendNotification("initialized", {});
  const open = async (path: string, text: string) => {
    const uri = pathToFileURL(resolve(ROOT, path)).href;
    await connection.sendNotification("textDocument/didOpen", { textDocument: { uri, languageId: "", version: 1, text } });
    return { uri };
  };
  return { server, connection, open, legend: capabilities.semanticTokensProvider?.legend.tokenTypes ?? [] };
}

void test("the example grammars are coloured as the language server reads them", async (t) => {
  await loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const grammar = await new Registry({
    onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
    loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR)),
  }).loadGrammar("source.aether");
  assert.ok(grammar);
  const { server, connection, open, legend } = await serve();
  t.after(() => server.kill());

  const listed = execFileSync("git", ["ls-files", "examples/*.aether", "ichor/src/*.aether"], { cwd: ROOT, encoding: "utf8" });
  let compared = 0;
  for (const path of listed.trim().split("\n")) {
    const text = readFileSync(resolve(ROOT, path), "utf8");
    const lines = text.split("\n");
    let stack = INITIAL;
    const coloured = lines.map((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
      stack = ruleStack;
      return tokens;
    });
    const textDocument = await open(path, text);
    const { data } = await connection.sendRequest<SemanticTokens>("textDocument/semanticTokens/full", { textDocument });
    for (let [at, line, column] = [0, 0, 0]; at < data.length; at += 5, compared += 1) {
      const [down = 0, right = 0, length = 0, type = 0] = data.slice(at, at + 4);
      [line, column] = [line + down, down > 0 ? right : column + right];
      const parts = coloured[line]?.filter((it) => it.startIndex < column + length && it.endIndex > column) ?? [];
      const place = `${path}:${String(line + 1)}: ${lines[line]?.slice(column, column + length) ?? ""}`;
      assert.ok(parts.length > 0, place);
      for (const { scopes } of parts) assert.match(scopes[1] ?? "", SCOPES.get(legend[type] ?? "") ?? NAME, place);
    }
  }
  assert.ok(compared > 2000);
});

void test("an entry of ichor.languages serves its language", async (t) => {
  const entry = { grammar: "examples/json/src/json.aether", files: "**/*.data", arguments: ["--engine", "lr"] };
  assert.deepEqual([entry, null, { grammar: "g" }, { ...entry, arguments: "-v" }].filter(isLanguage), [entry]);
  const { server, connection, open } = await serve(entry);
  t.after(() => server.kill());
  const published = new Promise<PublishDiagnosticsParams>((found) => {
    connection.onNotification("textDocument/publishDiagnostics", (params: PublishDiagnosticsParams) => {
      if (params.uri.endsWith(".data")) found(params);
    });
  });
  await open("a.data", "[1 2]");
  assert.match((await published).diagnostics[0]?.message ?? "", /expected `,` or `]`/);
});
