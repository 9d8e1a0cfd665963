import assert from "node:assert/strict";
import { after, test } from "node:test";
import { frame, isFirefox, launch } from "../browser.mjs";

export { frame, isFirefox };

export const browser = await launch();
after(() => browser.close());

/** A test on a new page, which also fails if the page throws or logs an error. */
export function pageTest(name, path, body, options) {
  test(name, { skip: options?.skip }, async () => {
    const page = await browser.open(path, options);
    page.setDefaultTimeout(10_000);
    try {
      await body(page);
    } finally {
      await page.close();
      assert.deepEqual(page.errors, []);
    }
  });
}

/** The texts of all that match, once pending frames have run. */
export async function texts(page, selector) {
  await frame(page);
  return page.locator(selector).allTextContents();
}

/** How many frames the page asks for in a quarter of a second. */
export async function framesAskedFor(page) {
  await frame(page);
  return page.evaluate(async () => {
    const request = window.requestAnimationFrame;
    let count = 0;
    window.requestAnimationFrame = (callback) => (count++, request(callback));
    await new Promise((done) => setTimeout(done, 250));
    window.requestAnimationFrame = request;
    return count;
  });
}
