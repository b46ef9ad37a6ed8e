// Finds and loads the files beside `qboard.js`: the site, and the lab's editor and Python.

/** This is the element that loaded `qboard.js`. */
export const script = /** @type {HTMLScriptElement | null} */ (document.currentScript);

/**
 * Gives the address of a file beside this script. An inlined script goes by the page's address, if the page has one.
 * @param {string} name
 */
export function addOnAddress(name) {
  const base = [script?.src, document.baseURI].find((base) => URL.canParse(name, base));
  return base ? new URL(name, base).href : name;
}

/** Gives the page that links open: the script's `data-site`, or else the `index.html` beside it. */
export function siteAddress() {
  const path = script?.dataset.site;
  if (path === undefined) return addOnAddress("index.html");
  return URL.canParse(path, document.baseURI) ? new URL(path, document.baseURI).href.split("#")[0] : path;
}

/** @type {Promise<EditorAddOn> | undefined} */
let loadingEditor;

/**
 * Loads the code editor, unless the page has included it. It is a classic script, which also loads from disk.
 * @returns {Promise<EditorAddOn>}
 */
export function editorAddOn() {
  const loaded = () => Reflect.get(globalThis, "QboardEditor");
  return (loadingEditor ??= new Promise((resolve, reject) => {
    if (loaded()) return resolve(loaded());
    const tag = Object.assign(document.createElement("script"), { src: addOnAddress("qboard-editor.js"), nonce: script?.nonce });
    tag.onload = tag.onerror = () => {
      if (loaded()) return resolve(loaded());
      loadingEditor = undefined;
      reject(new Error("qboard-editor.js is missing beside qboard.js."));
    };
    document.head.append(tag);
  }));
}

/**
 * Downloads files from the folder `python/`.
 * @param {string[]} names
 * @param {(bytes: number) => void} onBytes It is told how many bytes have come so far.
 * @returns {Promise<PythonFiles>}
 */
export async function fetchAddOns(names, onBytes) {
  let bytes = 0;
  /** @param {string} name */
  const fetchOne = async (name) => {
    const response = await fetch(addOnAddress(`python/${name}`)).catch(blameNetwork);
    if (response.status === 404) throw new Error(`python/${name} is missing beside qboard.js. This copy of the site is not complete.`);
    if (!response.ok) blameNetwork();
    const counter = new TransformStream({ transform: (chunk, stream) => (onBytes((bytes += chunk.length)), stream.enqueue(chunk)) });
    return [name, await new Response(response.body?.pipeThrough(counter)).arrayBuffer().catch(blameNetwork)];
  };
  return Object.fromEntries(await Promise.all(names.map(fetchOne)));
}

/** @returns {never} */
function blameNetwork() {
  throw new Error("the download failed. Connect to the internet, and try again.");
}
