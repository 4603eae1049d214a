// Measures the time from a key to its result on the page, and that of drawing a large tree anew.

import { browser, close, editor, linkTo, origin, settled } from "./site";

const KEYS = 21;

function report(name: string, times: number[]): void {
  const sorted = times.toSorted((a, b) => a - b).map((time) => time.toFixed(1));
  console.log(`${name}: median ${sorted[sorted.length >> 1] ?? ""} ms, slowest ${sorted.at(-1) ?? ""} ms`);
}

const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
await page.goto(origin);
await page.selectOption("#examples", "Lua");
await settled(page);

for (const id of ["input", "grammar"]) {
  const times: number[] = [];
  await editor(page, id).press("ControlOrMeta+End");
  for (let count = 0; count < KEYS; count += 1) {
    // The page is idle again once it has put all results in the document.
    const watch = await page.evaluateHandle(() => ({
      time: new Promise<number>((done) => {
        const onKey = ({ timeStamp }: Event): void => {
          new MutationObserver((_, observer) => {
            if (document.body.dataset.activity !== "idle") return;
            observer.disconnect();
            done(performance.now() - timeStamp);
          }).observe(document.body, { attributes: true });
        };
        addEventListener("keydown", onKey, { once: true, capture: true });
      }),
    }));
    await page.keyboard.press("Space");
    times.push(await watch.evaluate(({ time }) => time));
  }
  report(`A key in the Lua example's ${id}`, times);
}

const grammar = '@grammar "g" @root s s := item* item := DIGIT';
await page.goto(origin + linkTo({ grammar, input: "1 2 3 4 5\n".repeat(10_000) }));
await page.getByText("100,001 nodes").waitFor();
const scrolls = await page.locator("#tree").evaluate((list) =>
  Array.from({ length: 101 }, (_, step) => {
    const start = performance.now();
    list.scrollTop = step * 20_000;
    list.dispatchEvent(new Event("scroll"));
    list.getBoundingClientRect();
    return performance.now() - start;
  }),
);
report("A step of scrolling 100,000 nodes", scrolls);
await close();
