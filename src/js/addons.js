/* exported script, addOnAddress, editorAddOn, fetchAddOns, loadAddOn, siteAddress */

const script = /** @type {HTMLScriptElement | null} */ (document.currentScript);

/**
 * An inlined script has no address to go by, and a sandboxed frame may have none at all.
 * @param {string} name Of a file beside this script.
 */
function addOnAddress(name) {
  const base = [script?.src, document.baseURI].find((base) => URL.canParse(name, base));
  return base ? new URL(name, base).href : name;
}

/** The page that links open: the script's `data-site`, or else the `index.html` beside it. */
function siteAddress() {
  const path = script?.dataset.site;
  if (path === undefined) return addOnAddress("index.html");
  return URL.canParse(path, document.baseURI) ? new URL(path, document.baseURI).href.split("#")[0] : path;
}

/** @type {Record<string, Promise<any> | undefined>} */
const loading = {};

/**
 * A classic script, which also loads from disk, unless the page has included it.
 * @param {string} file
 * @param {string} name What it leaves on the page.
 */
function loadAddOn(file, name) {
  return (loading[file] ??= new Promise((resolve, reject) => {
    if (name in globalThis) return resolve(Reflect.get(globalThis, name));
    const tag = Object.assign(document.createElement("script"), { src: addOnAddress(file), nonce: script?.nonce });
    tag.onload = tag.onerror = () => {
      if (name in globalThis) return resolve(Reflect.get(globalThis, name));
      loading[file] = undefined;
      reject(new Error(`${file} is missing beside qboard.js.`));
    };
    document.head.append(tag);
  }));
}

/** @returns {Promise<EditorAddOn>} */
function editorAddOn() {
  return loadAddOn("qboard-editor.js", "QboardEditor");
}

/**
 * @param {string[]} names
 * @param {(bytes: number) => void} onBytes Hears how many have come so far.
 * @returns {Promise<PythonFiles>}
 */
async function fetchAddOns(names, onBytes) {
  let bytes = 0;
  /** @param {string} name */
  const fetchOne = async (name) => {
    const response = await fetch(addOnAddress(`python/${name}`));
    if (!response.ok) throw new Error(`python/${name} is missing beside qboard.js.`);
    const counter = new TransformStream({ transform: (chunk, stream) => (onBytes((bytes += chunk.length)), stream.enqueue(chunk)) });
    return [name, await new Response(response.body?.pipeThrough(counter)).arrayBuffer()];
  };
  return Object.fromEntries(await Promise.all(names.map(fetchOne)));
}
