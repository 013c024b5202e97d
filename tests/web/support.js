// A plain server for the built site, and a visit to it in a real Chromium.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const SITE = process.env.LIFEBOARD_SITE;
const SCREENSHOTS = join(SITE, "../screenshots");
const FOLDER = "/some/folder/";
const TYPES = { ".html": "text/html", ".js": "text/javascript" };
/** In milliseconds. No test waits this long unless it is failing. */
const PATIENCE = 1000 * Number(process.env.LIFEBOARD_PATIENCE ?? 120);

const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const EXPOSE_GC = "--js-flags=--expose-gc";
const WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const GRAPHICS = {
  webgpu: [...WEBGL, "--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-webgpu-adapter=swiftshader"],
  webgl: WEBGL,
  none: ["--disable-gpu", "--disable-3d-apis"],
};

const LAPTOP = { viewport: { width: 1100, height: 700 } };
const PHONE = { hasTouch: true, isMobile: true };
export const UPRIGHT = { ...PHONE, viewport: { width: 390, height: 844 } };
export const ON_ITS_SIDE = { ...PHONE, viewport: { width: 844, height: 390 } };

export async function serve() {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(FOLDER.length) || "index.html";
    try {
      assert.ok(pathname.startsWith(FOLDER));
      const bytes = readFileSync(join(SITE, name));
      response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const stop = () => server.close().closeAllConnections();
  return { address: `http://127.0.0.1:${server.address().port}${FOLDER}`, stop };
}

/** Runs `work` with a new browser and server. Then no page may have logged an error, or asked another server. */
export async function visit({ graphics = "webgl", device = LAPTOP, fragment = "", prepare, expectsErrors }, work) {
  const server = await serve();
  const executablePath = process.env.LIFEBOARD_CHROMIUM;
  const browser = await chromium.launch({ executablePath, args: [...QUIET, EXPOSE_GC, ...GRAPHICS[graphics]] });
  const errors = [];
  const strays = [];
  let tab;
  try {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ ...device, permissions, colorScheme: "dark" });
    context.setDefaultTimeout(PATIENCE);
    context.on("weberror", (error) => errors.push(String(error.error().stack)));
    context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    context.on("request", (request) => request.url().includes(new URL(server.address).origin) || strays.push(request.url()));
    await context.addInitScript(() => (globalThis.onLifeboardFrame = (frame) => (globalThis.lastFrame = frame)));
    for (const script of [prepare ?? []].flat()) {
      await context.addInitScript(script);
    }
    tab = await Tab.open(context, server, device, fragment);
    await work(tab);
    assert.deepEqual(strays, []);
    assert.deepEqual(expectsErrors ? [] : errors, []);
  } catch (error) {
    console.error(errors.join("\n"));
    await tab?.screenshot("failure");
    throw error;
  } finally {
    await browser.close();
    server.stop();
  }
}

export function withoutJspi() {
  delete WebAssembly.Suspending;
  delete WebAssembly.promising;
}

/** One page of the site. It is driven by real input, and read through its frame log. */
export class Tab {
  static async open(context, server, device, fragment) {
    const tab = Object.assign(new Tab(), { context, server, device, page: await context.newPage() });
    tab.devtools = await context.newCDPSession(tab.page);
    await tab.page.goto(server.address + fragment);
    return tab;
  }

  another(fragment = "") {
    return Tab.open(this.context, this.server, this.device, fragment);
  }

  frame() {
    return this.page.evaluate(() => globalThis.lastFrame);
  }

  async until(what, holds) {
    for (const start = Date.now(); Date.now() < start + PATIENCE; await sleep(40)) {
      const frame = await this.frame();
      if (frame && (await holds(frame))) {
        return frame;
      }
      assert.doesNotMatch(await this.page.textContent("#message"), /stopped|could not/);
    }
    const last = { ...(await this.frame()), controls: undefined };
    assert.fail(`never saw that ${what}: ${JSON.stringify(last)}`);
  }

  ready() {
    return this.until("the board is up", (frame) => frame.ready && frame.shown && !frame.busy);
  }

  notice(words) {
    return this.until(`a notice says ${words}`, (frame) => frame.notices.some((text) => words.test(text)));
  }

