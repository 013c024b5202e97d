// What steps and draws the board, in each kind of browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ACORN, cellsIn, link, soupLink, stepped } from "./life.js";
import { visit, withoutJspi } from "./support.js";

const BROWSERS = {
  "WebGPU and JSPI": { graphics: "webgpu", engine: "gpu" },
  "WebGPU alone": { graphics: "webgpu", prepare: withoutJspi, engine: "tiles", says: /no JSPI.*CPU/ },
  "WebGL2 and JSPI": { graphics: "webgl", engine: "tiles", says: /no WebGPU.*CPU/ },
  "WebGL2 alone": { graphics: "webgl", prepare: withoutJspi, engine: "tiles", says: /no WebGPU.*CPU/ },
};

/** The share of the board's area that is clearly brighter than a dead cell. */
function litShare({ data, width }) {
  const places = Array.from({ length: 300 * 300 }, (_, index) => (200 + Math.floor(index / 300)) * width + 300 + (index % 300));
  return places.filter((place) => Math.max(...data.subarray(4 * place, 4 * place + 3)) > 110).length / places.length;
}

for (const [name, { engine, says, ...browser }] of Object.entries(BROWSERS)) {
  test(`with ${name} a soup is stepped exactly by ${engine}, and drawn`, () =>
    visit({ ...browser, fragment: soupLink(200) }, async (tab) => {
      await tab.until("the soup is up", (frame) => frame.population > 0 && frame.engine === engine);
      if (says) {
        await tab.notice(says);
      }
      const soup = cellsIn(await tab.copyBoard());
      const share = litShare(await tab.screenshot(`soup with ${name}`));
      assert.ok(share > 0.3 && share < 0.7, `${share} of a half-full soup is lit`);
      // `auto` would leave a GPU as slow as this one.
      await tab.useEngine(engine);
      assert.equal((await tab.goTo(501)).engine, engine);
      assert.deepEqual(cellsIn(await tab.copyBoard()), stepped(soup, 200, 501));
    }));

  test(`with ${name} the acorn runs, and is counted and identified`, () =>
    visit({ ...browser, fragment: link(ACORN) }, async (tab) => {
      await tab.until("the acorn is up", (frame) => frame.population === 7);
      await tab.find("Identify");
      await tab.control(/5,206/);
      await tab.goTo(5206);
      await tab.until("it has its published population", (frame) => frame.population === 633);
      await tab.find("Census");
      await tab.control(/blinker/i);
    }));
}

for (const name of ["WebGPU and JSPI", "WebGL2 alone"]) {
  const { graphics, prepare } = BROWSERS[name];
  test(`with ${name} a search fills its gallery, a find opens its soup, and the finds outlast the page`, () =>
    visit({ graphics, prepare, fragment: link(ACORN) }, async (tab) => {
      await tab.until("the acorn is up", (frame) => frame.population === 7);
      await tab.find("Search for rare objects");
      await tab.until("there are finds", ({ controls }) => controls.some((control) => control.name === "blinker"));
      await tab.press("Stop");
      const { x, y, height } = await tab.control("Finds to show");
      await tab.pressAt(x + 20, y + height + 20);
      await tab.notice(/the selected box/);
      await tab.until("the soup has a tab", (frame) => frame.tabs.length === 2 && frame.population > 80);

      const soupsShown = async () => Number((await tab.control(/ kinds\.$/)).name.split(" ")[0].replaceAll(",", ""));
      const soups = await soupsShown();
      await tab.page.reload();
      await tab.press("Rare objects");
      await tab.control("Go on");
      assert.ok((await soupsShown()) >= soups);
    }));
}

test("gpu equals sparse, under Life and a rule of more states", async () => {
  for (const rule of ["B3/S23", "/2/3"]) {
    await visit({ graphics: "webgpu", fragment: soupLink(96, { rule }) }, async (tab) => {
      await tab.until("the soup is up", (frame) => frame.population > 0);
      const boards = [];
      for (const engine of ["gpu", "sparse"]) {
        await tab.goTo(0);
        await tab.useEngine(engine);
        assert.equal((await tab.goTo(150)).engine, engine);
        boards.push(await tab.copyBoard());
      }
      assert.match(boards[0], /Gen=150/);
      assert.equal(boards[0], boards[1]);
    });
  }
});

