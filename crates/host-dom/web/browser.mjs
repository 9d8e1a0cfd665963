// Headless Chromium, with a server for it to visit.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { serve } from "./serve.mjs";

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? candidates.find((candidate) => existsSync(candidate));
  if (!found) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its path.");
  return found;
}

export async function launch(args = []) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic", ...args] });
  const server = await serve(0);
  return {
    version: browser.version(),
    /** Opens a path in a new profile. `page.errors` collects what the page throws or logs as an error. */
    async open(path, { beforeLoad, viewport = { width: 1200, height: 720 } } = {}) {
      const page = await browser.newPage({ viewport });
      page.errors = [];
      page.on("pageerror", (error) => page.errors.push(String(error)));
      page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
      if (beforeLoad) await page.addInitScript(beforeLoad);
      const response = await page.goto(server.origin + path);
      if (!response.ok()) throw new Error(`${path} has not been built`);
      const hasStarted = () => document.querySelector("#app :is(input, button)") !== null;
      await page.waitForFunction(hasStarted).catch((timeout) => {
        throw new Error(`${path} did not start: ${page.errors.join("; ") || timeout}`);
      });
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** Waits until the frame that an action asked for has run. */
export function frame(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done()))));
}
