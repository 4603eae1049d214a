// Shows the manual's table of Aether's constructs.

import manual from "../../docs/cheat-sheet.md";
import { make, prose } from "./dom";

/** A term and a description for each row of the page's first table. */
export function cheatSheet(): HTMLElement[] {
  const table = manual.split(/\r?\n\r?\n/).find((block) => block.startsWith("|")) ?? "";
  return table.split("\n").slice(2).flatMap((row) => {
    const cells = row.split(/(?<!\\)\|/).map((cell) => cell.replaceAll("\\|", "|").replace(/\[([\w ]+)\]\(.+?\)/g, "$1"));
    return [make("dt", "", ...prose(cells[1] ?? "")), make("dd", "", ...prose(cells[2] ?? ""))];
  });
}
