// A phone, either way up, with real touches.

import assert from "node:assert/strict";
import { test } from "node:test";
import { GLIDER, link } from "./life.js";
import { ON_ITS_SIDE, UPRIGHT, visit } from "./support.js";

const TARGETS = ["Button", "CheckBox", "RadioButton", "Slider", "TextInput", "ComboBox"];
const PAGES = ["Board", "Rules", "Look", "Study", "Saves"];
const MENUS = ["File", "Edit", "Selection", "Run", "Rule", "View", "Help"];

async function assertSuitsFingers(tab, name) {
  await tab.page.waitForTimeout(200);
  await tab.screenshot(name);
  const { controls } = await tab.frame();
  const targets = controls.filter((control) => TARGETS.includes(control.role));
  assert.ok(targets.length > 2);
  const isSmall = ({ width, height }) => width < 32 || height < 40;
  const isCutOff = ({ x, width }) => x < 0 || x + width > tab.device.viewport.width + 0.5;
  assert.deepEqual(targets.filter((target) => isSmall(target) || isCutOff(target)), [], name);
}

for (const [way, device] of Object.entries({ upright: UPRIGHT, "on its side": ON_ITS_SIDE })) {
  const [x, y] = [device.viewport.width / 2, device.viewport.height / 2];

  test(`${way}, every bar, page, menu and lesson fits, and suits a finger`, () =>
    visit({ device }, async (tab) => {
      await tab.ready();
      await tab.press("Pause");
      await assertSuitsFingers(tab, `${way} first`);
      await tab.press("Pages");
      await assertSuitsFingers(tab, `${way} Library`);
      for (const page of PAGES) {
        await tab.press(page);
        await assertSuitsFingers(tab, `${way} ${page}`);
      }
      await tab.press("Pages");
      await tab.press("Menu");
      for (const menu of MENUS) {
        await tab.press(menu);
        await assertSuitsFingers(tab, `${way} menu ${menu}`);
      }
      await tab.press("Compare");
      await tab.until("it compares", (frame) => frame.compared);
      await assertSuitsFingers(tab, `${way} Compare`);
      await tab.press("Menu");
      await tab.press("Learn");
      for (const lesson of [1, 2, 3, 4]) {
        await tab.press(new RegExp(`^${lesson}\\. `));
        await assertSuitsFingers(tab, `${way} lesson ${lesson}`);
      }
    }));

  test(`${way}, one finger draws or pans, and two pinch`, () =>
    visit({ device, fragment: link(GLIDER) }, async (tab) => {
      const first = await tab.until("the glider is up", (frame) => frame.population === 5);
      await tab.touch([[x - 150, y - 70]], [[x - 60, y - 70]]);
      const drawn = await tab.until("a line is drawn", (frame) => frame.population >= 9);
      await tab.touch([[x - 80, y], [x + 80, y]], [[x - 40, y], [x + 40, y]]);
      await tab.until("the cells are half as large", (frame) => Math.abs(frame.zoom - first.zoom + 1) < 0.05);
      await tab.press("Pan");
      await tab.touch([[x + 100, y]], [[x - 100, y]]);
      const panned = await tab.until("the view has moved", (frame) => frame.centre.x > first.centre.x + 10);
      assert.equal(panned.population, drawn.population);
    }));

  test(`${way}, the last item of a long menu can be reached, and the keyboard comes up for a field`, () =>
    visit({ device, fragment: link(GLIDER) }, async (tab) => {
      const focused = () => tab.page.evaluate(() => document.activeElement.id);
      await tab.until("the glider is up", (frame) => frame.population === 5);
      await tab.press("Menu");
      if (device === ON_ITS_SIDE) {
        await tab.scrollTo(/^Copy link/);
      }
      await tab.press(/^Copy link/);
      await tab.notice(/link .* clipboard/);

      await tab.press("Timeline");
      assert.equal(await focused(), "board");
      await tab.press("Pages");
      await tab.press("TextInput");
      await tab.until("the keyboard is up", async () => (await focused()) === "typing");
      // As a phone's keyboard does it: a word is composed, and then corrected.
      await tab.devtools.send("Input.imeSetComposition", { text: "acirn", selectionStart: 5, selectionEnd: 5 });
      await tab.devtools.send("Input.insertText", { text: "acorn" });
      await tab.until("the word is in the field", ({ controls }) => controls.some((control) => control.value === "acorn"));
      await tab.keys("Enter");
      await tab.until("the acorn is open", (frame) => frame.population === 7);
      await tab.until("the keyboard is away", async () => (await focused()) === "board");
    }));
}