test("WebGL2 draws a board from every distance as WebGPU does", async () => {
  const pictures = {};
  for (const graphics of ["webgpu", "webgl"]) {
    pictures[graphics] = [];
    await visit({ graphics, prepare: withoutJspi }, async (tab) => {
      await tab.ready();
      for (const side of [40, 2000, 12000]) {
        await tab.page.goto(tab.server.address + soupLink(2048, { seed: side, fields: `&gen=30&view=0,0,${side},${side}` }));
        await tab.until("the soup is there", (frame) => frame.generation === 30 && !frame.busy && frame.centre.x !== 0 && Math.abs(frame.zoom - Math.log2(500 / side)) < 1.5);
        await tab.page.waitForTimeout(2500);
        pictures[graphics].push(await tab.screenshot(`${side} cells by ${graphics}`));
      }
    });
  }
  pictures.webgpu.forEach(({ data, width }, index) => {
    const band = (all) => all.subarray(4 * width * 250, 4 * width * 400);
    const [ours, theirs] = [band(data), band(pictures.webgl[index].data)];
    const unlike = ours.filter((value, place) => Math.abs(value - theirs[place]) > 12);
    assert.ok(unlike.length < ours.length / 50, `${unlike.length} values differ in view ${index}`);
  });
});

test("with neither WebGPU nor WebGL2, the page says what is missing", () =>
  visit({ graphics: "none" }, (tab) => tab.page.getByText(/needs a browser with WebGPU or WebGL2/).waitFor()));

function keepDevices() {
  // The blank page that comes first has no WebGPU.
  if (!globalThis.GPUAdapter) {
    return;
  }
  const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    globalThis.device = await request.call(this, descriptor);
    return globalThis.device;
  };
}

const LOSSES = {
  webgpu: () => globalThis.device.destroy(),
  webgl: () => {
    const loser = document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
    loser.loseContext();
    setTimeout(() => loser.restoreContext(), 500);
  },
};

for (const [graphics, lose] of Object.entries(LOSSES)) {
  test(`losing the ${graphics} device costs no board`, () =>
    visit({ graphics, prepare: graphics === "webgpu" ? keepDevices : [], fragment: soupLink(200) }, async (tab) => {
      await tab.until("the soup is up", (frame) => frame.population > 0);
      const soup = cellsIn(await tab.copyBoard());
      const engine = graphics === "webgpu" ? "gpu" : "tiles";
      await tab.useEngine(engine);
      await tab.goTo(20);
      await tab.page.evaluate(lose);
      await tab.page.waitForTimeout(1500);
      assert.equal((await tab.goTo(21)).engine, engine);
      assert.deepEqual(cellsIn(await tab.copyBoard()), stepped(soup, 200, 21));
      assert.ok(litShare(await tab.screenshot(`after losing ${graphics}`)) > 0.05);
    }));
}

function withLittleMemory() {
  Object.defineProperty(Navigator.prototype, "deviceMemory", { value: 1 });
}

test("a board too large for the device is refused, and the last one stays", () =>
  visit({ graphics: "webgpu", prepare: withLittleMemory, fragment: link(ACORN) }, async (tab) => {
    await tab.until("the acorn is up", (frame) => frame.population === 7);
    await tab.page.goto(tab.server.address + soupLink(65536));
    await tab.notice(/needs .* room for|budget/);
    await tab.until("the acorn is back", (frame) => frame.population === 7 && frame.tabs.length === 1);
  }));

/** As Firefox and Safari have it. */
function withCoarseClock() {
  const exact = performance.now.bind(performance);
  performance.now = () => Math.floor(exact());
}

test("a clock that ticks once a millisecond does no harm", () =>
  visit({ graphics: "webgpu", prepare: withCoarseClock, fragment: soupLink(64) }, async (tab) => {
    await tab.until("the soup is up", (frame) => frame.population > 0);
    const soup = cellsIn(await tab.copyBoard());
    for (const [index, engine] of ["gpu", "tiles"].entries()) {
      await tab.useEngine(engine);
      await tab.goTo(1000 * (index + 1));
    }
    assert.deepEqual(cellsIn(await tab.copyBoard()), stepped(soup, 64, 2000));
  }));
