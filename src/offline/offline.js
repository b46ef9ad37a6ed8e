/* global FILES, VERSION */
// This service worker keeps the site for use offline. With a network every file is the server's latest, and without
// one all are of the same version.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const FAMILY = `qboard ${worker.registration.scope} `;
const CACHE = FAMILY + VERSION;
/** The cached file is used after this long, since a lecture hall's network may take a request and never answer. */
const PATIENCE_MS = 3000;
/** After such a silence, cached files are used at once for this long. Otherwise a page would wait anew for each file. */
const SILENCE_MS = 30000;
let silentUntil = 0;

worker.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)).then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => {
  const isOld = (/** @type {string} */ name) => name.startsWith(FAMILY) && name !== CACHE;
  event.waitUntil(caches.keys().then((names) => Promise.all([worker.clients.claim(), ...names.filter(isOld).map((name) => caches.delete(name))])));
});

worker.addEventListener("fetch", (event) => {
  const path = event.request.url.split(/[?#]/)[0].replace(worker.registration.scope, "");
  // An address may name a folder, and some hosts take `.html` off it.
  const file = [path, `${path}index.html`, `${path}.html`].find((name) => FILES.includes(name) || name.startsWith("python/"));
  if (event.request.method === "GET" && file) event.respondWith(answer(event.request, file));
});

/**
 * @param {Request} request
 * @param {string} file
 */
async function answer(request, file) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(file);
  const download = () => fetch(request.url, { cache: "no-cache", redirect: request.redirect });
  if (!kept) {
    // Python is large, so it is kept only once it has been used.
    const response = await download();
    if (response.ok) cache.put(file, response.clone()).catch((error) => console.warn(`${file} will not be there offline: ${error}`));
    return response;
  }
  const response = Date.now() < silentUntil ? undefined : await unlessSilent(download());
  // A page may not be answered with what a redirect led to.
  return response && response.status < 500 ? response : new Response(kept.body, kept);
}

/** @param {Promise<Response>} download */
async function unlessSilent(download) {
  const outcome = await Promise.race([download.catch(() => undefined), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, "silent"))]);
  if (outcome === "silent") silentUntil = Date.now() + SILENCE_MS;
  return outcome instanceof Response ? outcome : undefined;
}
