// The explorer, on a generated folder of 100,000 entries.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { browser } from "../../../host-dom/web/tests/support.mjs";
import { start } from "../program.mjs";
import { eventually, rowsInView } from "./lists.mjs";

const AXE = new URL("../../../host-dom/web/node_modules/axe-core/axe.min.js", import.meta.url);

// `disk` has 99 folders of 1,009 files, and nine files of its own. Only one file in each folder has any length.
const outer = mkdtempSync(join(tmpdir(), "explorer-"));
const disk = join(outer, "disk");
for (let folder = 1; folder <= 99; folder++) {
  const path = join(disk, `folder${folder}`);
  mkdirSync(path, { recursive: true });
  for (let file = 1; file <= 1008; file++) writeFileSync(join(path, `file${file}.txt`), "");
  writeFileSync(join(path, `movie${folder}.mp4`), "");
  truncateSync(join(path, `movie${folder}.mp4`), folder * 1_000_000);
}
for (const name of ["<b>bold", "b\nb", ..."acdefgh"]) writeFileSync(join(disk, name), "x");

const program = start("explorer", [disk]);
const address = await program.read();
after(async () => {
  await program.stop();
  rmSync(outer, { recursive: true });
});

const text = (page, selector) => () => page.locator(selector).first().textContent();
const trees = (page) => [0, 1].map((pane) => page.locator("[role=tree]").nth(pane));
const firstRows = (tree, count) => async () => (await rowsInView(tree)).texts.slice(0, count);
const current = (tree) => async () => (await rowsInView(tree)).current;

function explorerTest(name, body, options) {
  test(name, { timeout: 240_000 }, async (context) => {
    const page = await browser.open(address, options);
    context.after(() => page.close());
    await page.locator("progress").waitFor({ state: "detached", timeout: 200_000 });
    await body(page);
    assert.deepEqual(page.errors, []);
  });
}

explorerTest("explorer_shows_totals_with_nodes_only_for_the_rows_in_view", async (page) => {
  const [left] = trees(page);
  await eventually(text(page, ".totals"), "4.95 GB in 100,000 entries");
  await eventually(firstRows(left, 3), ["disk", "folder99", "folder98"]);
  assert.deepEqual(await page.locator("tbody tr").allTextContents(), [".mp4994.95 GB", "none99 B", ".txt99,7920 B"]);

  await page.locator("input").first().fill("E");
  await eventually(text(page, "footer"), "99,992 rows");
  await left.evaluate((box) => (box.scrollTop = box.scrollHeight));
  await eventually(async () => (await rowsInView(left)).texts.slice(-2), ["file999.txt", "e"]);
  assert.ok((await page.locator("[role=treeitem]").count()) < 100);
});

explorerTest("explorer_panes_and_pages_keep_their_own_search_and_order", async (page) => {
  const [left, right] = trees(page);
  await page.locator("input").first().pressSequentially("MOVIE7.");
  await page.locator("button:text('Name')").nth(1).click();
  await eventually(firstRows(left, 9), ["disk", "folder7", "movie7.mp4"]);
  await eventually(firstRows(right, 3), ["disk", "<b>bold", "a"]);
  assert.ok(await right.locator("span").evaluateAll((names) => names.every((name) => name.offsetHeight <= 26)), "a line break stays in its row");

  const other = await browser.open(address);
  await eventually(firstRows(trees(other)[0], 2), ["disk", "folder99"]);
  await other.close();
  await page.locator("input").first().fill("no such name");
  await eventually(text(page, "footer"), "No name matches");
});

explorerTest("explorer_is_used_by_keyboard_alone", async (page) => {
  const [left] = trees(page);
  const press = async (keys, row) => {
    for (const key of keys) await page.keyboard.press(key);
    await eventually(current(left), row);
  };
  await page.locator("input").first().focus();
  await press(["Tab", "Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight"], "movie99.mp4");
  await press(["Space", "Shift+ArrowDown"], "file1.txt");
  await eventually(text(page, ".selection"), "2 selected, 99.0 MB");
  await eventually(text(page, ".location"), "in disk/folder99");
  await press(["End"], "h");
  await press(["Escape", "Home", "ArrowDown", "ArrowLeft", "ArrowDown"], "folder98");
  await eventually(text(page, ".selection"), "Nothing selected");
  assert.deepEqual(await left.locator("[aria-level='2']").first().evaluate((row) => [row.role, row.ariaExpanded]), ["treeitem", "false"]);
});

explorerTest("explorer_notes_are_typed_and_undone", async (page) => {
  const [left] = trees(page);
  const row = (name) => left.locator(`[role=treeitem]:has(span:text-is('${name}'))`);
  const note = page.locator("textarea");
  await row("folder97").locator("i").click();
  await row("movie97.mp4").click();
  await eventually(text(page, "h2"), "movie97.mp4");
  await note.click();
  await note.pressSequentially("too big");
  await row("folder98").click();
  await eventually(() => note.inputValue(), "");
  await row("movie97.mp4").click();
  await eventually(() => note.inputValue(), "too big");
  await page.click("button:text('Undo')");
  await eventually(() => note.inputValue(), "");
  await left.press("Escape");
});

for (const [size, viewport] of Object.entries({ desktop: { width: 1280, height: 720 }, phone: { width: 375, height: 667 } })) {
  explorerTest(`explorer_fits_a_${size}_and_passes_an_accessibility_check`, async (page) => {
    await eventually(firstRows(trees(page)[0], 1), ["disk"]);
    await page.evaluate(`${readFileSync(AXE, "utf8")}; undefined`);
    for (const scheme of ["light", "dark"]) {
      await page.evaluate((scheme) => (document.documentElement.style.colorScheme = scheme), scheme);
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(violations.map(({ id, nodes }) => [id, nodes[0].html]), []);
    }
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }, { viewport });
}
