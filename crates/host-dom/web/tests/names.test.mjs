// A form's controls, and a document's images, hide the members that have their names.

import assert from "node:assert/strict";
import { frame, pageTest } from "./support.mjs";

/** In the page: lets a test hide every member of a form or the document, and does so for the view's root. */
function prepare() {
  const { createElement, querySelectorAll } = Document.prototype;
  window.all = (selector) => [...querySelectorAll.call(document, selector)];
  window.read = (node, member) => Reflect.get(Object.getPrototypeOf(node), member, node);
  window.hideMembers = (node, tag, attributes) => {
    const names = ["getScreenCTM"];
    for (const name in Object.getPrototypeOf(node)) names.push(name);
    for (const name of names) {
      const hider = createElement.call(document, tag);
      Object.entries({ name, ...attributes }).forEach((attribute) => hider.setAttribute(...attribute));
      all("#scratch")[0].append(hider);
    }
    if (typeof node.appendChild === "function") throw new Error("the members are not hidden");
  };
  // This comes after parsing, and before the page's own script.
  document.addEventListener("readystatechange", () => hideMembers(all("#sheets")[0], "input", { form: "sheets" }), { once: true });
}

/** Playwright's selectors are themselves misled, so these tests use the mouse and the helpers above. */
function hiddenTest(name, body) {
  pageTest(name, "/checks/", async (page) => {
    await page.evaluate(() => {
      all(".sheet").forEach((sheet, number) => {
        sheet.id = `sheet${number}`;
        hideMembers(sheet, "input", { form: sheet.id });
      });
      hideMembers(document, "img");
    });
    await body(page);
  }, { beforeLoad: prepare });
}

async function pointAt(page, selector) {
  const { x, y } = await page.evaluate((selector) => Element.prototype.getBoundingClientRect.call(all(selector)[0]).toJSON(), selector);
  await page.mouse.move(x + 4, y + 4);
  return [x + 4, y + 4];
}

async function click(page, selector, button) {
  await pointAt(page, selector);
  await page.mouse.down({ button });
  await page.mouse.up({ button });
  await frame(page);
}

/** One member of each sheet, in order. */
async function sheets(page, member) {
  await frame(page);
  return page.evaluate((member) => all(".sheet").map((sheet) => read(sheet, member)), member);
}

hiddenTest("forms are cloned, written to and reordered", async (page) => {
  await click(page, "#sheet1");
  assert.deepEqual(await sheets(page, "id"), ["sheet0", "sheet2", "sheet3", "sheet1"]);
  assert.deepEqual(await sheets(page, "textContent"), ["0", "0", "0", "1!"]);
  assert.deepEqual(await sheets(page, "className"), ["sheet", "sheet", "sheet", "sheet odd"]);
  assert.deepEqual(await sheets(page, "title"), ["new", "new", "new", ""]);
  assert.equal(await page.evaluate(() => all(".sheet[style*='order: 1']:focus").length), 1);
  await click(page, "#sheet1");
  assert.equal(await page.evaluate(() => all(":focus").length), 0);
});

hiddenTest("a form is dragged", async (page) => {
  const [x, y] = await pointAt(page, "#sheet0");
  await page.mouse.down();
  await page.mouse.move(x + 30, y + 2);
  assert.equal(await page.evaluate(() => read(all("#sheet0")[0], "style").translate), "30px 2px");
});

hiddenTest("forms are removed, one by one or all at once", async (page) => {
  await click(page, "#sheet2", "right");
  assert.deepEqual(await sheets(page, "id"), ["sheet0", "sheet1", "sheet3"]);
  await page.evaluate(() => {
    for (const sheet of all(".sheet")) read(sheet, "dispatchEvent").call(sheet, new Event("contextmenu", { bubbles: true }));
  });
  assert.deepEqual(await sheets(page, "id"), []);
});

hiddenTest("a form that another script removes comes back", async (page) => {
  await page.evaluate(() => Element.prototype.remove.call(all("#sheet1")[0]));
  assert.deepEqual(await sheets(page, "id"), ["sheet0", "", "sheet2", "sheet3"]);
});
