// When each fiber runs. ../fibers.rs is the other half.

/** For this many milliseconds after the page is hidden, it may be on its way out. */
const LEAVING_TIME = 200;

const hasJspi = "Suspending" in (globalThis.WebAssembly ?? {});

/** @type {(() => void)[]} */
const due = [];
/** @type {Set<() => void>} */
const paused = new Set();
let runFiber = () => {};
let leavingUntil = 0;

// A timer of no length would come after 4 ms, or in a hidden page after a second.
const channel = new MessageChannel();
channel.port1.onmessage = () => due.shift()?.();

/**
 * Runs work once the page has had a turn. One that is leaving gets no more turns, so its last saves
 * cannot wait for one.
 * @param {() => void} work
 */
function soon(work) {
  if (performance.now() < leavingUntil) {
    queueMicrotask(work);
  } else {
    due.push(work);
    channel.port2.postMessage(null);
  }
}

export function noteLeaving() {
  leavingUntil = performance.now() + LEAVING_TIME;
  due.splice(0).forEach(soon);
}

/** @returns {boolean} */
export function hasFibers() {
  return hasJspi;
}

/** Without JSPI the program never suspends, but it will not load unless these two names are there. */
export function prepareForFibers() {
  if (!hasJspi) {
    Object.assign(WebAssembly, {
      Suspending: function (/** @type {Function} */ imported) {
        return imported;
      },
      promising: (/** @type {Function} */ exported) => exported,
    });
  }
}

/** @param {() => void} runner */
export function setFiberRunner(runner) {
  runFiber = runner;
}

export function startFiber() {
  soon(runFiber);
}

/**
 * @param {number} milliseconds It may be infinite.
 * @returns {Promise<void>}
 */
export function pause(milliseconds) {
  return new Promise((resolve) => {
    if (milliseconds <= 0) {
      soon(resolve);
      return;
    }
    const timer = Number.isFinite(milliseconds) ? setTimeout(end, Math.ceil(milliseconds)) : undefined;
    function end() {
      clearTimeout(timer);
      paused.delete(end);
      soon(resolve);
    }
    paused.add(end);
  });
}

export function wakeAll() {
  paused.forEach((end) => end());
}
