// The page round the canvas. ../page.rs is the other half, and says what each event and function is for.

import { isStoring, takeIn } from "./files.js";
import { PhoneKeyboard } from "./keyboard.js";
import { noteLeaving } from "./turns.js";

/** Larger files are refused unread, since reading one could end the page. */
const LARGEST_FILES_IN_MIB = 512;

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

const board = /** @type {HTMLCanvasElement} */ (element("board"));
const progress = /** @type {HTMLProgressElement} */ (element("progress"));
/** It stays in the page, since a loose one can be collected as garbage while its dialog is up. */
const picker = /** @type {HTMLInputElement} */ (element("picker"));
const keyboard = new PhoneKeyboard(/** @type {HTMLTextAreaElement} */ (element("typing")), board, send);
const embedded = new URLSearchParams(location.hash.slice(1)).has("embed");

/** @type {string[]} */
const earlyEvents = [];
/** @type {(json: string) => void} */
let listener = (json) => void earlyEvents.push(json);
/** For a browser that will not show its clipboard. */
let lastCopied = "";
let hasFailed = false;

/** @param {object | string} event */
function send(event) {
  listener(JSON.stringify(event));
}

/** @param {string} notice */
export function tell(notice) {
  send({ Notice: notice });
}

/** @param {(json: string) => void} program */
export function listen(program) {
  listener = program;
  earlyEvents.splice(0).forEach(listener);
}

/** @returns {HTMLCanvasElement} */
export function canvas() {
  return board;
}

/** @returns {boolean} */
export function hasWebGl() {
  return board.getContext("webgl2", { antialias: false })?.isContextLost() === false;
}

/** @returns {boolean} */
export function isApple() {
  return /Mac|iPhone|iPad/.test(navigator.userAgent);
}

/** @returns {boolean} */
export function hasTouchScreen() {
  return matchMedia("(pointer: coarse)").matches;
}

/** @returns {number} Only Chromium tells, so elsewhere this is a low guess. */
export function memoryInGibibytes() {
  const told = /** @type {{ deviceMemory?: number }} */ (navigator).deviceMemory;
  return told ?? (hasTouchScreen() ? 2 : 4);
}

// What the page shows.

/** @param {number} bytes That have just come. */
export function showProgress(bytes) {
  progress.value += bytes;
}

/** @param {string} title */
export function showTitle(title) {
  document.title = title;
  element("cover").hidden = !hasFailed;
}

/** @param {string} message */
export function showFailure(message) {
  hasFailed = true;
  element("message").textContent = message;
  element("cover").hidden = false;
  progress.hidden = true;
}

/**
 * @param {string} level
 * @param {string} message
 */
export function log(level, message) {
  const write = { ERROR: console.error, WARN: console.warn }[level] ?? console.debug;
  write(message);
}

const watcher = /** @type {{ onLifeboardFrame?: (frame: object) => void }} */ (globalThis);

/** @returns {boolean} */
export function wantsFrameLog() {
  return watcher.onLifeboardFrame !== undefined;
}

/** @param {string} json */
export function logFrame(json) {
  watcher.onLifeboardFrame?.(JSON.parse(json));
}

// Links.

/** @returns {string} */
export function address() {
  return location.origin + location.pathname;
}

/** @returns {boolean} */
export function isEmbedded() {
  return embedded;
}

/**
 * @param {Location | URL} url
 * @returns {string | undefined}
 */
export function linkInAddress(url = location) {
  return url.hash.startsWith("#v=") ? url.href : undefined;
}

export function forgetLink() {
  if (!embedded) {
    history.replaceState(null, "", location.pathname + location.search);
  }
}

window.addEventListener("hashchange", (event) => {
  // By now `forgetLink` may have cleared the address, for the link before this one.
  const url = new URL(event.newURL);
  const isEmbedding = new URLSearchParams(url.hash.slice(1)).has("embed");
  if (embedded || isEmbedding) {
    location.reload();
    return;
  }
  const link = linkInAddress(url);
  if (link) {
    send({ LinkFollowed: link });
  }
});

