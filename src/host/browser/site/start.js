// Downloads the program and starts it. lifeboard.js is made by wasm-bindgen.

import { openStorage } from "./files.js";
import { isEmbedded, showFailure, showProgress, tell } from "./page.js";
import { prepareForFibers, setFiberRunner } from "./turns.js";

/**
 * The program is gzipped here, since a plain server would not do that. Its name hides the fact, or
 * some servers would have the browser unpack it first.
 * @returns {Promise<Response>}
 */
async function download() {
  const response = await fetch(new URL("program.bin", import.meta.url));
  if (!response.ok || !response.body) {
    throw new Error(`the server answered ${response.status}`);
  }
  const counter = new TransformStream({
    transform(bytes, next) {
      showProgress(bytes.length);
      next.enqueue(bytes);
    },
  });
  const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
}

/** @returns {Promise<void>} */
async function start() {
  if (typeof WebAssembly !== "object") {
    throw new Error("this browser has no WebAssembly");
  }
  prepareForFibers();
  const [bindings, program] = await Promise.all([
    import(new URL("lifeboard.js", import.meta.url).href),
    download(),
    // An embedded board must not become one of the visitor's own.
    isEmbedded() ? null : openStorage(tell),
  ]);
  setFiberRunner(bindings.runFiber);
  await bindings.default({ module_or_path: program });
}

/** @returns {Promise<void>} */
async function keepForOffline() {
  await navigator.serviceWorker.register("offline.js");
}

start().then(
  () => keepForOffline().catch((error) => console.info(`The page will not start offline: ${error}`)),
  (error) => {
    const isTooOld = error instanceof WebAssembly.CompileError;
    const reason = isTooOld ? "this browser's WebAssembly is too old" : error.message;
    console.error(error);
    showFailure(`lifeboard could not start: ${reason}.`);
  },
);
