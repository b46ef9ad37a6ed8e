/* exported script, addOnAddress, editorAddOn, fetchAddOns */

const script = /** @type {HTMLScriptElement | null} */ (document.currentScript);

/** @param {string} name Of a file beside this script. */
function addOnAddress(name) {
  return new URL(name, script?.src || document.baseURI).href;
}

/** @type {Promise<EditorAddOn> | undefined} */
let editorLoading;

/** A classic script, which also loads from disk. */
function editorAddOn() {
  return (editorLoading ??= new Promise((resolve, reject) => {
    const tag = Object.assign(document.createElement("script"), { src: addOnAddress("qboard-editor.js"), nonce: script?.nonce });
    tag.onload = () => resolve(Reflect.get(globalThis, "QboardEditor"));
    tag.onerror = () => reject(new Error("qboard-editor.js is missing beside qboard.js."));
    document.head.append(tag);
  }));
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
