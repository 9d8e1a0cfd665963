import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { press, touch } from "./input.mjs";
import { NEEDS_APP, WITHOUT_MOVE_BEFORE, bind, bindItem, labTest, list, members, mount, node, on, set, sync } from "./lab.mjs";
import { frame, isFirefox, pageTest } from "./support.mjs";

const pad = (...parts) => node("div", { id: "pad", style: "height: 100px; overflow: auto" }, node("div", { style: "height: 1000px" }), ...parts);
const textFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

async function turnWheel(page) {
  await page.mouse.move(50, 50);
  await page.mouse.wheel(0, 120);
  await frame(page);
}

pageTest("pointer_is_reported_in_a_host_inside_an_iframe", "/lab/", async (page) => {
  await page.$eval("#lab", (lab) => new Promise((onload) => {
    lab.append(Object.assign(document.createElement("iframe"), { style: "border: 0; margin: 100px", srcdoc: "<body style='margin: 0'>", onload }));
  }));
  const form = node("form", bind("Text", "text"), node("input", { name: "firstChild" }, sync("Value", "text")));
  const lab = await mount(page, node("div", pad(on("click")), form), { text: "a" }, "frames[0].document.body");
  await page.mouse.click(130, 140);
  assert.deepEqual(await lab.heard("pointer"), [[[30, 40]]]);
  await page.frameLocator("iframe").locator("input").fill("b");
  assert.deepEqual([await lab.get("text"), await page.evaluate(() => frames[0].document.body.textContent)], ["b", "b"]);
  assert.deepEqual(await lab.errors(), []);
});

function defineDoor() {
  customElements.define("x-door", class extends HTMLElement {
    static observedAttributes = ["open"];
    attributeChangedCallback() {
      this.dispatchEvent(new Event("change", { bubbles: true }));
    }
    connectedCallback() {
      this.dispatchEvent(new Event("ready"));
    }
  });
}

labTest("event_fired_during_a_push_is_heard", node("x-door", bind("?open", "isOpen"), on("change"), on("ready")), {}, async (page, lab) => {
  await lab.set({ isOpen: true });
  assert.deepEqual(await lab.heard("name"), [["ready"], ["change"]]);
}, { beforeLoad: defineDoor });

const rows = node("div", list("rows", node("input", bindItem("@id"), on("blur"), on("focus"), on("change"))));
labTest("the host's own moves and removals fire nothing", rows, { rows: [..."abc"] }, async (page, lab) => {
  await page.click("#a");
  await press(page, "x");
  await lab.set({ rows: [..."bca"] });
  assert.equal(await page.locator("#a:focus").count(), 1);
  await lab.set({ rows: [..."bc"] });
  assert.deepEqual(await lab.heard("name"), [["focus"]]);
}, WITHOUT_MOVE_BEFORE);

function recordListeners() {
  const { addEventListener } = EventTarget.prototype;
  window.added = [];
  EventTarget.prototype.addEventListener = function (type, listener, options) {
    if (this instanceof Element) window.added.push({ type, isPassive: options?.passive === true });
    addEventListener.call(this, type, listener, options);
  };
}

pageTest("wheel_listener_is_passive_unless_it_prevents", "/lab/", async (page) => {
  const types = ["wheel", "touchstart", "touchmove"];
  const added = (isPassive) => page.evaluate(([types, isPassive]) => {
    return types.filter((type) => window.added.some((added) => added.type === type && added.isPassive === isPassive));
  }, [types, isPassive]);
  await mount(page, pad(...types.map((type) => on(type))));
  assert.deepEqual([await added(true), await added(false)], [types, []]);
  await turnWheel(page);
  await page.waitForFunction(() => document.querySelector("#pad").scrollTop > 0);
  await page.evaluate(() => window.lab.close());

  const lab = await mount(page, pad(on("wheel", { prevents: true })));
  await turnWheel(page);
  await page.waitForTimeout(200);
  assert.deepEqual([await added(false), await lab.heard("name"), await members(page, "#pad", "scrollTop")], [["wheel"], [["wheel"]], [0]]);
}, { beforeLoad: recordListeners });

labTest("wheel_event_carries_its_deltas", pad(on("wheel")), {}, async (page, lab) => {
  await turnWheel(page);
  await page.$eval("#pad", (pad) => [1, 2].forEach((deltaMode) => pad.dispatchEvent(new WheelEvent("wheel", { deltaX: -3, deltaMode }))));
  assert.deepEqual(await lab.heard("wheel", "wheelUnit"), [[[0, 120], "Pixels"], [[-3, 0], "Lines"], [[-3, 0], "Pages"]]);
});

labTest("key_event_carries_code_and_repeat", node("input", on("keydown")), {}, async (page, lab) => {
  await page.focus("input");
  for (const repeat of [false, true]) {
    // WebDriver has only the US layout.
    if (isFirefox) await page.dispatchEvent("input", "keydown", { key: "z", code: "KeyW", repeat });
    else await (await page.context().newCDPSession(page)).send("Input.dispatchKeyEvent", { type: "keyDown", key: "z", code: "KeyW", autoRepeat: repeat });
  }
  assert.deepEqual(await lab.heard("key", "code", "repeat"), [["z", "KeyW", false], ["z", "KeyW", true]]);
});

