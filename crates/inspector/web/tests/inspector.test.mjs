import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { browser } from "../../../host-dom/web/tests/support.mjs";
import { start } from "../../../serve/web/program.mjs";

const AXE = new URL("../../../host-dom/web/node_modules/axe-core/axe.min.js", import.meta.url);

/** A test on a new run of the ships game. Its `see` waits until some match of a selector has a text. */
function gameTest(name, body, args = []) {
  test(name, { timeout: 90_000 }, async (context) => {
    const game = start("inspect", args);
    context.after(() => game.stop());
    const page = await browser.open((await game.read()).split(" ")[1]);
    context.after(() => page.close());
    page.setDefaultTimeout(10_000);
    const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
    const press = (text, within = page) => within.getByText(text, { exact: true }).first().click();
    const field = (name) => page.locator(".field", { has: page.getByText(name, { exact: true }) });
    const apply = async (draft) => {
      await page.fill("[aria-label=Value]", draft);
      await page.keyboard.press("Enter");
    };
    const pause = async () => {
      await press("Pause");
      await see("#pause", "Resume");
      return Number((await page.textContent(".frame-number")).split(" ")[1]);
    };
    await body({ page, see, press, field, apply, pause });
    assert.deepEqual(page.errors, []);
  });
}

gameTest("entities_are_listed_searched_and_live", async ({ page, see, press, field }) => {
  for (const ship of ["Scout", "Rammer", "Diver", "Jumper"]) await see(".entity", new RegExp(`${ship}.*ship, .*fuel`));
  await press("Scout");
  const fuel = await field("fuel").locator(".text").textContent();
  await field("fuel").filter({ hasNotText: fuel }).waitFor();
  await page.fill("[aria-label=Search]", "jumper's");
  await see("footer", "2 rows");
  await page.fill("[aria-label=Search]", "");
  await page.fill("[aria-label=With]", "cargo");
  await see("footer", "8 rows");
  await page.fill("[aria-label=Without]", "cargo");
  await see("footer", "0 rows");
  await press("Resources");
  await see(".field", /burn_rate1/);
});

gameTest("values_are_edited_refused_and_undone", async ({ page, see, press, field, apply, pause }) => {
  await pause();
  await press("Scout");
  const before = await field("fuel").locator(".text").textContent();
  await press("Edit", field("fuel"));
  await apply('{"litres":"lots"}');
  await see(".field .error", "expected u32");
  assert.equal(await field("fuel").locator(".text").textContent(), before);
  await apply('{"litres":5000}');
  await see(".text", "5000");
  await press("Undo");
  await see(".text", before);

  await press("Spawn");
  await see(".absent", "+ fuel");
  await press("+ cargo");
  await apply('"<img src=x>"');
  await see(".entity", "<img src=x>");
  assert.equal(await page.locator("img").count(), 0);
  await press("+ child_of");
  await apply("0v1");
  await see(".entity[aria-level='2']", "<img src=x>");
  await press("Remove", field("cargo"));
  await see(".absent", "+ cargo");
  await press("Despawn");
  await see(".hint", "is not alive");
});

