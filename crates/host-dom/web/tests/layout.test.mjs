import assert from "node:assert/strict";
import { WITHOUT_MOVE_BEFORE, bind, bindItem, labTest, list, members, node, onResized, set, sync, syncItem } from "./lab.mjs";
import { frame, framesAskedFor } from "./support.mjs";

const box = (...parts) => node("div", { class: "box", style: "height: 100px; overflow: auto" }, ...parts, node("div", bind("style:height", "height")));
const scrollTop = async (page, selector = ".box") => (await members(page, selector, "scrollTop"))[0];

labTest("scroll_offset_binds_both_ways", box(sync("Scroll", "offset")), { height: "1000px", offset: [0, 300] }, async (page, lab) => {
  assert.equal(await scrollTop(page), 300);
  await page.$eval(".box", (box) => (box.scrollTop = 450));
  await frame(page);
  assert.deepEqual(await lab.get("offset"), [0, 450]);
  await lab.set({ offset: [0, 5000] });
  assert.equal(await scrollTop(page), 900);
  await page.mouse.move(50, 50);
  await page.mouse.wheel(0, -100);
  await lab.until("offset", ([, top]) => top < 900);
});

labTest("an offset waits for its content", box(sync("Scroll", "offset")), { offset: [0, 300] }, async (page, lab) => {
  await lab.set({ height: "1000px" });
  assert.deepEqual([await scrollTop(page), await lab.get("offset"), await framesAskedFor(page)], [300, [0, 300], 0]);
});

const boxes = node("div", list("rows", box(bindItem("@id"), syncItem("Scroll"))));
labTest("an offset outlasts a move", boxes, { height: "1000px", rows: [..."abc"], a: [0, 300], b: [0, 0], c: [0, 0] }, async (page, lab) => {
  await lab.set({ rows: [..."bca"] });
  assert.deepEqual([await scrollTop(page, "#a"), await lab.get("a")], [300, [0, 300]]);
}, WITHOUT_MOVE_BEFORE);

const measured = node("div", bind("style:width", "width"), set("style:height", "50px"), onResized("size"));
labTest("size_is_reported_when_it_changes", measured, { width: "200px" }, async (page, lab) => {
  assert.deepEqual(await lab.get("size"), [200, 50]);
  assert.equal(await framesAskedFor(page), 0);
  await lab.set({ width: "300px" });
  assert.deepEqual(await lab.get("size"), [300, 50]);
});
