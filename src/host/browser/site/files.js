// The program's files. They are all in memory, so that it can read them without waiting. Those of the
// kept folder are written behind to IndexedDB, and passed to the site's other open pages.

/** @typedef {{ bytes: Uint8Array<ArrayBuffer>, time: number }} StoredFile */

const KEPT_FOLDER = "/lifeboard";
/** Of the database's layout. Each file has a version of its own. */
const VERSION = 1;
const TABLE = "files";
const DOWNLOAD_TIME = 60_000;
// Another copy of the site, in another folder of this server, has other files.
const site = `lifeboard ${new URL(".", location.href).pathname}`;

/** @type {Map<string, StoredFile>} */
const files = new Map();
/** This page's locks, each with what releases it. @type {Map<string, () => void>} */
const ownLocks = new Map();
/** @type {Set<string>} */
let othersLocks = new Set();
/** The paths whose latest change is not known to be stored. @type {Set<string>} */
const unstored = new Set();
let isFailing = false;
/** @type {{ database: IDBDatabase, otherPages: BroadcastChannel, onFailure: () => void } | null} */
let storage = null;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Loads the kept files. If that fails, the program goes on with none.
 * @param {(notice: string) => void} tell
 * @returns {Promise<void>}
 */
export async function openStorage(tell) {
  const advice = "Save as downloads a board.";
  try {
    const opening = indexedDB.open(site, VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
    const database = await resultOf(opening);
    const otherPages = new BroadcastChannel(site);
    otherPages.onmessage = ({ data }) => (data ? remember(data.path, data.file) : findOthersLocks());
    const table = database.transaction(TABLE).objectStore(TABLE);
    const [names, stored] = await Promise.all([resultOf(table.getAllKeys()), resultOf(table.getAll())]);
    names.forEach((path, index) => files.set(String(path), stored[index]));
    await findOthersLocks();
    // A page that is closed tells nobody, but the user then turns to another.
    addEventListener("focus", findOthersLocks);
    document.addEventListener("visibilitychange", findOthersLocks);
    const onFailure = () => {
      isFailing = true;
      tell(`The browser has no room for the latest changes, and will forget them. Delete some saves. ${advice}`);
    };
    storage = { database, otherPages, onFailure };
  } catch (error) {
    console.info(`Nothing is kept: ${error}`);
    tell(`This browser keeps nothing for this page, so your boards and saves will be forgotten. ${advice}`);
  }
}

/** @returns {boolean} Whether the kept files will outlive the page. */
export function isStoring() {
  return storage !== null && !isFailing;
}

/**
 * @param {string} path
 * @param {StoredFile | null} file
 */
function remember(path, file) {
  if (file) {
    files.set(path, file);
  } else {
    files.delete(path);
  }
}

/**
 * @param {string} path
 * @param {StoredFile | null} file
 */
function keep(path, file) {
  remember(path, file);
  if (!storage) {
    return;
  }
  unstored.add(path);
  try {
    storeChanges(storage.database, storage.onFailure);
  } catch {
    storage.onFailure();
  }
  storage.otherPages.postMessage({ path, file });
}

/**
 * The program deletes an old file once it has written the new one. So all that is unstored goes in
 * one transaction, and no deletion is stored unless the writes before it are.
 * @param {IDBDatabase} database
 * @param {() => void} onFailure
 */
function storeChanges(database, onFailure) {
  const changes = [...unstored].map((path) => ({ path, file: files.get(path) }));
  const transaction = database.transaction(TABLE, "readwrite");
  const table = transaction.objectStore(TABLE);
  transaction.onabort = onFailure;
  transaction.oncomplete = () => {
    isFailing = false;
    changes.filter(({ path, file }) => files.get(path) === file).forEach(({ path }) => unstored.delete(path));
  };
  changes.forEach(({ path, file }) => (file ? table.put(file, path) : table.delete(path)));
  // A page that is closing would not get to commit it later.
  transaction.commit();
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_TIME);
}

/**
 * Makes files that the user has given readable, in place of the last ones.
 * @param {File[]} given
 * @returns {Promise<string[]>} Their paths.
 */
export async function takeIn(given) {
  const contents = await Promise.all(given.map((file) => file.arrayBuffer()));
  paths().filter((path) => !isKept(path)).forEach((path) => files.delete(path));
  given.forEach((file, index) => files.set(file.name, { bytes: new Uint8Array(contents[index]), time: 0 }));
  return given.map((file) => file.name);
}

/**
 * @param {string} path
 * @returns {boolean}
 */
function isKept(path) {
  return path.startsWith(`${KEPT_FOLDER}/`);
}

/** @returns {string} */
export function keptFolder() {
  return KEPT_FOLDER;
}

/** @returns {string[]} */
export function paths() {
  return [...files.keys()];
}

/**
 * @param {string} path
 * @returns {Uint8Array | undefined}
 */
export function bytesOf(path) {
  return files.get(path)?.bytes;
}

/**
 * @param {string} path
 * @returns {number | undefined}
 */
export function timeOf(path) {
  return files.get(path)?.time;
}

/**
 * @param {string} path
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {number} time
 * @returns {boolean} False if it is to be kept, and the last thing that was could not be.
 */
export function put(path, bytes, time = Date.now()) {
  if (isKept(path)) {
    keep(path, { bytes, time });
  } else {
    download(path, bytes);
  }
  return !(isKept(path) && isFailing);
}

/** @param {string} path */
export function remove(path) {
  if (files.has(path)) {
    keep(path, null);
  }
}

// A Web Lock goes when its page does, however that ends. It can only be asked about by waiting, so each
// page tells the others when to look again. A page that is not served securely has none.

/** @returns {Promise<void>} */
async function findOthersLocks() {
  const held = (await navigator.locks?.query())?.held ?? [];
  const names = held.map((each) => each.name ?? "").filter((name) => name.startsWith(site));
  othersLocks = new Set(names.map((name) => name.slice(site.length)).filter((path) => !grantedLocks.has(path)));
}

/** Those of this page that the browser holds just now. @type {Set<string>} */
const grantedLocks = new Set();

/**
 * @param {string} path
 * @returns {boolean} Whether this page now has the lock.
 */
export function lock(path) {
  if (ownLocks.has(path)) {
    return false;
  }
  if (othersLocks.has(path)) {
    // Its page may have been closed since, which the next try will then know.
    findOthersLocks();
    return false;
  }
  const released = new Promise((release) => ownLocks.set(path, () => release(null)));
  if (storage && navigator.locks) {
    const { otherPages } = storage;
    const hold = () => {
      grantedLocks.add(path);
      otherPages.postMessage(null);
      return released;
    };
    navigator.locks.request(site + path, hold).then(() => {
      grantedLocks.delete(path);
      otherPages.postMessage(null);
    });
  }
  return true;
}

/** @param {string} path */
export function unlock(path) {
  ownLocks.get(path)?.();
  ownLocks.delete(path);
}
