import assert from "node:assert/strict";
import { centre, dragMouse, swipe } from "./input.mjs";
import { labTest, members, node, on, set, sync } from "./lab.mjs";
import { isFirefox } from "./support.mjs";

const AT_REST = { at: [0, 0, 0] };
const box = (...parts) => node("div", set("style:width", "200px"), set("style:height", "100px"), sync("Translation", "at"), ...parts);
const place = async (lab) => (await lab.get("at")).map((lane) => Math.round(lane) + 0);

const card = box(node("button", { id: "go" }, set("Text", "Go"), on("click")), node("input", { type: "checkbox" }, sync("Checked", "isOn")));
labTest("button_inside_a_draggable_node_is_clicked", card, { ...AT_REST, isOn: false }, async (page, lab) => {
  await page.click("#go");
  await page.click("input");
  assert.deepEqual([await lab.heard("name"), await lab.get("isOn"), await place(lab)], [[["click"]], true, [0, 0, 0]]);
});

labTest("a shaky click is a click, and a drag from a button is not", card, { ...AT_REST, isOn: false }, async (page, lab) => {
  const [x, y] = await centre(page.locator("#go"));
  await dragMouse(page, [x, y], [x + 2, y]);
  await dragMouse(page, [x, y], [x + 50, y]);
  assert.deepEqual([await lab.heard("name"), await place(lab)], [[["click"]], [50, 0, 0]]);
});

labTest("a slider inside a draggable node slides", box(node("input", { type: "range" })), AT_REST, async (page, lab) => {
  const [x, y] = await centre(page.locator("input"));
  await dragMouse(page, [x, y], [x + 100, y]);
  assert.deepEqual([await members(page, "input", "value"), await place(lab)], [["100"], [0, 0, 0]]);
});

const beside = node("div", box(), node("iframe", { style: "position: absolute; left: 210px; top: 0; width: 400px" }));
labTest("drag_goes_on_over_an_iframe", beside, AT_REST, async (page, lab) => {
  await dragMouse(page, [50, 50], [350, 50], 1);
  await page.mouse.move(50, 50, { steps: 4 });
  assert.deepEqual(await place(lab), [300, 0, 0]);
});

const scaled = node("div", { style: "transform: scale(2); transform-origin: 0 0" }, box());
labTest("drag_follows_the_pointer_under_css_scale", scaled, AT_REST, async (page, lab) => {
  await dragMouse(page, [50, 50], [150, 50]);
  assert.deepEqual(await place(lab), [50, 0, 0]);
});

const turned = node("div", { style: "margin: 200px; width: 200px; rotate: 90deg" }, node("div", { style: "scale: 2 1; zoom: 0.5" }, box({ id: "box" })));
labTest("a drag follows the pointer under rotation, scale and zoom", turned, AT_REST, async (page) => {
  const [x, y] = await centre(page.locator("#box"));
  await dragMouse(page, [x, y], [x + 40, y + 60]);
  assert.deepEqual((await centre(page.locator("#box"))).map(Math.round), [x + 40, y + 60].map(Math.round));
});

const group = node("svg-g", sync("Translation", "at"), on("pointercancel"), node("svg-circle", { cx: "100", cy: "300", r: "40" }));
const tall = node("div", { style: "height: 3000px" }, node("svg-svg", { width: "375", height: "600" }, group));
labTest("touch_drags_an_svg_group", tall, AT_REST, async (page, lab) => {
  await swipe(page, [100, 300], [0, -100]);
  assert.deepEqual([await place(lab), await page.evaluate(() => scrollY), await lab.heard("name")], [[0, -100, 0], 0, []]);
}, { hasTouch: true, viewport: { width: 375, height: 600 } });

labTest("a finger beside the group still scrolls the page", tall, AT_REST, async (page) => {
  await swipe(page, [300, 400], [0, -200]);
  await page.waitForFunction(() => scrollY > 0);
}, { hasTouch: true, viewport: { width: 375, height: 600 }, skip: isFirefox && "WebDriver's touches do not scroll Firefox" });
