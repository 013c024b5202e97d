// Times the page beside the desktop program, in turns, and finds its longest freezes.
// scripts/web benchmark runs it, with Xvfb and xdotool. All is on SwiftShader, so no figure is a GPU's.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ACORN, link, soupLink } from "./life.js";
import { UPRIGHT, visit } from "./support.js";

const PROGRAM = process.argv[2];
const SWIFTSHADER = process.env.LIFEBOARD_SWIFTSHADER ?? "/usr/lib/chromium/vk_swiftshader_icd.json";
const SIDE = 2048;
const ROUNDS = 3;
const ON_SWIFTSHADER = { VK_DRIVER_FILES: SWIFTSHADER, WGPU_BACKEND: "vulkan" };
/** Each with the desktop's variables, and a run that takes the page about a second or more. */
const ENGINES = {
  tiles: { generations: 6000, graphics: "webgl", environment: { ...ON_SWIFTSHADER, RAYON_NUM_THREADS: "1", LIFEBOARD_SIMD: "sse4.2" } },
  gpu: { generations: 2000, graphics: "webgpu", environment: ON_SWIFTSHADER },
};
// The same cores draw the frames, so the window is a small one.
const SMALL = { viewport: { width: 660, height: 480 } };

const median = (values) => values.toSorted((first, second) => first - second)[values.length >> 1];

function onCommandLine(engine, seed) {
  const { generations, environment } = ENGINES[engine];
  const words = `run --engine ${engine} --size ${SIDE} --seed ${seed} --gens ${generations} --json`.split(" ");
  return JSON.parse(execFileSync(PROGRAM, words, { env: { ...process.env, ...environment }, stdio: "pipe" }));
}

/** As `inPage`, in the desktop's window, which draws and counts as the page does. */
async function inWindow(engine, seed) {
  const { generations, environment } = ENGINES[engine];
  const folder = mkdtempSync(join(tmpdir(), "lifeboard-"));
  const log = join(folder, "frames");
  const { width, height } = SMALL.viewport;
  writeFileSync(join(folder, "settings.json"), JSON.stringify({ version: 6, was_welcomed: true, window_size: [width, height] }));
  const display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "800x600x24"], { stdio: ["ignore", "pipe", "ignore"] });
  const DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
  const env = { ...process.env, ...environment, DISPLAY, LIFEBOARD_DATA_DIR: folder, LIFEBOARD_FRAME_LOG: log };
  const window = spawn(PROGRAM, ["--engine", engine, soupLink(SIDE, { seed })], { env, stdio: "ignore" });
  const xdotool = (words) => execFileSync("xdotool", words.split(" "), { env });
  const until = async (holds) => {
    for (; window.exitCode === null; await sleep(10)) {
      const line = existsSync(log) && readFileSync(log, "utf8").split("\n").at(-2);
      if (line && holds(JSON.parse(line))) {
        return;
      }
    }
    assert.fail("the window has closed");
  };
  const timeJump = async () => {
    xdotool("key g");
    await until((frame) => frame.asks);
    xdotool(`type ${generations}`);
    await sleep(500);
    const start = performance.now();
    xdotool("key Return");
    await until((frame) => frame.generation === generations && !frame.busy);
    return (performance.now() - start) / 1000;
  };
  try {
    await until((frame) => frame.population > 0 && !frame.busy);
    xdotool("search --name lifeboard windowfocus");
    // The first jump compiles the kernels. The second is of another soup.
    await timeJump();
    xdotool("key shift+n");
    await until((frame) => frame.generation === 0 && !frame.busy);
    return await timeJump();
  } finally {
    window.kill("SIGKILL");
    await once(window, "exit");
    display.kill();
    rmSync(folder, { recursive: true });
  }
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
  const rounds = [];
  await visit({ graphics, device: SMALL, fragment: link(ACORN) }, async (tab) => {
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
        rounds.push({ page: page.seconds, window: await inWindow(engine, seed), batch: batch.seconds });
      }
    }
  });
  const seconds = (place) => median(rounds.map((round) => round[place])).toFixed(2);
  const beside = (place) => `${median(rounds.map((round) => round[place] / round.page)).toFixed(2)} (${seconds(place)} s)`;
  const work = `${engine}, ${SIDE}², ${generations} generations`;
  console.log(`| ${work} | ${seconds("page")} s | ${beside("window")} of the window's speed | ${beside("batch")} of run's |`);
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
