import assert from "node:assert/strict";
import { NEEDS_IME, compose, press } from "./input.mjs";
import { WITHOUT_MOVE_BEFORE, bind, bindItem, labTest, list, members, node, on, set, sync, syncItem } from "./lab.mjs";
import { frame } from "./support.mjs";

const options = list("options", node("option", bindItem("Text")));
const select = node("select", sync("Value", "value"), options);
const shown = async (page) => (await members(page, "#lab :is(input, select, textarea)", "value"))[0];
const chosen = (page) => page.$$eval("option:checked", (all) => all.map(({ value }) => value));
const caret = (page) => page.evaluate(() => getSelection().focusOffset);

labTest("select_keeps_its_value_when_options_arrive", select, { value: "b" }, async (page, lab) => {
  await lab.set({ options: ["a", "b", "c"] });
  assert.deepEqual([await shown(page), await lab.get("value")], ["b", "b"]);
  await page.selectOption("select", "a");
  assert.equal(await lab.get("value"), "a");
});

const byValue = node("select", sync("Value", "value"), list("old", node("option", bindItem("@value"))), options);
labTest("select_keeps_its_value_when_options_are_replaced", byValue, { value: "b", old: ["a", "b"] }, async (page, lab) => {
  await lab.set({ old: [], options: ["x", "b"] });
  assert.equal(await shown(page), "b");
});

labTest("a select keeps the user's choice when its options are reordered", select, { value: "a", options: ["a", "b", "c"] }, async (page, lab) => {
  await page.selectOption("select", "c");
  await lab.set({ options: ["c", "a", "b"] });
  assert.equal(await shown(page), "c");
}, WITHOUT_MOVE_BEFORE);

const renamed = node("select", set("Value", "b"), node("optgroup", node("option", bind("Text", "first")), node("option", bind("@value", "second"))));
labTest("a select follows its value from one option to another", renamed, { first: "b", second: "c" }, async (page, lab) => {
  await lab.set({ first: "a", second: "b" });
  assert.deepEqual(await members(page, "select", "selectedIndex"), [1]);
});

const range = node("input", { type: "range" }, bind("@max", "max"), sync("Value", "value"));
labTest("range_gets_its_value_when_max_grows", range, { max: "100", value: "150" }, async (page, lab) => {
  assert.equal(await shown(page), "100");
  await lab.set({ max: "200" });
  assert.deepEqual([await shown(page), await lab.get("value")], ["150", "150"]);
});

const retyped = node("input", bind("@type", "type"), bind("@value", "default"), bind("Value", "value"));
labTest("a value outlasts a change of type, or of the default", retyped, { value: "" }, async (page, lab) => {
  await lab.set({ default: "other" });
  assert.equal(await shown(page), "");
  await lab.set({ type: "number", value: "ten" });
  await lab.set({ type: "text" });
  assert.equal(await shown(page), "ten");
});

const number = node("input", { type: "number" }, sync("Value", "value", "integer"));
labTest("number_field_takes_a_leading_minus", number, { value: "12" }, async (page, lab) => {
  await page.focus("input");
  await press(page, "Control+a", "-", "5");
  assert.deepEqual([await shown(page), await lab.get("value")], ["-5", "-5"]);
});

labTest("half a number is judged when the user leaves", number, { value: "12" }, async (page) => {
  await page.focus("input");
  await press(page, "Control+a", "-", "Tab");
  assert.equal(await shown(page), "12");
});

const email = node("input", { type: "email" }, sync("Value", "value", "lowercase"));
labTest("email_field_keeps_its_caret_through_a_rewrite", email, { value: "ad@x.io" }, async (page, lab) => {
  await page.focus("input");
  await press(page, "Home", "ArrowRight", "B", "c", "Tab");
  assert.deepEqual([await shown(page), await lab.get("value")], ["abcd@x.io", "abcd@x.io"]);
});

labTest("an email field is written at once after typing at its end, or after Enter", email, { value: "a@x.i" }, async (page, lab) => {
  await page.focus("input");
  await press(page, "End", "O");
  assert.equal(await shown(page), "a@x.io");
  await press(page, "Home", "B", "Enter");
  await lab.set({ value: "" });
  assert.equal(await shown(page), "");
});

const radios = (...setters) => node("div", ...["a", "b"].map((id, at) => node("input", { id, type: "radio", name: "pick" }, sync("Checked", id, setters[at]))));
async function clickSecond(page) {
  await page.click("#b");
  await frame(page);
  await frame(page);
  return page.$$eval("input", (all) => all.map(({ checked }) => checked));
}

labTest("refused_radio_leaves_the_old_one_checked", radios("ignore", "refuse"), { a: true, b: false }, async (page) => {
  for (let tries = 0; tries < 2; tries++) assert.deepEqual(await clickSecond(page), [true, false]);
});

labTest("a refused radio button leaves none checked if the world has none", radios("accept", "refuse"), { a: true, b: false }, async (page, lab) => {
  assert.deepEqual([await clickSecond(page), await lab.get("a")], [[false, false], false]);
});

