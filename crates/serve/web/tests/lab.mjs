// The DOM host's lab, served by examples/served_lab.rs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { browser, frame } from "../../../host-dom/web/tests/support.mjs";
import { start } from "../program.mjs";

export async function serveLab(view, state, port = 0) {
  const program = start("served_lab", [JSON.stringify(view), JSON.stringify(state), String(port)]);
  const address = JSON.parse(await program.read());
  return {
    address,
    stop: program.stop,
    /** Overwrites some of the state, and returns the state, the errors and the number of frames. */
    async exchange(changes = {}) {
      program.write(changes);
      return JSON.parse(await program.read());
    },
  };
}

/** In the page: waits until all that the page has done has been heard, and so has its answer to what came of that. */
export async function roundTrips() {
  const button = document.querySelector("#elsewhere");
  for (let trips = 0; trips < 2; trips++) {
    await new Promise((done) => {
      new MutationObserver((_, observer) => done(observer.disconnect())).observe(button, { attributes: true });
      button.dispatchEvent(new Event("ping"));
    });
    await new Promise(requestAnimationFrame);
  }
}

/** As `labTest`, for which `labOf` makes what a test is given. */
export function servedTest(name, view, state, body, options, labOf) {
  test(`${name}, served`, { skip: options?.skip, timeout: 60_000 }, async (context) => {
    const served = await serveLab(view, state);
    context.after(served.stop);
    const page = await browser.open(served.address, options);
    context.after(() => page.close());
    page.setDefaultTimeout(10_000);
    page.settle = () => page.evaluate(roundTrips);
    await frame(page);
    const lab = labOf(page, served.exchange, served.exchange);
    await body(page, lab);
    assert.deepEqual([await lab.errors(), page.errors], [[], []]);
  });
}
