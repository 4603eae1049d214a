// Starts `ichor lsp` for grammars, and once more for each of the user's own languages.

import * as vscode from "vscode";
import { type DocumentSelector, LanguageClient } from "vscode-languageclient/node";
import { type Language, isLanguage, serverArguments } from "./servers";

/** The running servers, by what they were started with. */
const clients = new Map<string, LanguageClient>();
/** Starts and stops take turns. */
let queue = Promise.resolve();

interface Server {
  name: string;
  command: string;
  args: string[];
  cwd: string | undefined;
  selector: DocumentSelector;
}

/** The servers that the settings and the open files call for. */
function wanted(): Server[] {
  const command = vscode.workspace.getConfiguration("ichor").get("path", "ichor");
  const servers: Server[] = [];
  if (vscode.workspace.textDocuments.some((it) => it.languageId === "aether")) {
    const selector = ["file", "untitled"].map((scheme) => ({ scheme, language: "aether" }));
    servers.push({ name: "Ichor", command, args: serverArguments(), cwd: undefined, selector });
  }
  for (const folder of vscode.workspace.workspaceFolders ?? [undefined]) {
    for (const language of languagesOf(folder)) {
      // The client takes a glob only as a string, which it matches against whole paths.
      const base = folder?.uri.fsPath.replaceAll("\\", "/").replace(/[[\]{}*?]/g, "[$&]") ?? "**";
      const selector = [{ scheme: "file", pattern: `${base}/${language.files}` }];
      const [name, args] = [`Ichor: ${language.grammar}`, serverArguments(language)];
      servers.push({ name, command, args, cwd: folder?.uri.fsPath, selector });
    }
  }
  return servers;
}

function languagesOf(folder: vscode.WorkspaceFolder | undefined): Language[] {
  const entries: unknown = vscode.workspace.getConfiguration("ichor", folder).get("languages");
  return Array.isArray(entries) ? entries.filter(isLanguage) : [];
}

async function start({ name, command, args, cwd, selector }: Server, key: string): Promise<void> {
  const client = new LanguageClient("ichor", name, { command, args, options: { cwd } }, { documentSelector: selector });
  clients.set(key, client);
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      `\`${command} ${args.join(" ")}\` did not start. Check the settings ichor.path and ichor.languages.`,
    );
  }
}

/** Stops the servers that are no longer wanted, or all if `restarts`, and starts those that are missing. */
function update(servers: () => Server[], restarts = false): Promise<void> {
  queue = queue.then(async () => {
    const byKey = new Map(servers().map((server) => [JSON.stringify(server), server]));
    const stale = [...clients].filter(([key]) => restarts || !byKey.has(key));
    stale.forEach(([key]) => clients.delete(key));
    await Promise.allSettled(stale.map(([, client]) => client.dispose()));
    await Promise.all([...byKey].filter(([key]) => !clients.has(key)).map(([key, server]) => start(server, key)));
  });
  return queue;
}

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const refresh = (): Promise<void> => update(wanted);
  context.subscriptions.push(
    vscode.commands.registerCommand("ichor.restart", () => update(wanted, true)),
    vscode.workspace.onDidOpenTextDocument(refresh),
    vscode.workspace.onDidChangeConfiguration(refresh),
    vscode.workspace.onDidChangeWorkspaceFolders(refresh),
  );
  return refresh();
}

export function deactivate(): Promise<void> {
  return update(() => []);
}
