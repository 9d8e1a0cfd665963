import assert from "node:assert/strict";
import { doubleClick } from "./input.mjs";
import { frame, framesAskedFor, pageTest, texts } from "./support.mjs";

function pausedTest(name, body) {
  pageTest(name, "/arena/", async (page) => {
    await page.click("button:text('Pause')");
    await page.waitForSelector("button:text('Resume')");
    await body(page);
  });
}

async function centre(locator) {
  await frame(locator.page());
  return locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });
}

/** Drags the newest ship, which is on top. */
async function drag(page, to) {
  await page.mouse.move(...(await centre(page.locator(".ship circle").last())));
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
  await frame(page);
}

// The browser leaves out a `y` of zero.
const translation = (locator) => locator.evaluate(({ style }) => `${style.translate} 0`.split(" ", 2).map(parseFloat));
const assertNear = (a, b) => assert.ok(Math.hypot(a[0] - b[0], a[1] - b[1]) < 2, `${a} is not near ${b}`);

pausedTest("frames run only while ships move", async (page) => {
  assert.equal(await framesAskedFor(page), 0);
  const before = await translation(page.locator(".ship").first());
  await page.click("button:text('Resume')");
  assert.ok((await framesAskedFor(page)) > 0);
  assert.notDeepEqual(await translation(page.locator(".ship").first()), before);
});

pausedTest("a dragged ship follows the pointer, and the minimap follows it", async (page) => {
  await drag(page, [300, 250]);
  assertNear(await centre(page.locator(".ship circle").last()), [300, 250]);
  assertNear(await translation(page.locator(".blip").last()), await translation(page.locator(".ship").last()));
  assert.equal(await page.locator(".held").count(), 0);
});

pausedTest("a ship cannot be dragged out of the arena", async (page) => {
  await drag(page, [1190, 5]);
  assertNear(await translation(page.locator(".ship").last()), [800, 0]);
});

pausedTest("a renamed ship that takes stars leads the scoreboard", async (page) => {
  await page.getByRole("textbox").last().fill("Winner");
  for (let stars = 0; stars < 2; stars++) await drag(page, await centre(page.locator(".star").last()));
  assert.equal(await page.getByRole("textbox").first().inputValue(), "Winner");
  assert.equal((await texts(page, ".ship text")).at(-1), "Winner");
  const scores = (await texts(page, "output")).map(Number);
  assert.deepEqual(scores, scores.toSorted((a, b) => b - a));
});

pausedTest("a click launches a ship, and a double click scraps it", async (page) => {
  await page.mouse.click(60, 100);
  assert.deepEqual(await texts(page, "h2"), ["Fleet of 8"]);
  assertNear(await centre(page.locator(".ship circle").last()), [60, 100]);
  await doubleClick(page, [60, 100]);
  await frame(page);
  for (const selector of [".ship", ".blip", ".row"]) assert.equal(await page.locator(selector).count(), 7);
});
