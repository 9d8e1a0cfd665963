// The input that Playwright has no call for, in each browser's own protocol.

import { frame, isFirefox } from "./support.mjs";

export const NEEDS_IME = { skip: isFirefox && "WebDriver BiDi has no IME" };

const [DOWN, UP] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));

export async function compose(page, text) {
  const session = await page.context().newCDPSession(page);
  await session.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  await frame(page);
}

/** Presses each key in a frame of its own. */
export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await frame(page);
  }
}

export async function dragMouse(page, from, to, steps = 4) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps });
  await page.mouse.up();
  await frame(page);
}

/** With time for frames between the clicks. */
export function doubleClick(page, [x, y]) {
  if (!isFirefox) return page.mouse.dblclick(x, y, { delay: 60 });
  const move = { type: "pointerMove", x: Math.round(x), y: Math.round(y) };
  return actOverBidi(page, "mouse", [move, DOWN, UP, { type: "pause", duration: 60 }, DOWN, UP]);
}

/** Puts a finger down at the first point, moves it through the others, and lifts it. */
export async function touch(page, ...points) {
  await (isFirefox ? touchOverBidi : touchOverCdp)(page, points.map(([x, y]) => ({ x: Math.round(x), y: Math.round(y) })));
  await frame(page);
}

export function swipe(page, [x, y], [dx, dy]) {
  return touch(page, ...[0, 0.25, 0.5, 0.75, 1].map((part) => [x + dx * part, y + dy * part]));
}

export async function centre(locator) {
  await frame(locator.page());
  return locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });
}

async function touchOverCdp(page, points) {
  const session = await page.context().newCDPSession(page);
  for (const [index, point] of points.entries()) {
    await session.send("Input.dispatchTouchEvent", { type: index ? "touchMove" : "touchStart", touchPoints: [point] });
    await frame(page);
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

function touchOverBidi(page, points) {
  const [first, ...rest] = points.map((point) => ({ type: "pointerMove", ...point }));
  return actOverBidi(page, "touch", [first, DOWN, ...rest, UP]);
}

function actOverBidi(page, pointerType, actions) {
  // Firefox allows one session, which Playwright holds and does not expose. package.json pins its version.
  const session = page._connection.toImpl(page).delegate._session;
  const pointer = { type: "pointer", id: pointerType, parameters: { pointerType }, actions };
  return session.send("input.performActions", { context: session.sessionId, actions: [pointer] });
}
