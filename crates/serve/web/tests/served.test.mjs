import assert from "node:assert/strict";
import { test } from "node:test";
import { bind, node, on, sync } from "../../../host-dom/web/tests/lab.mjs";
import { browser, frame } from "../../../host-dom/web/tests/support.mjs";
import { start } from "../program.mjs";
import { roundTrips, serveLab } from "./lab.mjs";
import { relay } from "./relay.mjs";

const field = (id, setter) => node("input", { id }, sync("Value", id, setter));
const values = (page) => page.$$eval("input", (all) => all.map(({ value }) => value));
const focus = (page) => page.evaluate(() => [document.activeElement.id, document.activeElement.selectionStart]);
const status = (page, pattern) => page.waitForFunction((source) => new RegExp(source).test(document.querySelector("[role=status]").textContent), pattern.source);

function relayedTest(name, view, state, body) {
  test(name, { timeout: 90_000 }, async (context) => {
    const lab = await serveLab(view, state);
    const link = await relay(lab.address);
    context.after(() => (link.close(), lab.stop()));
    const page = await browser.open(link.address);
    context.after(() => page.close());
    const settled = async () => {
      await page.evaluate(roundTrips);
      const { state, errors } = await lab.exchange();
      assert.deepEqual(errors, []);
      return state;
    };
    await body({ page, lab, link, settled, context });
  });
}

/** In the page: notes each text that a script gives a field, with the text that the user had made of it. */
function recordWrites() {
  const { get, set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
  window.writes = [];
  Object.defineProperty(HTMLInputElement.prototype, "value", {
    get,
    set(value) {
      window.writes.push([this.value, value]);
      set.call(this, value);
    },
  });
}

const validated = node("div", field("lower", "lowercase"), field("digits", "integer"));
relayedTest("typing_survives_latency", validated, { lower: "", digits: "" }, async ({ page, link, settled }) => {
  await page.evaluate(recordWrites);
  link.delay = 500;
  await page.focus("#lower");
  await page.keyboard.type("The Quick BROWN foxy", { delay: 110 });
  await page.keyboard.press("Tab");
  await page.keyboard.type("1x23yy456z7", { delay: 150 });
  assert.deepEqual(await settled(), { lower: "the quick brown foxy", digits: "1234567" });
  assert.deepEqual([await values(page), await focus(page)], [["the quick brown foxy", "1234567"], ["digits", 7]]);
  const writes = await page.evaluate(() => window.writes);
  assert.ok(writes.length >= 2);
  for (const [typed, written] of writes) {
    const kept = (text) => (/^\d/.test(typed) ? text.replace(/\D/g, "") : text.toLowerCase());
    assert.equal(kept(written), kept(typed), "a write has every key that was typed");
  }
});

relayedTest("keys that cross the clearing of their field are kept", field("text"), { text: "" }, async ({ page, lab, link, settled }) => {
  await page.fill("#text", "sent");
  await settled();
  link.delay = 500;
  await lab.exchange({ text: "" });
  await page.keyboard.type("next");
  assert.deepEqual([await settled(), await values(page)], [{ text: "next" }, ["next"]]);
});

const form = node("div", field("title"), field("draft", "draft"), field("shared"), node("p", bind("Text", "news")));
relayedTest("reconnection_keeps_what_was_typed", form, { title: "", draft: "", shared: "" }, async ({ page, lab, link, settled }) => {
  for (const [id, text] of [["shared", "mine"], ["draft", "unfinished"], ["title", "Mend sail"]]) await page.fill(`#${id}`, text);
  assert.deepEqual(await settled(), { title: "Mend sail", draft: "", shared: "mine" });
  link.cut();
  await status(page, /^Offline/);
  for (let left = 0; left < 4; left++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("the ");
  await lab.exchange({ shared: "theirs", news: "Land!" });
  link.isCut = false;
  await status(page, /^$/);
  assert.deepEqual(await settled(), { title: "Mend the sail", draft: "", shared: "theirs", news: "Land!" });
  assert.deepEqual([await values(page), await focus(page)], [["Mend the sail", "unfinished", "theirs"], ["title", 9]]);
  assert.deepEqual(await page.locator("p").allTextContents(), ["Land!"]);
});

relayedTest("a restart of the program rebuilds the page", node("p", bind("Text", "text")), { text: "old" }, async ({ page, lab, context }) => {
  await lab.stop();
  await status(page, /^Offline/);
  const again = await serveLab(node("h1", bind("Text", "text")), { text: "new" }, new URL(lab.address).port);
  context.after(again.stop);
  await status(page, /^$/);
  assert.equal(await page.innerHTML("#lab"), "<h1>new</h1>");
});

relayedTest("an idle page causes no traffic and no frames", field("text"), { text: "" }, async ({ page, lab, link, settled }) => {
  await page.fill("#text", "typed");
  await settled();
  await frame(page);
  await page.waitForTimeout(500);
  const [{ frames }, bytes] = [await lab.exchange(), link.bytes];
  await page.waitForTimeout(1500);
  // Asking is a frame too, and the wake-up of the first question may come after its answer.
  assert.ok((await lab.exchange()).frames <= frames + 2);
  assert.equal(link.bytes, bytes);
});

const upload = node("div", field("text"), node("input", { id: "file", type: "file" }, on("change", { readsFiles: 1e6 })));
relayedTest("a file too large to send is named, and a text closes the page with its reason", upload, { text: "" }, async ({ page, lab, settled }) => {
  await page.setInputFiles("#file", { name: "big", mimeType: "text/plain", buffer: Buffer.alloc(200_000) });
  while (!(await settled()).heard);
  assert.match((await settled()).heard[0].files[0][3], /"big" was not read/);
  await page.$eval("#text", (field) => ((field.value = "x".repeat(200_000)), field.dispatchEvent(new Event("input"))));
  await status(page, /too long.*Reload/);
  assert.deepEqual([(await lab.exchange()).state.text, (await values(page))[0].length], ["", 200_000]);
});

/** In the page: what examples/served_conformance.rs asks for. */
async function act({ action, node, argument }) {
  const load = (name) => import(new URL(`_mirrorset/${name}`, location.href).href);
  const [{ session: { interpreter } }, { childNumbers, describe }] = [await load("main.js"), await load("host.js")];
  const { page } = interpreter;
  const element = page.node(node);
  return {
    children: () => childNumbers(page, node),
    describe: () => describe(interpreter, node),
    count: () => page.nodes.filter(Boolean).length - 1,
    click: () => element.click(),
    edit: () => void Object.assign(element, { value: argument }).dispatchEvent(new Event("input")),
    remove: () => element.remove(),
    reparent: () => page.node(argument).append(element),
  }[action]();
}

test("the conformance suite passes through a browser and a socket", { timeout: 240_000 }, async (context) => {
  const [program, tabs] = [start("served_conformance"), []];
  context.after(program.stop);
  for (let request; !(request = JSON.parse(await program.read())).hasPassed; ) {
    if ("open" in request) program.write(tabs.push(await browser.open(request.open, { isEmpty: true })) - 1);
    else if ("close" in request) program.write(await tabs[request.close].close());
    else program.write(await tabs[request.tab].evaluate(act, request));
  }
  assert.deepEqual(tabs.flatMap((page) => page.errors), []);
});
