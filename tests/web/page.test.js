// What a visitor expects of any page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ACORN, GLIDER, cellsIn, link, soupLink } from "./life.js";
import { visit, withoutJspi } from "./support.js";

const population = (count) => (frame) => frame.population === count && !frame.busy;

test("until the program has come, there is a picture and a progress bar", () =>
  visit({}, async (tab) => {
    await tab.ready();
    const slow = await tab.another("?slow");
    await slow.page.route("**/program.bin", () => {});
    await slow.devtools.send("Network.enable");
    await slow.devtools.send("Network.setBypassServiceWorker", { bypass: true });
    await slow.page.reload();
    assert.ok(await slow.page.getByRole("img", { name: "A glider" }).isVisible());
    assert.ok(await slow.page.getByRole("progressbar").isVisible());
    await slow.screenshot("loading");
    assert.ok(await tab.page.getByRole("progressbar", { includeHidden: true }).evaluate((bar) => bar.value === bar.max && !bar.checkVisibility()));
  }));

test("the wheel zooms about the pointer, and the mouse draws", () =>
  visit({ fragment: link(GLIDER) }, async (tab) => {
    const before = await tab.until("the glider is up", population(5));
    await tab.page.mouse.move(300, 300);
    const { pointer } = await tab.until("the pointer is on a cell", (frame) => frame.pointer);
    await tab.page.mouse.wheel(0, -200);
    const after = await tab.until("it has zoomed by two notches", (frame) => Math.abs(frame.zoom - before.zoom - 1) < 0.01);
    assert.deepEqual(after.pointer, pointer);
    await tab.pressAt(300, 300);
    await tab.until("a cell is drawn", population(6));
    await tab.keys("Control+z");
    await tab.until("it is undone", population(5));
  }));

test("pasted text comes into the hand once, and what is copied reaches the clipboard", () =>
  visit({ fragment: link(GLIDER) }, async (tab) => {
    await tab.until("the glider is up", population(5));
    assert.equal(cellsIn(await tab.copyBoard()).length, 5);
    await tab.page.evaluate((text) => navigator.clipboard.writeText(text), ACORN);
    await tab.keys("Control+v");
    await tab.control(/Click to drop it/);
    await tab.pressAt(200, 450);
    await tab.until("the acorn is dropped", population(12));
  }));

test("a dropped file and a picked one open, the title follows, and Save downloads", () =>
  visit({}, async (tab) => {
    await tab.open("acorn.rle", ACORN);
    assert.equal(await tab.page.title(), "acorn.rle - lifeboard");
    await tab.pick({ "glider.rle": GLIDER });
    await tab.until("the glider is up", population(5));

    await tab.pressAt(200, 450);
    await tab.until("a cell is drawn", population(6));
    assert.equal(await tab.page.title(), "glider.rle (edited) - lifeboard");
    const downloading = tab.page.waitForEvent("download");
    await tab.keys("Control+s");
    const download = await downloading;
    assert.equal(download.suggestedFilename(), "glider.rle");
    assert.equal(cellsIn(readFileSync(await download.path(), "utf8")).length, 6);

    const picturing = tab.page.waitForEvent("download");
    await tab.find("Save as");
    await tab.answer("board.png");
    assert.equal(readFileSync(await (await picturing).path()).toString("latin1", 1, 4), "PNG");
  }));

function withGarbageCollectedDuringDialogs() {
  const { click } = HTMLInputElement.prototype;
  HTMLInputElement.prototype.click = function () {
    click.call(this);
    globalThis.gc({ type: "major", execution: "async" });
  };
}

test("a picked file opens though garbage is collected while the dialog is up, and can be picked again", () =>
  visit({ prepare: withGarbageCollectedDuringDialogs }, async (tab) => {
    await tab.ready();
    await tab.pick({ "pattern.rle": GLIDER });
    await tab.until("the glider is up", population(5));
    // A browser reports no change if the field still holds the file that is picked.
    assert.equal(await tab.page.locator("input[type=file]").inputValue(), "");
    await tab.pick({ "pattern.rle": ACORN });
    await tab.until("the acorn is up", population(7));
  }));