const files = node("div", ...["first", "second"].map((id) => node("input", { id, type: "file" }, bind("Value", id))));
labTest("value_on_a_file_input_does_not_throw", files, { first: "a.txt" }, async (page, lab) => {
  const first = await page.$("#first");
  await page.setInputFiles("#second", { name: "b.txt", mimeType: "text/plain", buffer: Buffer.from("b") });
  assert.equal(await page.$eval("#second", ({ files }) => files.length), 1);
  await lab.set({ second: "" });
  assert.deepEqual(await first.evaluate(({ isConnected, value }) => [isConnected, value]), [true, ""]);
  assert.equal(await page.$eval("#second", ({ files }) => files.length), 0);
});

const multiple = node("select", set("?multiple", true), sync("Choices", "choices"), options);
labTest("multiple_select_binds_all_its_choices", multiple, { options: ["a", "b", "c"], choices: ["a", "c"] }, async (page, lab) => {
  assert.deepEqual(await chosen(page), ["a", "c"]);
  await page.click("option:text('b')", { modifiers: ["Control"] });
  assert.deepEqual(await lab.get("choices"), ["a", "b", "c"]);
  await lab.set({ choices: ["", "🚀,\n", "c"] });
  assert.deepEqual(await chosen(page), ["c"]);
});

labTest("choices wait for their options", multiple, { choices: ["🚀", "c"] }, async (page, lab) => {
  await lab.set({ options: ["🚀", "b", "c"] });
  assert.deepEqual(await chosen(page), ["🚀", "c"]);
});

const editable = (setter) => node("div", { id: "editor", contenteditable: "plaintext-only" }, sync("EditableText", "text", setter));
labTest("editable_text_binds_both_ways", editable(), { text: "ab" }, async (page, lab) => {
  await page.click("#editor");
  await press(page, "End", "c");
  assert.deepEqual([await lab.get("text"), await caret(page)], ["abc", 3]);
  await lab.set({ text: "<b>x</b> abc" });
  assert.deepEqual([await members(page, "#editor", "textContent", "childElementCount"), await caret(page)], [["<b>x</b> abc", 0], 12]);
});

labTest("editable text keeps its lines, spaces and caret through rewrites", editable("lowercase"), { text: "" }, async (page, lab) => {
  await page.click("#editor");
  await press(page, "A", "Enter");
  assert.equal(await lab.get("text"), "a\n");
  await press(page, "Enter", "D", "ArrowLeft", "B", " ", " ", "C");
  assert.equal(await lab.get("text"), "a\n\nb  cd");
  await press(page, "Control+a", "Backspace");
  assert.equal(await lab.get("text"), "");
});

labTest("a composition in editable text is reported when it ends", editable(), { text: "" }, async (page, lab) => {
  await page.click("#editor");
  await compose(page, "ふね");
  assert.equal(await lab.get("text"), "");
  await page.keyboard.insertText("船");
  assert.equal(await lab.get("text"), "船");
}, NEEDS_IME);

const rows = node("div", list("rows", node("p", node("input", bindItem("@id"), syncItem("Value")))));
labTest("a composition goes on in a row that is reordered without moveBefore", rows, { rows: [..."abcd"], a: "", b: "", c: "", d: "" }, async (page, lab) => {
  await page.click("#a");
  for (const [order, text] of [["bcda", "ふ"], ["abcd", "ふね"], ["bcad", "ふねの"]]) {
    await compose(page, text);
    await lab.set({ rows: [...order] });
    assert.equal(await page.$$eval("#lab input", (all) => all.map(({ id }) => id).join("")), order);
  }
  await page.keyboard.insertText("船の");
  assert.deepEqual([await lab.get("a"), await page.inputValue("#a")], ["船の", "船の"]);
}, { ...WITHOUT_MOVE_BEFORE, ...NEEDS_IME });

const isModal = (page) => page.$eval("dialog", (dialog) => [dialog.matches(":modal"), dialog.open]);
const dialog = node("dialog", sync("Modal", "isOpen"), node("button"), node("input", bind("Focused", "isOpen")));
labTest("dialog_opens_as_a_modal_and_reports_closing", dialog, { isOpen: true }, async (page, lab) => {
  assert.deepEqual([await isModal(page), await page.locator("input:focus").count()], [[true, true], 1]);
  await press(page, "Escape");
  assert.deepEqual([await lab.get("isOpen"), await isModal(page)], [false, [false, false]]);
  for (const isOpen of [true, false]) {
    await lab.set({ isOpen });
    assert.deepEqual(await isModal(page), [isOpen, isOpen]);
  }
});

const dialogs = node("div", list("rows", node("dialog", bindItem("@id"), syncItem("Modal"), on("close"))));
labTest("a dialog stays modal when it moves", dialogs, { rows: [..."abc"], a: true, b: false, c: false }, async (page, lab) => {
  await lab.set({ rows: [..."bca"] });
  assert.deepEqual([await page.locator("#a:modal").count(), await lab.heard("name")], [1, []]);
}, WITHOUT_MOVE_BEFORE);