  /** The last control of this name or role, once it has stopped moving. */
  async control(name) {
    const matches = (control) => (name instanceof RegExp ? name.test(control.name) : [control.name, control.role].includes(name));
    let found;
    await this.until(`${name} is in its place`, async ({ controls }) => {
      await this.nextFrames();
      const earlier = JSON.stringify(found);
      found = controls.findLast(matches);
      return found && JSON.stringify(found) === earlier;
    });
    return found;
  }

  async press(name) {
    const { x, y, width, height } = await this.control(name);
    const { viewport } = this.device;
    const middle = [x + width / 2, y + height / 2];
    assert.ok(middle[0] > 0 && middle[0] < viewport.width && middle[1] > 0 && middle[1] < viewport.height, `${name} is out of sight`);
    await this.pressAt(...middle);
  }

  async pressAt(x, y) {
    if (this.device.hasTouch) {
      await this.touch([[x, y]], [[x, y]]);
    } else {
      await this.page.mouse.move(x, y);
      await this.nextFrames();
      await this.page.mouse.click(x, y);
    }
    await this.nextFrames();
  }

  nextFrames() {
    return this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  /** Puts fingers down at some points, slides them to others, and lifts them. */
  async touch(starts, ends) {
    const moves = String(starts) === String(ends) ? 0 : 6;
    const send = (type, touchPoints) => this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    const points = (share) => starts.map(([x, y], id) => ({ id, x: x + (ends[id][0] - x) * share, y: y + (ends[id][1] - y) * share }));
    await send("touchStart", points(0));
    for (let move = 1; move <= moves; move++) {
      await this.nextFrames();
      await send("touchMove", points(move / moves));
    }
    await send("touchEnd", []);
  }

  async keys(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.nextFrames();
    }
  }

  /** Runs a control by its name, through the finder. */
  async find(name) {
    await this.keys("Control+k");
    await this.until("the finder is open", ({ controls }) => controls.some((control) => control.role === "TextInput"));
    await this.page.keyboard.type(name);
    await this.nextFrames();
    await this.keys("Enter");
  }

  async answer(text) {
    await this.until("a dialog asks", (frame) => frame.asks);
    await this.nextFrames();
    await this.keys("Control+a");
    await this.page.keyboard.type(text);
    await this.keys("Enter");
  }

  async goTo(generation) {
    await this.find("Go to generation");
    await this.answer(String(generation));
    return this.until(`it is at ${generation}`, (frame) => frame.generation === generation && !frame.busy);
  }

  async drop(name, text) {
    await this.page.evaluate(([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, [name, text]);
  }

  /** Chooses files, given as texts by name, in the browser's own dialog. */
  async pick(texts) {
    const opening = this.page.waitForEvent("filechooser");
    // Playwright asks the browser for the dialog without waiting for an answer.
    await this.nextFrames();
    await this.keys("Control+o");
    const files = Object.entries(texts).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) }));
    await (await opening).setFiles(files);
  }

  async open(name, text) {
    await this.ready();
    await this.drop(name, text);
    await this.until(`${name} is open`, async (frame) => frame.tabs.includes(name) && frame.population !== null && !frame.busy && (await this.page.title()).includes(name));
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async copyBoard() {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.find("Copy the board as RLE");
    await this.until("the board is on the clipboard", () => this.clipboard());
    return this.clipboard();
  }

  async useEngine(engine) {
    await this.press("Board");
    await this.scrollTo(engine);
    await this.press(engine);
    await this.until(`${engine} has the board`, (frame) => frame.engine === engine && !frame.busy);
    await this.press("Board");
  }

  /** Scrolls the page or the sheet that a control is on, until that is in the middle of the window. */
  async scrollTo(name) {
    const { height } = this.device.viewport;
    for (let tries = 0; tries < 12; tries++) {
      const { x, y, width } = await this.control(name);
      const [from, to] = [0.7 * height, 0.45 * height];
      if (y < from) {
        return;
      }
      if (this.device.hasTouch) {
        await this.touch([[x + width / 2, from]], [[x + width / 2, to]]);
      } else {
        await this.page.mouse.move(x + width / 2, from);
        await this.page.mouse.wheel(0, from - to);
      }
      const before = y;
      await sleep(500);
      if ((await this.control(name)).y === before) {
        return;
      }
    }
  }

  /** Leaves a picture in target/web/screenshots, and gives its pixels. */
  async screenshot(name) {
    mkdirSync(SCREENSHOTS, { recursive: true });
    await this.nextFrames();
    return PNG.sync.read(await this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) }));
  }
}
