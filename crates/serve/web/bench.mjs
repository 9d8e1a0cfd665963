// Measures the served table: the bytes of each operation's patch, and the time from its click to the paint.
// Run `cargo build --release --example served_table` first. It takes the number of samples, 15 by default.

import { cpus } from "node:os";
import { launch } from "../../host-dom/web/browser.mjs";
import { OPERATIONS, median } from "../../host-dom/web/operations.mjs";
import { start } from "./program.mjs";

const SAMPLES = Number(process.argv[2] ?? 15);

function exposeSocket() {
  window.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      window.socket = this;
    }
  };
}

/** In the page: clicks, and times the patch and the paint after it. */
function timeClick(selector) {
  return new Promise((done) => {
    // This runs after the page's own listener has applied the patch. The port's message arrives after paint.
    window.socket.addEventListener("message", ({ data }) => {
      const applied = performance.now() - start;
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => done([data.byteLength, applied, performance.now() - start]);
        port2.postMessage(null);
      });
    }, { once: true });
    const start = performance.now();
    document.querySelector(selector).click();
  });
}

const [browser, program] = [await launch(), start("served_table", [], "release")];
try {
  const page = await browser.open(await program.read(), { beforeLoad: exposeSocket });
  console.log(`Chromium ${browser.version}, ${cpus().length} x ${cpus()[0].model}, medians of ${SAMPLES}\n`);
  console.log("| Operation | Bytes sent | Click to DOM, ms | Click to paint, ms |\n|---|--:|--:|--:|");
  await page.evaluate(timeClick, "#run");
  for (const [name, preparation, timed] of OPERATIONS) {
    const samples = [];
    while (samples.length < SAMPLES) {
      for (const selector of preparation) {
        // Clearing an empty table sends nothing to wait for.
        if (selector !== "#clear" || (await page.locator("tr").count())) await page.evaluate(timeClick, selector);
      }
      // The clicks fall evenly across the browser's frame.
      await page.waitForTimeout(100 + (samples.length * 17) / SAMPLES);
      samples.push(await page.evaluate(timeClick, timed));
    }
    const [bytes, applied, painted] = [0, 1, 2].map((column) => median(samples.map((sample) => sample[column])));
    console.log(`| ${name} | ${bytes.toLocaleString("en")} | ${applied.toFixed(1)} | ${painted.toFixed(1)} |`);
  }
} finally {
  await Promise.all([browser.close(), program.stop()]);
}
