// Takes a picture of each tab, in light and in dark, into the folder given. Cargo must have built the example `inspect`.

import { join } from "node:path";
import { launch } from "../../host-dom/web/browser.mjs";
import { start } from "../../serve/web/program.mjs";

const [browser, game] = [await launch(), start("inspect")];
try {
  const page = await browser.open((await game.read()).split(" ")[1], { viewport: { width: 1240, height: 640 } });
  const press = (name) => page.getByText(name, { exact: true }).first().click();
  const shoot = async (name) => {
    await page.waitForTimeout(500);
    for (const [colorScheme, suffix] of [["dark", "-dark"], ["light", ""]]) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(process.argv[2], `${name}${suffix}.png`) });
    }
  };
  await page.waitForTimeout(6000);
  await press("Pause");
  await press("Scout");
  await page.click(".entity:has-text('Scout') .twisty");
  await press("Show node");
  await page.locator(".node .twisty").nth(1).click();
  await shoot("inspector");
  for (const tab of ["Resources", "Systems", "Timeline"]) {
    await press(tab);
    await shoot(tab.toLowerCase());
  }
} finally {
  await Promise.all([browser.close(), game.stop()]);
}