// The clipboard and the keys.

/**
 * @param {string} text
 * @returns {Promise<void>}
 */
export async function copy(text) {
  lastCopied = text;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    tell("The browser would not take that for its clipboard. Edit > Paste has it, in this page alone.");
  }
}

/** @returns {Promise<void>} */
export async function requestPaste() {
  try {
    send({ Pasted: await navigator.clipboard.readText() });
  } catch {
    send({ Pasted: lastCopied });
  }
}

/** @param {boolean} isWanted */
export function wantKeyboard(isWanted) {
  keyboard.want(isWanted);
}

document.addEventListener("paste", (event) => {
  event.preventDefault();
  const pasted = event.clipboardData;
  if (pasted?.files.length && !pasted.types.includes("text/plain")) {
    give(pasted.files);
  } else {
    send({ Pasted: pasted?.getData("text/plain") ?? "" });
  }
});

/**
 * Reload, the address bar, full screen and the developer's tools. Paste too, whose text comes only so.
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
function isForBrowser({ key, altKey, ctrlKey, metaKey, shiftKey }) {
  const isCommand = ctrlKey || metaKey;
  const isPaste = (isCommand && key.toLowerCase() === "v") || (shiftKey && key === "Insert");
  const leavesEmbedding = embedded && key === "Tab";
  return isPaste || leavesEmbedding || altKey || ["F5", "F11", "F12"].includes(key) || (isCommand && "rl".includes(key));
}

board.addEventListener("keydown", (event) => isForBrowser(event) || event.preventDefault());

// The pointer.

board.addEventListener("contextmenu", (event) => event.preventDefault());
board.addEventListener("mousedown", (event) => event.button === 1 && event.preventDefault());

// An embedded board leaves the wheel to the page round it, until it has been clicked.
addEventListener(
  "wheel",
  (event) => (embedded && !document.hasFocus() ? event.stopPropagation() : event.preventDefault()),
  { capture: true, passive: false },
);

let pinchScale = 1;
for (const type of ["gesturestart", "gesturechange"]) {
  board.addEventListener(type, (event) => {
    event.preventDefault();
    const { scale } = /** @type {Event & { scale: number }} */ (event);
    // A touch screen's fingers come through winit.
    if (type === "gesturechange" && !hasTouchScreen()) {
      send({ Pinched: scale / pinchScale });
    }
    pinchScale = scale;
  });
}

// Files.

/**
 * @param {FileList} list
 * @returns {Promise<void>}
 */
async function give(list) {
  const given = [...list];
  if (given.reduce((bytes, file) => bytes + file.size, 0) > LARGEST_FILES_IN_MIB << 20) {
    tell(`A page opens at most ${LARGEST_FILES_IN_MIB} MiB at a time. The desktop program has no such limit.`);
    return;
  }
  try {
    send({ FilesGiven: await takeIn(given) });
  } catch {
    tell("That could not be read. If it is a folder, open its files, or a zip of it.");
  }
}

export function pickFiles() {
  picker.click();
}

picker.addEventListener("change", () => {
  give(/** @type {FileList} */ (picker.files));
  // Or picking the same file again would be no change.
  picker.value = "";
});

document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  const dropped = event.dataTransfer;
  if (dropped?.files.length) {
    give(dropped.files);
  } else if (dropped) {
    send({ Pasted: dropped.getData("text/plain") });
  }
});

// Going away.

let reliesOnStorage = false;

/** @param {boolean} hasWork */
export function relyOnStorage(hasWork) {
  reliesOnStorage = hasWork && !embedded;
}

addEventListener("beforeunload", (event) => {
  if (reliesOnStorage && !isStoring()) {
    event.preventDefault();
  }
});

function noteHidden() {
  noteLeaving();
  send("Hidden");
}

document.addEventListener("visibilitychange", () => document.hidden && noteHidden());
addEventListener("pagehide", noteHidden);

board.addEventListener("webglcontextlost", (event) => {
  // Or the browser would not restore it.
  event.preventDefault();
  send("WebGlLost");
});
