// Drives the built site in Chromium. `SCREENSHOTS` names a folder for pictures of it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { brotliCompressSync, constants } from "node:zlib";
import type { BrowserContextOptions, Page } from "playwright-core";
import { SITE, browser, close, editor, linkTo, origin, settled } from "./site";

const HEAD = '@grammar "g"\n@root s\n';

after(close);

const shows = (page: Page, selector: string, text: string | RegExp) =>
  page.locator(selector).filter({ hasText: text }).first().waitFor();

async function retype(page: Page, id: string, text: string): Promise<void> {
  await editor(page, id).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function photograph(page: Page, name: string): Promise<void> {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: `${folder}/${name}.png`, fullPage: true });
}

/** A test on a fresh page, which must raise no error and ask for nothing but the site's own files. */
function visit(name: string, fragment: string, steps: (page: Page) => Promise<void>, options: BrowserContextOptions = {}): void {
  void test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
    page.setDefaultTimeout(60_000);
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
    try {
      await page.goto(origin + fragment);
      await settled(page);
      await steps(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

void test("the WebAssembly is at most 1.5 MB under Brotli", (t) => {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 10 };
  const bytes = brotliCompressSync(readFileSync(`${SITE}/playground.wasm`), { params }).length;
  t.diagnostic(`${String(bytes)} bytes`);
  assert.ok(bytes <= 1_500_000);
});

visit("every example parses, and each tab shows it", "", async (page) => {
  for (const name of (await page.locator("#examples option").allTextContents()).slice(1)) {
    await page.selectOption("#examples", name);
    await settled(page);
    assert.match((await page.textContent("#status")) ?? "", /^Parsed/, name);
  }
  await page.selectOption("#examples", "JSON");
  await page.click("#tab-tokens");
  await shows(page, "#tokens .row", 'STRING "\\"name\\""');
  await page.click("#tab-query");
  await shows(page, "#matches .row", '@key: STRING "\\"version\\""');
  await photograph(page, "query");
  await retype(page, "query", "(membr) @m");
  await shows(page, "#query-problems", "did you mean member?");
  await page.click("#tab-rust");
  await shows(page, "#rust", "Ichor");
  await photograph(page, "rust");
  await page.click("#tab-diagram");
  await page.frameLocator("#diagram").locator("svg").first().waitFor();
  await photograph(page, "diagram");
  await page.click("#sample");
  await editor(page, "input").filter({ hasNotText: "engines" }).waitFor();
  await settled(page);
  assert.match((await page.textContent("#status")) ?? "", /^Parsed/);
});

visit("problems stand at their places, with their remedies", "", async (page) => {
  await page.selectOption("#examples", "JSON");
  await retype(page, "input", '{\n  "naïve 😀": [1, 2 3],\n  "stable": ture\n}\n');
  await shows(page, "#input-problems li", /2:21.*insert ,/);
  await shows(page, "#input-problems li", "did you mean true?");
  assert.deepEqual(await page.locator("#input .cm-lintRange-error").allTextContents(), ["3", "t"]);
  await page.locator("#tree .row", { hasText: "array" }).hover();
  await photograph(page, "playground");

  await retype(page, "grammar", `${HEAD}; é\ns := nubmer\nnumber := DIGIT`);
  await shows(page, "#grammar .cm-lintRange-error", /^nubmer$/);
  await page.getByRole("button", { name: "Fix" }).click();
  await retype(page, "input", "7");
  await shows(page, "#status", "Parsed: 3 nodes");
  await page.selectOption("#root", "number");
  await shows(page, "#status", "Parsed: 2 nodes");

  await page.selectOption("#root", "");
  await retype(page, "grammar", `${HEAD}s := n | n "-" "x" | d "-" n\nn := DIGIT\nd := DIGIT | "y"`);
  await retype(page, "input", "1 - 2");
  await shows(page, "#input-problems", "put the longer alternative first");
  await page.selectOption("#engine", "glr");
  await shows(page, "#status", "Parsed");
});

const WORDS = { grammar: `${HEAD}W := [^ ]+\ns := pair*\npair := W W`, input: "é😀 b c dd" };

visit("a node marks its text, and the cursor its node, also by keyboard", linkTo(WORDS), async (page) => {
  await page.locator("#tree .row", { hasText: "pair" }).last().hover();
  await shows(page, "#input .marked", /^c dd$/);
  await page.mouse.move(0, 0);
  await editor(page, "input").press("End");
  await shows(page, '#tree [aria-selected="true"]', '"dd"');

  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  await shows(page, "#tokens .row", "SPACE");
  for (const key of ["ArrowLeft", "Tab"]) await page.keyboard.press(key);
  await settled(page);
  for (const key of ["Home", "ArrowDown", "ArrowLeft"]) await page.keyboard.press(key);
  await shows(page, "#input .marked", /^é😀 b$/);
  assert.equal(await page.locator("#tree .row").count(), 5);
});

visit("the state is in the link, and survives a reload", linkTo(WORDS), async (page) => {
  await retype(page, "input", "just typed");
  await page.reload();
  await shows(page, "#tree .row", "typed");
  await page.selectOption("#engine", "lr");
  await page.click("#share");
  await shows(page, "#notice", "link");
  const shared = page.url();
  await page.selectOption("#examples", "Lisp");
  await page.waitForURL((url) => url.href !== shared);
  await page.goBack();
  await shows(page, "#tree .row", "typed");

  const other = await browser.newPage();
  await other.goto(shared);
  assert.equal(await editor(other, "input").filter({ hasText: "typed" }).textContent(), "just typed");
  assert.equal(await other.inputValue("#engine"), "lr");
  await other.close();
  for (const damaged of [shared.slice(0, -20), origin + linkTo({ input: " ".repeat(20_000_000) })]) {
    await page.goto(damaged);
    await shows(page, "#notice", "damaged");
  }
  await shows(page, "#input", "just typed");
});

const MARKUP = "</title></text><img id=planted src=planted.png>";
const MARKED_UP = { grammar: `@grammar "${MARKUP}"\n@root s\n; ${MARKUP}\ns := a:"${MARKUP}"`, input: MARKUP + MARKUP };

visit("what a link holds stays text", linkTo({ ...MARKED_UP, engine: MARKUP, tab: "diagram" }), async (page) => {
  const diagram = page.frameLocator("#diagram");
  await diagram.locator("svg", { hasText: MARKUP }).waitFor();
  assert.equal(await diagram.locator("#planted").count(), 0);
  await page.click("#tab-tree");
  await shows(page, "#tree", MARKUP);
  await shows(page, "#input-problems", "</title>");
  assert.equal(await page.locator("#planted").count(), 0);
});

const LONG = { grammar: `${HEAD}s := item*\nitem := DIGIT | "(" item ")"`, input: `${"1 2 3 4 5\n".repeat(10_000)}7` };

visit("a large tree puts only what is in view in the document", linkTo(LONG), async (page) => {
  await shows(page, "#status", "100,003 nodes");
  await page.locator("#tree").press("End");
  await shows(page, "#input .marked", "7");
  assert.ok((await page.locator("#tree .row").count()) < 60);
  await retype(page, "input", `${"(".repeat(50_000)}1${")".repeat(50_000)}`);
  await shows(page, "#status", "Parsed: 50,003 nodes");
});

visit("slow work gives way to an edit, and a crash loses no text", linkTo(WORDS), async (page) => {
  const slow = { grammar: `${HEAD}@engine glr\ns := t\nt := u u u | u u | "a"\nu := t`, input: "a ".repeat(5000) };
  await page.goto(origin + linkTo(slow));
  await page.waitForSelector('body[data-activity="slow"]');
  await retype(page, "input", "a a");
  await shows(page, "#status", "Parsed");

  // A trap in the module reaches the worker as an exception.
  await page.workers().at(-1)?.evaluate(() => {
    TextEncoder.prototype.encode = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await retype(page, "input", "a a a");
  await shows(page, "#status", "The engine stopped");
  await page.keyboard.insertText(" a");
  await shows(page, "#status", "Parsed");
  assert.equal(await editor(page, "input").textContent(), "a a a a");
});

visit(
  "a narrow, dark screen needs no sideways scrolling",
  "",
  async (page) => {
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await paper(), "rgb(13, 17, 23)");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await photograph(page, "narrow");
    await page.click("#theme");
    assert.equal(await paper(), "rgb(255, 255, 255)");
  },
  { viewport: { width: 360, height: 720 }, colorScheme: "dark" },
);