gameTest("systems_are_charted_logged_paused_and_stepped", async ({ page, see, press, pause }) => {
  await press("Systems");
  await see(".systems", /first.*physics.*game::pull.*update.*launch.*last.*game::push/);
  await see(".system .error", /call_port` failed.*the port does not answer/);
  await see(".log", /INFO.*launch.*launched ship="Scout"/);
  assert.equal(await page.locator(".log", { hasText: "TRACE" }).count(), 0, "the socket's own logs are left out");
  assert.match(await page.locator(".chart path").first().getAttribute("d"), /h1/);
  const burn = page.locator(".system", { hasText: "burn_fuel" });
  await press("Disable", burn);
  await see(".system[data-enabled=false]", "burn_fuel");
  const frame = await pause();
  const runs = await burn.locator(".number").nth(3).textContent();
  await press("Step");
  await see(".frame-number", new RegExp(`^Frame ${frame + 1}$`));
  assert.equal(await burn.locator(".number").nth(3).textContent(), runs);
});

gameTest("nodes_and_entities_lead_to_each_other_and_say_why", async ({ page, see, press }) => {
  await page.locator(".node", { hasText: /Frame0v1/ }).click();
  await see(".node-details", /rule blips.*Frame Position.*reads transform.*last sent when transform changed/);
  await press("Entity 0v1");
  await see(".title", "Scout");
  await press("Show node");
  await see(".node[aria-selected=true]", "Model");
  await page.click(".entity:has-text('Scout') .twisty");
  await press("Scout's mail");
  await see(".reason", "it lacks Ship");
});

gameTest("the_timeline_has_patches_and_the_past_can_be_resumed", async ({ page, see, press, field, pause }) => {
  await press("Timeline");
  await page.locator(".bars > *").nth(10).waitFor();
  const frame = await pause();
  await page.click(".bars > :nth-last-child(3)");
  await see("h2", `Frame ${frame - 2}: `);
  await see(".call", /minimapsetFrame Position.*transform changed/);
  await see(".binding", "Frame Position");

  await press("Entities");
  await press("Scout");
  const fuelIn = (frame) => field("fuel").getByText(`litres: ${900 - frame}`).waitFor();
  await fuelIn(frame);
  for (const past of [frame - 8, frame - 3]) {
    await page.fill("input[type=range]", String(past));
    await fuelIn(past);
  }
  await press("Step");
  await fuelIn(frame - 2);
  await page.locator(`input[type=range][max='${frame - 2}']`).waitFor();
});

gameTest("a_frame_is_chosen_while_the_bars_move", async ({ page, see, press }) => {
  await press("Timeline");
  await page.locator(".bars > *").nth(20).waitFor();
  const { x, y, width } = await page.locator(".bars").boundingBox();
  await page.mouse.click(x + width - 100, y + 40, { delay: 200 });
  await see("button", "Follow the program");
  const frame = Number((await page.textContent("[aria-label=Patch] h2")).match(/\d+/)[0]);
  await page.keyboard.press("ArrowLeft");
  await see("h2", `Frame ${frame - 1}: `);
}, ["--read-only"]);

gameTest("both_trees_are_walked_by_keyboard", async ({ page, see, pause }) => {
  await pause();
  const walk = async (tree, keys) => {
    await page.focus(`[aria-label='${tree}']`);
    for (const key of keys) await page.keyboard.press(key, { delay: 100 });
  };
  await walk("Entity tree", ["ArrowDown", "ArrowRight", "ArrowRight"]);
  await see(".title", "Scout's mail");
  await walk("View trees", ["ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight"]);
  await see(".node:focus", "Part");
  await see(".node-details", "Part Name");
});

gameTest("a_link_from_another_tab_scrolls_to_its_entity", async ({ page, see, press, pause }) => {
  await page.setViewportSize({ width: 1200, height: 300 });
  await pause();
  for (let spawned = 0; spawned < 25; spawned++) await press("Spawn");
  await see("footer", "29 rows");
  await page.waitForFunction(() => document.querySelector("[role=tree]").scrollTop > 400);
  await press("Timeline");
  await page.locator(".call", { hasText: /set.*Position/ }).locator("button").first().click();
  await page.waitForFunction(() => document.querySelector("[role=tree]").scrollTop < 100);
});

gameTest("each_tab_fits_a_narrow_window_and_passes_an_accessibility_check", async ({ page, see, press, pause }) => {
  await pause();
  await press("Scout");
  await press("Show node");
  await page.evaluate(`${readFileSync(AXE, "utf8")}; undefined`);
  for (const [tab, content] of [["Entities", ".node-details"], ["Resources", ".field"], ["Systems", ".log"], ["Timeline", ".binding"]]) {
    await press(tab);
    await see(`${content}:visible`);
    for (const [scheme, width] of [["light", 1200], ["dark", 500]]) {
      await page.setViewportSize({ width, height: 720 });
      await page.evaluate((scheme) => (document.documentElement.style.colorScheme = scheme), scheme);
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(violations.map(({ id, nodes }) => [tab, scheme, id, nodes[0].html]), []);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    }
  }
});

gameTest("read_only_shows_and_does_not_edit", async ({ page, see, press }) => {
  await press("Scout");
  await see(".field", "litres");
  await see(".badge", "Read-only");
  assert.equal(await page.getByText(/^(Edit|Remove|Spawn|Despawn|Pause|Undo)$/).count(), 0);
}, ["--read-only"]);
