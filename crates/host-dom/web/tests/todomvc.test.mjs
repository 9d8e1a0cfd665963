import assert from "node:assert/strict";
import { centre, doubleClick } from "./input.mjs";
import { frame, framesAskedFor, pageTest, texts } from "./support.mjs";

const titles = (page) => texts(page, ".todo-list label");

function todoTest(name, body) {
  pageTest(name, "/todomvc/", async (page) => {
    for (const title of ["  Chart the <coast> ", "Mend the sail", "Feed the cat"]) {
      await page.keyboard.type(title);
      await page.keyboard.press("Enter");
      await frame(page);
    }
    await body(page);
  });
}

todoTest("todos are typed in, and the page then sleeps", async (page) => {
  assert.deepEqual(await titles(page), ["Chart the <coast>", "Mend the sail", "Feed the cat"]);
  assert.equal(await page.inputValue(".new-todo"), "");
  assert.equal(await framesAskedFor(page), 0);
});

todoTest("todos are completed, filtered and cleared", async (page) => {
  await page.click("li:nth-child(2) .toggle");
  assert.deepEqual(await texts(page, ".todo-count"), ["2 items left"]);
  await page.click("a:text('Completed')");
  await page.waitForSelector("a.selected:text('Completed')");
  assert.deepEqual(await titles(page), ["Mend the sail"]);
  await page.click(".clear-completed");
  await page.evaluate(() => history.back());
  await page.waitForSelector("a.selected:text('All')");
  assert.deepEqual(await titles(page), ["Chart the <coast>", "Feed the cat"]);
  await page.click(".toggle-all");
  assert.deepEqual(await texts(page, ".todo-count"), ["0 items left"]);
  assert.equal(await page.locator(".toggle:checked").count(), 2);
});

todoTest("an edit is kept by Enter or a click elsewhere, and dropped by Escape", async (page) => {
  const endings = [() => page.keyboard.press("Enter"), () => page.click("h1"), () => page.keyboard.press("Escape")];
  for (const [row, end] of endings.entries()) {
    await doubleClick(page, await centre(page.locator(".todo-list label").nth(row)));
    await page.waitForSelector(".edit:focus");
    await page.keyboard.type(" today");
    await end();
    await frame(page);
  }
  assert.deepEqual(await titles(page), ["Chart the <coast> today", "Mend the sail today", "Feed the cat"]);
});

todoTest("a deletion survives a reload", async (page) => {
  await page.hover("li");
  await page.click("li .destroy");
  await frame(page);
  await page.reload();
  await page.waitForSelector("li");
  assert.deepEqual(await titles(page), ["Mend the sail", "Feed the cat"]);
});

todoTest("keys typed straight after Enter are kept", async (page) => {
  await page.keyboard.type("one\ntwo\nthree\n");
  assert.deepEqual((await titles(page)).slice(3), ["one", "two", "three"]);
});

todoTest("a named element cannot hide what the host calls", async (page) => {
  await page.evaluate(() => {
    const names = ["createElement", "createTextNode", "importNode"];
    document.body.append(...names.map((name) => Object.assign(new Image(), { name })));
  });
  await page.keyboard.type("Swab the deck\n");
  assert.equal((await titles(page)).at(-1), "Swab the deck");
});
