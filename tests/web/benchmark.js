// Times the page beside the desktop program, in turns, and finds its longest freezes.
// scripts/web benchmark runs it. Both step on SwiftShader, so no figure is a GPU's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ACORN, link, soupLink } from "./life.js";
import { UPRIGHT, visit } from "./support.js";

const PROGRAM = process.argv[2];
const SWIFTSHADER = process.env.LIFEBOARD_SWIFTSHADER ?? "/usr/lib/chromium/vk_swiftshader_icd.json";
const SIDE = 2048;
const PAIRS = 3;
/** The desktop's options, and a run that takes the page a second or more. */
const ENGINES = {
  tiles: { generations: 6000, graphics: "webgl", environment: { RAYON_NUM_THREADS: "1", LIFEBOARD_SIMD: "sse4.2" } },
  gpu: { generations: 2000, graphics: "webgpu", environment: { VK_DRIVER_FILES: SWIFTSHADER, WGPU_BACKEND: "vulkan" } },
};
// The same cores draw the frames, so the window is a small one.
const SMALL = { viewport: { width: 660, height: 480 } };

const median = (values) => values.toSorted((first, second) => first - second)[values.length >> 1];

function onDesktop(engine, seed) {
  const { generations, environment } = ENGINES[engine];
  const words = `run --engine ${engine} --size ${SIDE} --seed ${seed} --gens ${generations} --json`.split(" ");
  return JSON.parse(execFileSync(PROGRAM, words, { env: { ...process.env, ...environment }, stdio: "pipe" }));
}

/** From the key that starts a jump to the frame that shows its end. */
async function inPage(tab, generations) {
  await tab.find("Go to generation");
  await tab.until("a dialog asks", (frame) => frame.asks);
  await tab.page.keyboard.type(String(generations));
  await tab.nextFrames();
  const timing = tab.page.evaluate((generations) => new Promise((done) => {
    let start;
    addEventListener("keydown", () => (start = performance.now()), { once: true });
    globalThis.onLifeboardFrame = (frame) => {
      globalThis.lastFrame = frame;
      if (frame.generation === generations && !frame.busy) {
        done((performance.now() - start) / 1000);
      }
    };
  }), generations);
  await tab.nextFrames();
  await tab.page.keyboard.press("Enter");
  const seconds = await timing;
  return { seconds, population: (await tab.ready()).population };
}

async function race(engine) {
  const { generations, graphics } = ENGINES[engine];
  const pairs = [];
  await visit({ graphics, device: SMALL, fragment: link(ACORN) }, async (tab) => {
    await tab.ready();
    // The first run compiles the kernels, and lets the browser optimise the program.
    for (let seed = 0; seed <= PAIRS; seed++) {
      await tab.page.goto(tab.server.address + soupLink(SIDE, { seed }));
      await tab.until("the soup is up", (frame) => frame.generation === 0 && frame.population > 1000 && !frame.busy);
      await tab.useEngine(engine);
      const page = await inPage(tab, generations);
      await tab.page.waitForTimeout(2000);
      const desktop = onDesktop(engine, seed);
      assert.equal(page.population, desktop.population);
      pairs.push([page.seconds, desktop.seconds]);
    }
  });
  const [page, desktop] = [0, 1].map((side) => median(pairs.slice(1).map((pair) => pair[side])).toFixed(2));
  const ratio = median(pairs.slice(1).map(([page, desktop]) => desktop / page)).toFixed(2);
  console.log(`| ${engine}, ${SIDE}², ${generations} generations | ${page} s | ${desktop} s | ${ratio} of the desktop's speed |`);
}

/** A freeze is the time between two turns that the page gets. */
async function longestFreeze(tab, name, work) {
  await tab.page.evaluate(() => {
    let last = performance.now();
    globalThis.freeze = 0;
    globalThis.watch = setInterval(() => {
      globalThis.freeze = Math.max(globalThis.freeze, performance.now() - last);
      last = performance.now();
    }, 4);
  });
  await work();
  const freeze = await tab.page.evaluate(() => (clearInterval(globalThis.watch), globalThis.freeze));
  console.log(`| The longest freeze in ${name} | ${Math.round(freeze)} ms |`);
}

function findFreezes(graphics) {
  return visit({ graphics, device: { viewport: UPRIGHT.viewport }, fragment: soupLink(512, { fields: "&gen=300" }) }, async (tab) => {
    await tab.until("the first soup has run", (frame) => frame.generation === 300 && !frame.busy);
    await longestFreeze(tab, `opening an 8192² soup and 64 generations, by ${graphics}`, async () => {
      await tab.page.goto(tab.server.address + soupLink(8192, { fields: "&gen=64" }));
      await tab.until("the soup has run", (frame) => frame.generation === 64 && !frame.busy);
    });
    await tab.page.goto(tab.server.address + soupLink(2048, { fields: "&gen=1000" }));
    await tab.until("the soup has run", (frame) => frame.generation === 1000 && !frame.busy);
    await longestFreeze(tab, `a census of 2048², by ${graphics}`, async () => {
      await tab.find("Census");
      await tab.until("it is counted", ({ controls }) => controls.some((control) => /blinker/i.test(control.name)));
    });
    await tab.page.goto(tab.server.address + link("x = 0, y = 0, rule = B3/S23\n!", "&soup=512x512&seed=1"));
    await tab.until("the soup is up", (frame) => frame.generation === 0 && !frame.busy);
    await longestFreeze(tab, `a jump of a 512² soup on the plane to 10^9, by ${graphics}`, () => tab.goTo(1e9));
  });
}

function printDownload() {
  const site = process.env.LIFEBOARD_SITE;
  const files = readdirSync(site, { recursive: true }).map((name) => join(site, name));
  const sizeOf = (file) => (file.endsWith(".bin") ? statSync(file).size : execFileSync("gzip", ["-c", file]).length);
  const bytes = files.filter((file) => statSync(file).isFile()).reduce((sum, file) => sum + sizeOf(file), 0);
  console.log(`| The download, gzipped | ${(bytes / 1e6).toFixed(2)} MB |`);
}

const PARTS = {
  download: printDownload,
  tiles: () => race("tiles"),
  gpu: () => race("gpu"),
  freezes: () => findFreezes("webgl").then(() => findFreezes("webgpu")),
};
for (const part of process.argv.length > 3 ? process.argv.slice(3) : Object.keys(PARTS)) {
  await PARTS[part]();
}
