// Serves the built site, and starts Chromium. `CHROMIUM` names the browser, unless it is on the `PATH`.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname } from "node:path";
import { deflateSync } from "node:zlib";
import { type Page, chromium } from "playwright-core";
import type { State } from "../src/link";

export const SITE = "../target/playground";
const TYPES = new Map([[".html", "text/html"], [".js", "text/javascript"], [".css", "text/css"]]);

const server = createServer((request, response) => {
  const name = basename(request.url ?? "") || "index.html";
  readFile(`${SITE}/${name}`).then(
    (body) => response.writeHead(200, { "content-type": TYPES.get(extname(name)) ?? "application/wasm" }).end(body),
    () => response.writeHead(404).end(),
  );
});
await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
export const origin = `http://127.0.0.1:${String((server.address() as AddressInfo).port)}/`;
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
export const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });

export async function close(): Promise<void> {
  await browser.close();
  server.close();
}

export const linkTo = (state: Partial<State>): string => `#${deflateSync(JSON.stringify(state)).toString("base64url")}`;
export const editor = (page: Page, id: string) => page.locator(`#${id} .cm-content`);
export const settled = (page: Page) => page.waitForSelector('body[data-activity="idle"]', { state: "attached" });
