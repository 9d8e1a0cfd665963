import assert from "node:assert/strict";
import { NEEDS_APP, bind, labTest, node } from "./lab.mjs";

const title = node("h1", bind("Text", "title"));

labTest("running_app_reaches_its_real_nodes", node("canvas", { width: "300" }), {}, async (page) => {
  const found = await page.evaluate(() => {
    return [window.lab.topAfterPush(), window.lab.top()].map((top) => [top === document.querySelector("canvas"), top.width]);
  });
  assert.deepEqual(found, [[true, 300], [true, 300]]);
}, NEEDS_APP);

labTest("hidden_tab_still_runs_an_edit", title, { title: "None" }, async (page) => {
  const shown = await page.evaluate(async () => {
    const request = window.requestAnimationFrame;
    window.requestAnimationFrame = () => 2 ** 30;
    window.lab.set('{"title": "2 new"}');
    // Timers fire in order, so a slow machine cannot fail this.
    await new Promise((done) => setTimeout(done, 600));
    window.requestAnimationFrame = request;
    return document.querySelector("h1").textContent;
  });
  assert.equal(shown, "2 new");
}, NEEDS_APP);

labTest("time_step_is_capped_after_a_pause", title, { animates: true }, async (page, lab) => {
  await page.evaluate(() => {
    const request = window.requestAnimationFrame;
    window.requestAnimationFrame = (callback) => request((now) => callback(now + 60_000));
  });
  await lab.steps();
  assert.equal(Math.max(...(await lab.steps())), 0.25);
}, NEEDS_APP);
