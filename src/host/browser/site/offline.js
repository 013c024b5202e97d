// The service worker, which starts the page with no network. scripts/web fills in the two names.

const APP = "$APP";
const APP_FILES = "$FILES".split(" ");
/** In milliseconds. A server that takes longer over the page counts as away. */
const PATIENCE = 3000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const home = worker.registration.scope;
// Another copy of the site may be in another folder of this server.
const cacheName = home + APP;

/** @returns {Promise<void>} */
async function keepThisVersion() {
  const cache = await caches.open(cacheName);
  const page = new Request(home, { cache: "no-cache" });
  await cache.addAll([page, ...APP_FILES.map((file) => `${APP}/${file}`)]);
  await worker.skipWaiting();
}

/** @returns {Promise<void>} */
async function dropOtherVersions() {
  const names = await caches.keys();
  const stale = names.filter((name) => name.startsWith(`${home}app-`) && name !== cacheName);
  await Promise.all(stale.map((name) => caches.delete(name)));
}

/**
 * The page comes from the server if it can, and so names the newest version. A version's own files
 * never change.
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function answer(request) {
  const cache = await caches.open(cacheName);
  if (request.mode === "navigate") {
    const fresh = fetch(request);
    const tooLate = new Promise((give) => setTimeout(give, PATIENCE));
    const prompt = await Promise.race([fresh, tooLate]).catch(() => null);
    return prompt?.ok ? fresh : ((await cache.match(home)) ?? fresh);
  }
  return (await cache.match(request)) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepThisVersion()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherVersions()));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if ([home, `${home}index.html`].includes(address) || address.startsWith(cacheName)) {
    event.respondWith(answer(event.request));
  }
});
