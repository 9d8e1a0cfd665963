// Headless Chromium, or Firefox if BROWSER is `firefox`, with a server for it to visit.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { serve } from "./serve.mjs";

export const isFirefox = process.env.BROWSER === "firefox";

function findBrowser(variable, names) {
  const folders = process.env.PATH.split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? candidates.find((candidate) => existsSync(candidate));
  if (!found) throw new Error(`${names[0]} is not on PATH. Install it, or set ${variable} to its path.`);
  return found;
}

export async function launch(args = []) {
  // This channel drives a stock Firefox, over WebDriver BiDi.
  const browser = await (isFirefox
    ? firefox.launch({ channel: "moz-firefox", executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]) })
    : chromium.launch({
        executablePath: findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
        args: ["--disable-gpu", "--disable-quic", ...args],
      }));
  const server = await serve(0);
  return {
    version: browser.version(),
    /** Opens a path or an address in a new profile, or in a tab `beside` another page. `page.errors` collects what the page throws or logs as an error. */
    async open(path, { beforeLoad, viewport = { width: 1200, height: 720 }, hasTouch = false, beside, isEmpty = false } = {}) {
      const context = beside?.context() ?? (await browser.newContext({ viewport, hasTouch }));
      const page = await context.newPage();
      if (!beside) page.on("close", () => context.close().catch(() => {}));
      page.errors = [];
      page.on("pageerror", (error) => page.errors.push(String(error)));
      page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
      if (beforeLoad) await page.addInitScript(beforeLoad);
      const response = await page.goto(new URL(path, server.origin).href);
      if (!response.ok()) throw new Error(`${path} has not been built`);
      const hasStarted = (isEmpty) => isEmpty || document.querySelector("#app :is(input, button)") !== null;
      await page.waitForFunction(hasStarted, isEmpty).catch((timeout) => {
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

/** Waits until the frame that an action asked for has run. A page whose frames run elsewhere has `settle` for that. */
export async function frame(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done()))));
  await page.settle?.();
}