test("a pattern finds the rule file that is dropped with it, and a bad file is refused", () =>
  visit({}, async (tab) => {
    await tab.ready();
    await tab.drop("bad.rle", "x = 1, y = 1, rule = B0/S\no!");
    await tab.notice(/B0/);
    const table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    await tab.pick({ "Fade.rule": table, "dot.rle": "x = 1, y = 1, rule = Fade\nA!" });
    await tab.until("the dot is up", (frame) => frame.population === 1 && frame.tabs.includes("dot.rle"));
    await tab.keys("n");
    await tab.until("it has stepped", (frame) => frame.generation === 1);
    assert.match(await tab.copyBoard(), /rule = Fade\nB!/);
  }));

for (const [name, prepare] of Object.entries({ with: [], without: withoutJspi })) {
  test(`${name} JSPI, tabs, a named save and the very last stroke come back after a reload`, () =>
    visit({ prepare, fragment: link(GLIDER) }, async (tab) => {
      await tab.until("the glider is up", population(5));
      await tab.open("acorn.rle", ACORN);
      await tab.press("Saves");
      await tab.page.keyboard.type("mine");
      await tab.keys("Enter");
      await tab.control("Rename mine");
      await tab.pressAt(200, 450);
      const { tabs } = await tab.until("a cell is drawn", population(8));
      await tab.page.reload();
      assert.deepEqual((await tab.until("the board is back", population(8))).tabs, tabs);
      await tab.control("Rename mine");
      await tab.press(new RegExp(`^Tab: ${tabs[0]}`));
      await tab.until("the other board is back", population(5));
    }));
}

test("a second page leaves the first one's tabs alone, and sees what that saves", () =>
  visit({}, async (first) => {
    await first.open("acorn.rle", ACORN);
    const second = await first.another(link(GLIDER));
    await second.until("the glider is up", population(5));
    await first.page.bringToFront();
    await first.press("Saves");
    await first.page.keyboard.type("mine");
    await first.keys("Enter");
    await first.control("Rename mine");
    await second.page.bringToFront();
    await second.press("Saves");
    await second.control("Rename mine");

    await first.page.bringToFront();
    const { tabs } = await first.frame();
    await first.page.reload();
    assert.deepEqual((await first.until("the acorn is back", population(7))).tabs, tabs);
  }));

/** Headless Chromium hides no page, so this does what a browser would: it says so, and gives no frames. */
function withWayToHide() {
  const request = requestAnimationFrame;
  const held = [];
  let isHidden = false;
  Object.defineProperty(document, "hidden", { get: () => isHidden });
  Object.defineProperty(document, "visibilityState", { get: () => (isHidden ? "hidden" : "visible") });
  globalThis.requestAnimationFrame = (draw) => request((time) => (isHidden ? held.push(draw) : draw(time)));
  globalThis.setHidden = (value) => {
    isHidden = value;
    document.dispatchEvent(new Event("visibilitychange"));
    held.splice(0).forEach((draw) => requestAnimationFrame(draw));
  };
}

test("a hidden page rests, and plays on when it is seen again", () =>
  visit({ graphics: "webgpu", prepare: withWayToHide, fragment: soupLink(200, { fields: "&play" }) }, async (tab) => {
    await tab.until("it plays", (frame) => frame.generation > 3);
    await tab.page.evaluate(() => globalThis.setHidden(true));
    await tab.page.waitForTimeout(3000);
    const { generation } = await tab.frame();
    await tab.page.evaluate(() => ((globalThis.lastFrame = null), globalThis.setHidden(false)));
    const back = await tab.until("it is seen", (frame) => frame.population > 0);
    // Three seconds of play would be ninety generations.
    assert.ok(back.generation >= generation && back.generation < generation + 45, `from ${generation} to ${back.generation}`);
    await tab.until("it plays on", (frame) => frame.generation > back.generation + 3);
  }));

function withStorageBlocked() {
  indexedDB.open = () => {
    throw new DOMException("denied", "SecurityError");
  };
}

test("where storage is blocked, saves work and are said to be forgotten", () =>
  visit({ prepare: withStorageBlocked, fragment: link(GLIDER) }, async (tab) => {
    await tab.until("the glider is up", population(5));
    await tab.notice(/will be forgotten/);
    await tab.press("Saves");
    await tab.page.keyboard.type("mine");
    await tab.keys("Enter");
    await tab.control("Rename mine");
  }));

