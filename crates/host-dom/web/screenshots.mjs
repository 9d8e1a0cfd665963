// Takes the manual's pictures of the demos. Run `build arena todomvc` first.

import { join } from "node:path";
import { frame, launch } from "./browser.mjs";
import { repository } from "./serve.mjs";

const browser = await launch();
try {
  const ships = await browser.open("/arena/", { viewport: { width: 1160, height: 716 } });
  await ships.waitForSelector("output:text('4')", { timeout: 60_000 });
  await ships.waitForTimeout(3200);
  await ships.screenshot({ path: join(repository, "docs/images/ships.png") });

  const todos = await browser.open("/todomvc/", { viewport: { width: 760, height: 560 } });
  for (const title of ["Chart the coast", "Mend the sail", "Feed the ship's cat", "Leave with the tide"]) {
    await todos.fill(".new-todo", title);
    await todos.keyboard.press("Enter");
    await frame(todos);
  }
  await todos.click(".toggle");
  await frame(todos);
  await todos.screenshot({ path: join(repository, "docs/images/todomvc.png"), animations: "disabled" });
} finally {
  await browser.close();
}
