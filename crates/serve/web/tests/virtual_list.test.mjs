// A virtual list of a million rows, which is taller than a browser lets an element be.

import assert from "node:assert/strict";
import { test } from "node:test";
import { browser } from "../../../host-dom/web/tests/support.mjs";
import { start } from "../program.mjs";
import { eventually, rowsInView } from "./lists.mjs";

test("million_rows_scroll_by_wheel_and_keyboard", { timeout: 180_000 }, async (context) => {
  const program = start("million_rows");
  context.after(program.stop);
  const page = await browser.open(await program.read(), { isEmpty: true });
  context.after(() => page.close());
  const list = page.locator("[role=listbox]");
  const ends = async () => {
    const { texts, isCovered } = await rowsInView(list);
    return [texts[0], texts.at(-1), isCovered];
  };
  await list.waitFor({ timeout: 90_000 });
  await eventually(ends, ["Row 1", "Row 30", true]);

  await list.focus();
  for (const [key, row] of [["ArrowDown", 1], ["PageDown", 30], ["ArrowDown", 31], ["End", 1_000_000], ["PageUp", 999_971], ["ArrowUp", 999_970], ["Home", 1]]) {
    await page.keyboard.press(key);
    await eventually(async () => (await rowsInView(list)).current, `Row ${row}`);
  }

  await list.evaluate((box) => (box.scrollTop = (box.scrollHeight - box.clientHeight) / 2));
  await eventually(ends, ["Row 499986", "Row 500015", true]);
  await page.mouse.move(200, 200);
  let first = 499_986;
  for (let turn = 0; turn < 10; turn++) {
    await page.mouse.wheel(0, 120);
    const number = async () => Number((await ends())[0]?.slice("Row ".length));
    await eventually(async () => [(await number()) > first, (await ends())[2]], [true, true]);
    first = await number();
  }
  await list.evaluate((box) => (box.scrollTop = box.scrollHeight));
  await eventually(ends, ["Row 999971", "Row 1000000", true]);
  assert.ok((await page.locator("[role=option]").count()) < 60);
  assert.deepEqual(page.errors, []);
});
