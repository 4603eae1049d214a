// Calls each export of `deep.rs` at several depths. A trap throws, and fails the run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const [, , path = ""] = process.argv;
const { instance } = await WebAssembly.instantiate(readFileSync(path));

/** For each export, the depth up to which it must succeed. */
const promised = { parse: Infinity, recover: Infinity, evaluate: 100, serialize: 100, deserialize: 100, call_back: 30 };

for (const [name, least] of Object.entries(promised)) {
  const run = /** @type {(depth: number) => number} */ (instance.exports[name]);
  const depths = [30, 100, 200, 300, 500, 990, 2_000, 20_000];
  const passed = depths.filter((depth) => run(depth));
  assert.deepEqual(depths.filter((depth) => depth <= least && !passed.includes(depth)), [], name);
  console.log(`${name}: succeeds at a depth of ${String(passed.at(-1))}`);
}
