// Times the page beside the desktop program, in turns, and finds its longest freezes.
// scripts/web benchmark runs it. All is on SwiftShader, so no figure is a GPU's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ACORN, link, soupLink } from "./life.js";
import { UPRIGHT, visit } from "./support.js";

const PROGRAM = process.argv[2];
const SWIFTSHADER = process.env.LIFEBOARD_SWIFTSHADER ?? "/usr/lib/chromium/vk_swiftshader_icd.json";
const SIDE = 2048;
const ROUNDS = 3;
/** A window takes this kernel on a software adapter, since it cannot wait 17 seconds for the faster one. */
const QUICK_KERNEL = "plain,8,2,512";
const ON_SWIFTSHADER = { VK_DRIVER_FILES: SWIFTSHADER, WGPU_BACKEND: "vulkan", LIFEBOARD_KERNEL: QUICK_KERNEL };
/** Each with the desktop's variables, and a run that takes the page about a second or more. */
const ENGINES = {
  tiles: { generations: 6000, graphics: "webgl", environment: { RAYON_NUM_THREADS: "1", LIFEBOARD_SIMD: "sse4.2" } },
  gpu: { generations: 2000, graphics: "webgpu", environment: ON_SWIFTSHADER },
};
/** The smallest window that has the desktop's layout. The cores that step also draw its frames. */
const SMALL = { width: 780, height: 480 };

const median = (values) => values.toSorted((first, second) => first - second)[values.length >> 1];

function onCommandLine(engine, seed) {
  const { generations, environment } = ENGINES[engine];
  const words = `run --engine ${engine} --size ${SIDE} --seed ${seed} --gens ${generations} --json`.split(" ");
  return JSON.parse(execFileSync(PROGRAM, words, { env: { ...process.env, ...environment }, stdio: "pipe" }));
}

/** From the key that starts a jump to the frame that shows its end. */
async function inPage(tab, generations) {
  await tab.find("Step size");
  await tab.answer(String(generations));
  await tab.until("the dialog has gone", (frame) => !frame.asks);
  await tab.page.waitForTimeout(1000);
  const timing = tab.page.evaluate((generations) => new Promise((done, fail) => {
    setTimeout(fail, 60_000, new Error("the jump did not end"));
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
  await tab.page.keyboard.press("n");
  const seconds = await timing;
  return { seconds, population: (await tab.ready()).population };
}

async function race(engine) {
  const { generations, graphics } = ENGINES[engine];
  const rounds = [];
  await visit({ graphics, device: { viewport: SMALL }, fragment: link(ACORN) }, async (tab) => {
    await tab.ready();
    // The first run compiles the kernels, and lets the browser optimise the program.
    for (let seed = 0; seed <= ROUNDS; seed++) {
      await tab.page.goto(tab.server.address + soupLink(SIDE, { seed }));
      await tab.until("the soup is up", (frame) => frame.generation === 0 && frame.population > 1000 && !frame.busy);
      await tab.useEngine(engine);
      const page = await inPage(tab, generations);
      await tab.page.waitForTimeout(2000);
      const batch = onCommandLine(engine, seed);
      assert.equal(page.population, batch.population);
      if (seed > 0) {
        rounds.push({ page: page.seconds, batch: batch.seconds });
      }
    }
  });
  const seconds = (place) => median(rounds.map((round) => round[place])).toFixed(2);
  const ratio = median(rounds.map((round) => round.batch / round.page)).toFixed(2);
  const work = `${engine}, ${SIDE}², ${generations} generations, at ${SMALL.width}×${SMALL.height}`;
  console.log(`| ${work} | ${seconds("page")} s | ${seconds("batch")} s on the desktop | ${ratio} of its speed |`);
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

async function runLargeSoup(tab, seed, generation) {
  await tab.page.goto(tab.server.address + soupLink(8192, { seed, fields: `&gen=${generation}` }));
  await tab.until("the soup has run", (frame) => frame.generation === generation && !frame.busy);
}

async function openOnPlane(tab, seed) {
  await tab.page.goto(tab.server.address + link("x = 0, y = 0, rule = B3/S23\n!", `&soup=512x512&seed=${seed}`));
  await tab.until("the soup is up", (frame) => frame.generation === 0 && !frame.busy);
}

function findFreezes(graphics) {
  return visit({ graphics, device: { viewport: UPRIGHT.viewport }, fragment: soupLink(512, { fields: "&gen=300" }) }, async (tab) => {
    await tab.until("the first soup has run", (frame) => frame.generation === 300 && !frame.busy);
    // The same work is done once before it is timed, since each view compiles its shader then.
    await runLargeSoup(tab, 2, 63);
    await longestFreeze(tab, `opening an 8192² soup and 64 generations, by ${graphics}`, () => runLargeSoup(tab, 1, 64));
    await tab.page.goto(tab.server.address + soupLink(2048, { fields: "&gen=1000" }));
    await tab.until("the soup has run", (frame) => frame.generation === 1000 && !frame.busy);
    await longestFreeze(tab, `a census of 2048², by ${graphics}`, async () => {
      await tab.find("Census");
      await tab.until("it is counted", ({ controls }) => controls.some((control) => /blinker/i.test(control.name)));
    });
    await openOnPlane(tab, 2);
    await tab.goTo(1e9);
    await openOnPlane(tab, 1);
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
