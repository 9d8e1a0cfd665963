// The demos as a new user meets them.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { centre, doubleClick, press, swipe, touch } from "./input.mjs";
import { browser, frame, pageTest, texts } from "./support.mjs";

const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true };
const titles = (page) => texts(page, ".todo-list label");
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel);

async function addTodos(page, ...titles) {
  await page.focus(".new-todo");
  await page.keyboard.type(titles.map((title) => `${title}\n`).join(""));
  await frame(page);
}

/** Brings up every control that a demo has, and stops what moves. */
const PREPARE = {
  "/arena/": (page) => page.click("button:text('Pause')"),
  async "/todomvc/"(page) {
    await addTodos(page, "Mend the sail", "W".repeat(60));
    await page.click(".toggle");
  },
};

async function eachDemo(options, body) {
  for (const [path, prepare] of Object.entries(PREPARE)) {
    const page = await browser.open(path, options);
    try {
      await prepare(page);
      await frame(page);
      await body(page, path);
    } finally {
      await page.close();
    }
  }
}

pageTest("ship_is_dragged_by_touch", "/arena/", async (page) => {
  await PREPARE["/arena/"](page);
  await page.evaluate(() => scrollTo(0, 0));
  const ship = page.locator(".ship circle").last();
  const [[x, y], [toX, toY]] = [await centre(ship), await centre(page.locator("#arena"))];
  await swipe(page, [x, y], [toX - x, toY - y]);
  const [nowX, nowY] = await centre(ship);
  assert.ok(Math.hypot(x - toX, y - toY) > 40 && Math.hypot(nowX - toX, nowY - toY) < 2, `it went from ${[x, y]} to ${[nowX, nowY]}`);
  assert.equal(await page.locator(".held").count(), 0);
}, PHONE);

pageTest("a todo is edited and deleted by touch", "/todomvc/", async (page) => {
  await addTodos(page, "one", "two");
  await touch(page, await centre(page.getByLabel("Delete one")));
  await touch(page, await centre(page.getByLabel("Edit two")));
  await page.waitForSelector(".edit:focus");
  await press(page, "!", "Enter");
  assert.deepEqual(await titles(page), ["two!"]);
}, PHONE);

pageTest("todo_is_edited_with_the_keyboard_alone", "/todomvc/", async (page) => {
  await page.keyboard.type("one\ntwo\nthree\n");
  await frame(page);
  for (const [keys, expected, focus] of [
    [["Tab", "Tab", "Tab", "Enter", "!", "Enter"], ["one!", "two", "three"], "Edit one!"],
    [["Enter", "?", "Escape"], ["one!", "two", "three"], "Edit one!"],
    [["Tab", "Enter"], ["two", "three"], "Edit two"],
    [["Tab", "Tab", "Tab", "Enter", "Control+a", "Backspace", "Enter"], ["two"], "Edit two"],
    [["Tab", "Enter"], [], "New todo"],
  ]) {
    await press(page, ...keys);
    assert.deepEqual([await titles(page), await focused(page)], [expected, focus]);
  }
});

pageTest("two_tabs_keep_each_others_todos", "/todomvc/", async (first) => {
  const second = await browser.open("/todomvc/", { beside: first });
  for (const [page, expected] of [[first, ["one"]], [second, ["one", "two"]]]) {
    await page.bringToFront();
    await page.waitForFunction((count) => document.querySelectorAll("li").length === count, expected.length - 1);
    await addTodos(page, expected.at(-1));
  }
  for (const page of [second, first]) {
    await page.bringToFront();
    await page.reload();
    await page.waitForSelector("li:nth-child(2)");
    assert.deepEqual(await titles(page), ["one", "two"]);
  }
});

pageTest("failed_save_is_shown", "/todomvc/", async (page) => {
  // Fills the real storage to its last character.
  await page.evaluate(() => {
    for (let size = 2 ** 24, held = 0; size >= 1; size /= 2) {
      try {
        localStorage.setItem("filler", "x".repeat(held + size));
        held += size;
      } catch {
        // That was too much.
      }
    }
  });
  await addTodos(page, "one");
  assert.match((await texts(page, "[role=alert]"))[0], /not saved/);
  await page.evaluate(() => localStorage.removeItem("filler"));
  await addTodos(page, "two");
  assert.deepEqual([await texts(page, "[role=alert]"), await page.evaluate(() => localStorage["todos-mirrorset"])], [[], "-one\n-two\n"]);
});

pageTest("double_click_on_delete_removes_one_todo", "/todomvc/", async (page) => {
  await addTodos(page, "one", "two", "three");
  await doubleClick(page, await centre(page.getByLabel("Delete one")));
  assert.deepEqual(await titles(page), ["two", "three"]);
});

pageTest("spaces_in_a_todo_are_shown", "/todomvc/", async (page) => {
  await addTodos(page, "two   words");
  assert.equal(await page.innerText("li label"), "two   words");
});

/** In the page: the controls that are too small for a finger, or that a tap would miss. */
function awkwardControls() {
  const awkward = [...document.querySelectorAll("a, button, input")].filter((control) => {
    control.scrollIntoView({ block: "center" });
    const { x, y, width, height } = control.getBoundingClientRect();
    const isHit = document.elementFromPoint(x + width / 2, y + height / 2) === control;
    return !isHit || Math.min(width, height) < 24 || x < 0 || x + width > innerWidth || getComputedStyle(control).opacity === "0";
  });
  return awkward.map(({ outerHTML }) => outerHTML);
}

test("demos_fit_a_phone_and_a_tablet", async () => {
  for (const width of [375, 768]) {
    await eachDemo({ viewport: { width, height: 800 }, hasTouch: true }, async (page, path) => {
      const overflow = await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
      assert.deepEqual([overflow, await page.evaluate(awkwardControls)], [0, []], `${path} at ${width}`);
    });
  }
});

test("demos_pass_an_accessibility_check", () => eachDemo({}, async (page) => {
  await page.addScriptTag({ content: axe.source });
  const check = async () => {
    const { violations } = await page.evaluate(() => (document.getAnimations().forEach((it) => it.finish()), window.axe.run()));
    assert.deepEqual(violations.map(({ id, nodes }) => [id, ...nodes.map(({ html }) => html)]), []);
  };
  await check();
  if (await page.locator("label").count()) {
    await doubleClick(page, await centre(page.locator("label").first()));
    await page.waitForSelector(".edit");
    await check();
  }
}));

pageTest("demo_address_works_without_its_slash", "/arena?from=here", async (page) => {
  assert.match(page.url(), /\/arena\/\?from=here$/);
  assert.deepEqual(await texts(page, "h2"), ["Fleet of 7"]);
});
