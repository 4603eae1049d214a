// Which language servers the settings ask for.

/** An entry of the setting `ichor.languages`. */
export interface Language {
  grammar: string;
  files: string;
  arguments?: string[];
}

/** Settings are edited by hand, so an entry may be anything. */
export function isLanguage(entry: unknown): entry is Language {
  const { grammar, files, arguments: more = [] } = (entry ?? {}) as Record<string, unknown>;
  return Array.isArray(more) && [grammar, files, ...(more as unknown[])].every((it) => typeof it === "string");
}

/** The arguments of `ichor` that serve `language`, or else Aether. */
export function serverArguments(language?: Language): string[] {
  return language ? ["lsp", `--grammar=${language.grammar}`, ...(language.arguments ?? [])] : ["lsp"];
}
