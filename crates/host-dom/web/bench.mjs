// Times js-framework-benchmark's nine operations on examples/table, beside hand-written JavaScript.
// Run `build table` first. It takes the number of samples, 15 by default.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { launch } from "./browser.mjs";
import { OPERATIONS, median } from "./operations.mjs";
import { site } from "./serve.mjs";

const SAMPLES = Number(process.argv[2] ?? 15);
const WARM_UPS = Math.min(2, SAMPLES - 1);

/** In the page: the main thread's time for a click and the frame after it, through paint, without the idle wait between. */
function timeClick(selector) {
  const target = document.querySelector(selector);
  return new Promise((done) => {
    let handling;
    // Asked for before the click, this runs before the page's own callback. The message arrives after paint.
    requestAnimationFrame(() => {
      const frameStart = performance.now();
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => done(handling + performance.now() - frameStart);
      port2.postMessage(null);
    });
    const start = performance.now();
    target.click();
    handling = performance.now() - start;
  });
}

async function sample(page, preparation, timed) {
  await page.bringToFront();
  for (const selector of preparation) await page.evaluate(timeClick, selector);
  await page.evaluate(() => (gc(), new Promise((rested) => setTimeout(rested, 30))));
  return page.evaluate(timeClick, timed);
}

const markup = (page) => page.evaluate(() => document.querySelector("tbody").innerHTML);

const browser = await launch(["--js-flags=--expose-gc"]);
try {
  console.log(`Chromium ${browser.version}, ${cpus().length} x ${cpus()[0].model}, medians of ${SAMPLES}\n`);
  console.log("| Operation | JavaScript, ms | Mirrorset, ms | Ratio |\n|---|--:|--:|--:|");
  let product = 1;
  for (const [name, preparation, timed] of OPERATIONS) {
    const pages = [await browser.open("/table/plain.html"), await browser.open("/table/")];
    const times = [[], []];
    for (let round = -WARM_UPS; round < SAMPLES; round++) {
      // Turns alternate, so that a drift in the machine's speed falls on both alike.
      for (const side of round % 2 ? [0, 1] : [1, 0]) {
        const time = await sample(pages[side], preparation, timed);
        if (round >= 0) times[side].push(time);
      }
    }
    assert.ok((await markup(pages[0])) === (await markup(pages[1])), `the tables differ after "${name}"`);
    assert.deepEqual(pages.flatMap((page) => page.errors), []);
    await Promise.all(pages.map((page) => page.close()));
    const [plain, ours] = times.map(median);
    product *= ours / plain;
    console.log(`| ${name} | ${plain.toFixed(2)} | ${ours.toFixed(2)} | ${(ours / plain).toFixed(2)} |`);
  }
  console.log(`| geometric mean | | | ${(product ** (1 / OPERATIONS.length)).toFixed(2)} |`);
} finally {
  await browser.close();
}

const wasm = readFileSync(join(site, "table/table_bg.wasm"));
const [raw, gzip, brotli] = [wasm, gzipSync(wasm, { level: 9 }), brotliCompressSync(wasm)].map(({ length }) => (length / 1000).toFixed(1));
console.log(`\nWebAssembly: ${raw} kB, ${gzip} kB with gzip, ${brotli} kB with Brotli`);