/** Reloads the page, and gives the kinds of question that the browser asked first. */
async function questionsOnLeaving(tab) {
  const asked = [];
  const agree = (dialog) => (asked.push(dialog.type()), dialog.accept());
  tab.page.on("dialog", agree);
  await tab.page.reload();
  tab.page.off("dialog", agree);
  return asked;
}

for (const [storage, prepare, asked] of [["blocked", withStorageBlocked, ["beforeunload"]], ["working", [], []]]) {
  test(`with storage ${storage}, leaving asks only if a drawing would be lost`, () =>
    visit({ prepare }, async (tab) => {
      await tab.open("acorn.rle", ACORN);
      await tab.keys("n");
      assert.deepEqual(await questionsOnLeaving(tab), []);
      await tab.open("glider.rle", GLIDER);
      await tab.pressAt(200, 450);
      await tab.until("a cell is drawn", population(6));
      assert.deepEqual(await questionsOnLeaving(tab), asked);
    }));
}

test("when storage is full, leaving asks, and the last board that was stored still comes back", () =>
  visit({ fragment: link(GLIDER) }, async (tab) => {
    await tab.until("the glider is up", population(5));
    await tab.page.reload();
    await tab.until("the glider is back", population(5));
    await tab.page.evaluate(() => {
      const put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = function (...values) {
        put.apply(this, values);
        this.transaction.commit = () => this.transaction.abort();
      };
    });
    await tab.pressAt(200, 450);
    await tab.notice(/no room/);
    await tab.page.waitForTimeout(1000);
    assert.deepEqual(await questionsOnLeaving(tab), ["beforeunload"]);
    await tab.until("the glider is back again", population(5));
  }));

test("after one visit it starts with no server", () =>
  visit({ fragment: link(ACORN) }, async (tab) => {
    await tab.until("the acorn is up", population(7));
    await tab.page.evaluate(() => navigator.serviceWorker.ready);
    await tab.devtools.send("Network.clearBrowserCache");
    tab.server.stop();
    await tab.page.reload();
    await tab.until("the acorn is back", population(7));
  }));

test("Copy link gives a link to the same soup, generation and view", () =>
  visit({ fragment: soupLink(1024, { rule: "B36/S23" }) }, async (tab) => {
    await tab.until("the soup is up", (frame) => frame.population > 0);
    await tab.goTo(40);
    await tab.find("Go to cell");
    await tab.answer("100, -50");
    await tab.until("the view has flown", (frame) => frame.centre.x === 100 && frame.zoom === 4);
    await tab.find("Copy link");
    const { population } = await tab.notice(/link .* clipboard/);
    const copied = await tab.clipboard();
    assert.ok(copied.startsWith(`${tab.server.address}#v=1&soup=1024x1024&seed=1&gen=40`), copied);

    const other = await tab.another(new URL(copied).hash);
    const opened = await other.until("the link has opened", (frame) => frame.generation === 40 && frame.population === population);
    assert.ok(Math.abs(opened.centre.x - 100) <= 1 && Math.abs(opened.centre.y + 50) <= 1 && Math.abs(opened.zoom - 4) < 0.3);
    await other.until("the address has let go of it", () => other.page.url() === tab.server.address);
  }));

test("a link that is cut short says so, and stays in the address", () =>
  visit({ fragment: link(ACORN).slice(0, -3) }, async (tab) => {
    await tab.notice(/cut short/);
    assert.match(tab.page.url(), /#v=1/);
  }));

test("an embedded board has only Play, cannot be edited, and is not kept", () =>
  visit({ fragment: `${link(GLIDER)}&embed` }, async (tab) => {
    const { controls } = await tab.until("the glider is up", population(5));
    assert.deepEqual(controls.filter((control) => control.role === "Button").map((control) => control.name), ["Play"]);
    await tab.pressAt(200, 300);
    await tab.keys("Delete", "r", "q");
    await tab.press("Play");
    assert.equal((await tab.until("it plays", (frame) => frame.generation > 8)).population, 5);
    await tab.screenshot("embedded");
    assert.deepEqual(await tab.page.evaluate(() => indexedDB.databases()), []);
    assert.deepEqual(await questionsOnLeaving(tab), []);
  }));
