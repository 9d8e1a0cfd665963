import assert from "node:assert/strict";
import { NEEDS_IME, compose } from "./input.mjs";
import { frame, pageTest, texts } from "./support.mjs";

const formTest = (name, body, options) => pageTest(name, "/checks/", body, options);
const imeTest = (name, body, options) => formTest(name, body, { ...options, ...NEEDS_IME });
const world = async (page) => (await texts(page, "output"))[0];
const removeMoveBefore = () => delete Element.prototype.moveBefore;

/** Clicks a button without taking the focus, as a change from elsewhere would arrive. */
async function trigger(page, selector) {
  await page.dispatchEvent(selector, "click");
  await frame(page);
}

async function focusedField(page) {
  await frame(page);
  return page.evaluate(() => ["id", "value", "selectionStart"].map((key) => document.activeElement[key]));
}

/** Moves the note's field to the other tray. */
async function carry(page) {
  await frame(page);
  await page.dispatchEvent(".tray:last-child", "dblclick");
  await page.waitForSelector(".tray:last-child > #note");
  await frame(page);
}

formTest("the conformance suite and the page's own checks pass", async (page) => {
  const names = [
    "HTML conforms",
    "SVG conforms",
    "clones hold their own values",
    "forms are read back whatever their controls are named",
    "refusals name their cause",
  ];
  assert.deepEqual(await texts(page, "#results pre"), names.map((name) => `${name}: passed`));
});

formTest("an app runs while it has work, hears of errors, and stops when dropped", async (page) => {
  await page.waitForSelector("#running p:has-text('frames: 3')");
  assert.deepEqual(await texts(page, "#running p, #stopped p"), ["frames: 3, edited: true, error: true"]);
});

formTest("a view mounts after what its element holds", async (page) => {
  assert.deepEqual(await page.$$eval("#app > *", (all) => all.map((child) => child.localName)), ["h1", "div", "p", "p"]);
});

formTest("text stays text, and a link cannot become a script", async (page) => {
  await page.fill("#name", "<b>bold</b>");
  assert.deepEqual(await texts(page, "#echo"), ["<b>bold</b>"]);
  assert.equal(await page.locator("#echo *").count(), 0);
  await page.fill("#name", " JavaScript:void 0");
  await frame(page);
  assert.equal(await page.getAttribute("#echo", "href"), "about:blank#blocked");
});

formTest("a rewritten field keeps its caret", async (page) => {
  await page.click("#shout");
  for (const key of ["a", "d", "ArrowLeft", "b", "c"]) {
    await page.keyboard.press(key);
    await frame(page);
  }
  assert.deepEqual(await focusedField(page), ["shout", "ABCD", 3]);
});

formTest("the caret stays with its text when the world inserts before it", async (page) => {
  await page.fill("#name", "Who");
  await page.keyboard.press("ArrowLeft");
  await trigger(page, "#prefix");
  assert.deepEqual(await focusedField(page), ["name", "Dr Who", 5]);
});

imeTest("a composition is neither reported nor overwritten until it ends", async (page) => {
  await page.click("#name");
  await compose(page, "ふね");
  assert.match(await world(page), /name: ""/);
  await trigger(page, "#prefix");
  assert.equal(await page.inputValue("#name"), "ふね");
  await page.keyboard.insertText("船");
  assert.match(await world(page), /name: "船"/);
  assert.equal(await page.inputValue("#name"), "船");
});

imeTest("a write that waited for a composition is made if that is cancelled", async (page) => {
  await page.click("#name");
  await compose(page, "ふね");
  await trigger(page, "#prefix");
  await compose(page, "");
  assert.equal(await page.inputValue("#name"), "Dr ");
});

for (const [how, beforeLoad] of [["with", undefined], ["without", removeMoveBefore]]) {
  formTest(`a reordered field keeps the focus ${how} moveBefore`, async (page) => {
    assert.equal(await page.evaluate(() => "moveBefore" in document.body), how === "with");
    await page.fill("#item0", "abc");
    await page.keyboard.press("ArrowLeft");
    await trigger(page, "#rotate");
    assert.deepEqual(await page.$$eval("#items input", (all) => all.map(({ id }) => id)), ["item1", "item2", "item3", "item0"]);
    assert.deepEqual(await focusedField(page), ["item0", "abc", 2]);
  }, { beforeLoad });

  formTest(`a field keeps the focus in a new parent ${how} moveBefore`, async (page) => {
    await page.fill("#note", "abc");
    await page.keyboard.press("ArrowLeft");
    await carry(page);
    assert.deepEqual(await focusedField(page), ["note", "abc", 2]);
  }, { beforeLoad });
}

/** What the world holds for the note. */
async function note(page) {
  await frame(page);
  return page.getAttribute("#note", "title");
}

imeTest("a composition goes on through a move with moveBefore", async (page) => {
  await page.click("#note");
  await compose(page, "ふね");
  await carry(page);
  assert.equal(await note(page), "");
  await page.keyboard.insertText("船");
  assert.equal(await note(page), "船");
});

imeTest("a composition that a move interrupts reaches the world", async (page) => {
  await page.click("#note");
  await compose(page, "ふね");
  await carry(page);
  assert.equal(await note(page), "ふね");
  await page.keyboard.type("!");
  assert.equal(await note(page), "ふね!");
}, { beforeLoad: removeMoveBefore });

imeTest("a field is reported again after another script interrupts its composition", async (page) => {
  await page.click("#note");
  await compose(page, "ふね");
  await page.$eval("#note", (field) => (field.parentNode.append(field), field.focus()));
  await page.keyboard.type("!");
  assert.equal(await note(page), "ふね!");
});

formTest("selects and radio buttons bind both ways", async (page) => {
  assert.equal(await page.inputValue("#size"), "medium");
  await page.selectOption("#size", "large");
  await page.click("#starboard");
  assert.match(await world(page), /size: "large", sides: \[false, true\]/);
});

formTest("an event goes to the nearest listener, which may prevent the default", async (page) => {
  await page.click("#stay");
  await page.click("#inner");
  assert.match(await world(page), /heard: \["stay", "outer"\]/);
  assert.equal(new URL(page.url()).hash, "");
});

formTest("a node that another script removes comes back", async (page) => {
  await page.fill("#name", "kept");
  await frame(page);
  await page.$eval("#name", (field) => field.remove());
  await frame(page);
  assert.equal(await page.inputValue("#name"), "kept");
  assert.equal(await page.locator("#app > div").count(), 1);
});
