import assert from "node:assert/strict";
import { NEEDS_APP, bind, bindItem, labTest, list, members, mount, node, on, set, sync } from "./lab.mjs";
import { frame, pageTest, texts } from "./support.mjs";

const margins = (page) => page.$$eval("#lab p", (all) => all.map(({ style }) => [style.marginTop, style.marginLeft]));

const spaced = node("div", list("rows", node("p", bind("style:margin", "all"), bind("style:margin-left", "left"))));
labTest("shorthand_leaves_a_bound_longhand_standing", spaced, { rows: ["built", "cloned"], all: "4px", left: "10px" }, async (page, lab) => {
  for (const [changes, expected] of [
    [{ all: "8px" }, ["8px", "10px"]],
    [{ all: null }, ["", "10px"]],
    [{ all: "2px" }, ["2px", "10px"]],
    [{ left: null }, ["2px", "2px"]],
  ]) {
    await lab.set(changes);
    assert.deepEqual(await margins(page), [expected, expected]);
    await page.evaluate(() => window.lab.checkAgainst(document.createElement("div")));
  }
}, NEEDS_APP);

labTest("important_style_is_written", node("p", bind("style:color", "colour")), { colour: "red !important" }, async (page, lab) => {
  const colour = () => page.$eval("p", ({ style }) => [style.color, style.getPropertyPriority("color")]);
  assert.deepEqual(await colour(), ["red", "important"]);
  await lab.set({ colour: "blue" });
  assert.deepEqual(await colour(), ["blue", ""]);
});

labTest("xlink_href_gets_its_namespace", node("svg-svg", node("svg-use", bind("@xlink:href", "link"))), { link: "#dot" }, async (page, lab) => {
  const link = () => page.$eval("use", (use) => [[...use.attributes].map(({ namespaceURI }) => namespaceURI), use.href.baseVal]);
  assert.deepEqual(await link(), [["http://www.w3.org/1999/xlink"], "#dot"]);
  await lab.set({ link: null });
  assert.deepEqual(await link(), [[], ""]);
});

labTest("embed_code_is_guarded_like_src", node("embed", bind("@code", "code")), {}, async (page, lab) => {
  for (const [code, written] of [["javascript:f()"], ["about:blank", "about:blank"], ["data:text/html,hi"]]) {
    await lab.set({ code });
    assert.equal(await page.getAttribute("embed", "code"), written ?? "about:blank#blocked");
  }
});

labTest("false_boolean_attribute_is_absent", node("button", { id: "go" }, bind("?disabled", "isOff"), on("click")), { isOff: true }, async (page, lab) => {
  assert.equal(await page.getAttribute("#go", "disabled"), "");
  await lab.set({ isOff: false });
  await page.click("#go");
  assert.deepEqual([await page.getAttribute("#go", "disabled"), await lab.heard("name")], [null, [["click"]]]);
});

labTest("mathml_gets_its_namespace", node("mathml-math", node("mathml-mi", set("Text", "x"))), {}, async (page) => {
  const found = await page.$$eval("math, mi", (all) => all.map((it) => [it.namespaceURI, it instanceof MathMLElement, it.textContent]));
  assert.deepEqual(found, Array(2).fill(["http://www.w3.org/1998/Math/MathML", true, "x"]));
});

/** Swaps each text node under an element for a copy, in one step or in two. */
async function translate(page, selector, inOneStep) {
  await page.$eval(selector, (element, inOneStep) => {
    for (const text of [...element.childNodes].filter((child) => child instanceof Text)) {
      const copy = Object.assign(document.createElement("font"), { textContent: text.data.replace("ships", "navires") });
      if (inOneStep) text.replaceWith(copy);
      else text.before(copy), text.remove();
    }
  }, inOneStep);
  await frame(page);
}

labTest("text_replaces_a_translated_copy", node("p", bind("Text", "text"), node("b")), { text: "3 ships" }, async (page, lab) => {
  for (const [text, inOneStep] of [["4 ships", true], ["5 ships", false]]) {
    await translate(page, "p", inOneStep);
    await lab.set({ text });
    assert.deepEqual(await members(page, "p", "innerHTML"), [`${text}<b></b>`]);
  }
});

labTest("translated text nodes are still moved and removed", node("p", list("words", node("text", bindItem("Text")))), { words: ["1 ships", "2 ships", "3 ships"] }, async (page, lab) => {
  await translate(page, "p", false);
  assert.deepEqual(await texts(page, "p"), ["1 navires2 navires3 navires"]);
  await lab.set({ words: ["3 ships", "1 ships"] });
  assert.match((await texts(page, "p"))[0], /^3 \w+1 [a-z]+$/);
});

pageTest("property_key_sets_what_no_attribute_can", "/lab/", async (page) => {
  const view = node("div", node("input", { type: "checkbox" }, bind("bool:indeterminate", "isMixed")), node("video", bind("number:volume", "volume")), node("p", set("text:innerHTML", "<b>bold</b>")));
  const lab = await mount(page, view, { isMixed: true, volume: 0.5 });
  const held = async () => [...(await members(page, "input", "indeterminate")), ...(await members(page, "video", "volume"))];
  assert.deepEqual(await held(), [true, 0.5]);
  assert.deepEqual(await members(page, "#lab div", "innerHTML"), ['<input type="checkbox"><video></video><p></p>']);
  assert.match((await lab.errors())[0], /"innerHTML" is refused/);
  await lab.set({ isMixed: null, volume: null });
  assert.deepEqual(await held(), [false, 1]);
});

const custom = node("x-link", set("text:label", "<b>🚀</b>"), set("number:weight", 0.1), set("text:href", "javascript:f()"));
labTest("a custom element takes its own properties, as text", custom, {}, async (page) => {
  assert.deepEqual(await members(page, "x-link", "label", "weight", "href", "innerHTML"), ["<b>🚀</b>", 0.1, "about:blank#blocked", ""]);
});

pageTest("the strict mock gives the page's errors", "/lab/", async (page) => {
  for (const view of [
    node("script"),
    node("img", { onerror: "f()" }),
    node("text", node("p")),
    node("p", set("Value", "a")),
    node("p", sync("Modal", "isOpen")),
    node("video", set("number:volume", 2)),
    node("div", set("EditableText", "a"), node("b")),
    node("input", on("keydown", { preventsKeys: ["Ctrl+s"] })),
  ]) {
    const [error] = await (await mount(page, view, { isOpen: true })).errors();
    assert.ok(error);
    assert.equal(await page.evaluate((view) => window.Lab.errorOfMock(view, '{"isOpen": true}'), JSON.stringify(view)), error);
  }
});