labTest("pointer_event_carries_its_id", pad(on("pointerdown")), {}, async (page, lab) => {
  for (const pointerId of [2, 3]) await page.dispatchEvent("#pad", "pointerdown", { pointerId, pointerType: "touch" });
  await page.evaluate(() => addEventListener("pointerdown", ({ pointerId }) => (window.finger = pointerId)));
  await touch(page, [50, 50]);
  const ids = [2, 3, await page.evaluate(() => window.finger)];
  assert.deepEqual(await lab.heard("pointerId", "pointerType"), ids.map((id) => [id, "touch"]));
}, { hasTouch: true });

const uploads = (readsFiles) => node("div", pad(on("drop", { prevents: true, readsFiles })), node("input", { type: "file", multiple: "" }, on("change", { readsFiles })));
const heardFiles = (lab, count) => lab.until("heard", (heard) => heard?.length === count);

/** A real drag of a file from disk where the protocol has one. */
async function dropFile(page, file) {
  if (isFirefox) {
    return page.$eval("#pad", (pad) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(document.querySelector("input").files[0]);
      pad.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    });
  }
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [file], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 50, y: 50, data });
}

labTest("chosen_and_dropped_files_reach_the_handler", uploads(100), {}, async (page, lab) => {
  const folder = await mkdtemp(join(tmpdir(), "mirrorset-"));
  try {
    const file = join(folder, "a.txt");
    await writeFile(file, "abc");
    await page.setInputFiles("input", file);
    await heardFiles(lab, 1);
    await dropFile(page, file);
    await heardFiles(lab, 2);
  } finally {
    await rm(folder, { recursive: true });
  }
  assert.deepEqual(await lab.heard("name", "files"), ["change", "drop"].map((name) => [name, [["a.txt", "text/plain", 3, "abc"]]]));
});

labTest("a file past the limit is named, and the others are read", uploads(5), {}, async (page, lab) => {
  await page.setInputFiles("input", [textFile("a", "abc"), textFile("b", "def"), textFile("c", ""), textFile("d", "gh")]);
  await heardFiles(lab, 1);
  const [[files]] = await lab.heard("files");
  const refusal = '"b" was not read; raise the limit of `On::read_files`';
  assert.deepEqual(files.map(([, , ...rest]) => rest), [[3, "abc"], [3, refusal], [0, ""], [2, "gh"]]);
});

const copying = node("div", node("input", { id: "from", value: "hello" }), node("input", { id: "to" }, on("paste")));
labTest("paste_carries_its_text", copying, {}, async (page, lab) => {
  await page.focus("#from");
  await press(page, "Control+a", "Control+c", "Tab", "Control+v");
  assert.deepEqual(await lab.heard("text"), [["hello"]]);
});

const keyed = (...preventsKeys) => node("input", on("keydown", { preventsKeys }));
labTest("prevent_default_can_name_its_keys", keyed("Tab"), {}, async (page, lab) => {
  await page.focus("input");
  await press(page, "a", "Tab");
  assert.deepEqual([await members(page, "input:focus", "value"), await lab.heard("key")], [["a"], [["a"], ["Tab"]]]);
});

labTest("a named key is prevented with just its modifiers", keyed("Control+a", "b", "?", "Shift+c", "+"), {}, async (page) => {
  await page.focus("input");
  await press(page, "a", "Control+a", "b", "Shift+B", "Shift+?", "c", "Shift+C", "+");
  assert.deepEqual(await members(page, "input", "value"), ["aBc"]);
});

const WINDOW_EVENTS = ["resize", "hashchange", "keydown"];
const listening = node("p", set("Text", "Listening"), ...WINDOW_EVENTS.map((name) => on(name, { isOnWindow: true, preventsKeys: ["k"] })));
labTest("window_events_reach_a_handler", listening, {}, async (page, lab) => {
  const fire = async (width) => {
    await page.setViewportSize({ width, height: 720 });
    await page.waitForFunction((width) => innerWidth === width, width);
    await frame(page);
    await page.evaluate((width) => (location.hash = width), width);
    await frame(page);
    await press(page, "k");
  };
  await fire(900);
  const heard = [["resize", ""], ["hashchange", "#900"], ["keydown", ""]];
  assert.deepEqual(await lab.heard("name", "text"), heard);
  await page.evaluate(() => window.lab.close());
  await fire(800);
  assert.deepEqual(await lab.heard("name", "text"), heard);
  assert.ok(await page.evaluate(() => dispatchEvent(new KeyboardEvent("keydown", { key: "k", cancelable: true }))));
}, NEEDS_APP);

const nested = node("div", list("rows", node("input", bindItem("@id"), on("keydown", { isOnWindow: true }))));
labTest("each living node hears the window once", nested, { rows: [..."abc"] }, async (page, lab) => {
  await lab.set({ rows: [..."ab"] });
  await page.focus("#a");
  await press(page, "k");
  assert.deepEqual(await lab.heard("key"), [["k"], ["k"]]);
});
