// Describes a view for examples/lab to run. A slot is a key of the world's state, which is a JSON object.

import assert from "node:assert/strict";
import { servedTest } from "../../../serve/web/tests/lab.mjs";
import { frame, pageTest } from "./support.mjs";

/** A node. Among its parts, another node is a child, and a plain object gives attributes. */
export function node(tag, ...parts) {
  const described = parts.flatMap((part) => {
    if (Array.isArray(part)) return part;
    return part.tag ? [{ child: part }] : Object.entries(part).flatMap(([name, value]) => set(`@${name}`, value));
  });
  return { tag, parts: described };
}

const property = (key, source) => [{ property: { key, source } }];
export const set = (key, fixed) => property(key, { fixed });
export const bind = (key, slot) => property(key, { slot });
export const sync = (key, slot, setter = "accept") => property(key, { synced: [slot, setter] });
export const bindItem = (key) => property(key, "item");
export const syncItem = (key) => property(key, "syncedItem");
export const list = (slot, item) => [{ list: { slot, item } }];
export const on = (name, options) => [{ on: { name, options } }];
export const onResized = (slot) => [{ resized: slot }];

/** Runs a view in the lab's page, and waits for its first frame. `root` is an expression. */
export async function mount(page, view, state = {}, root = "document.querySelector('#lab')") {
  const described = [await page.evaluateHandle(root), JSON.stringify(view), JSON.stringify(state)];
  const handle = await page.evaluateHandle((described) => (window.lab = new window.Lab(...described)), described);
  await frame(page);
  const set = (changes) => handle.evaluate((lab, changes) => lab.set(changes), JSON.stringify(changes));
  return labOf(page, set, async () => JSON.parse(await handle.evaluate((lab) => lab.read())));
}

/** What a test uses of a running view, given the means to change its world and to read that. */
function labOf(page, set, readNow) {
  const read = async () => {
    await frame(page);
    return readNow();
  };
  const lab = {
    async set(changes) {
      await set(changes);
      await frame(page);
    },
    get: async (slot) => (await read()).state[slot],
    /** Waits for what takes more than a frame. */
    async until(slot, isReached) {
      for (let frames = 0; !isReached(await lab.get(slot)); frames++) assert.ok(frames < 200, `${slot} never got there`);
    },
    /** These members of each event that a handler has had. */
    heard: async (...members) => ((await lab.get("heard")) ?? []).map((event) => members.map((member) => event[member])),
    errors: async () => (await read()).errors,
    steps: async () => (await read()).steps,
  };
  return lab;
}

/** A test of a view that also fails if the app has an error. Unless it `needsApp`, it runs served too. */
export function labTest(name, view, state, body, options) {
  if (!options?.needsApp) servedTest(name, view, state, body, options, labOf);
  pageTest(name, "/lab/", async (page) => {
    const lab = await mount(page, view, state);
    await body(page, lab);
    assert.deepEqual(await lab.errors(), []);
  }, options);
}

/** These members of the first element that matches, once pending frames have run. */
export async function members(page, selector, ...names) {
  await frame(page);
  return page.$eval(selector, (element, names) => names.map((name) => element[name]), names);
}

export const WITHOUT_MOVE_BEFORE = { beforeLoad: () => delete Element.prototype.moveBefore };
export const NEEDS_APP = { needsApp: true };
