/* global CodeEditor, FONTS, Sandbox, loadAddOn, qboard, readCodeFiles, siteAddress, startProgram, styles */
/* exported extras, hosts, moduleFor, mountSidecar, offer, standalonePage */

/** @returns {Promise<(shell: object) => Program & { styles: string }>} */
const extrasScript = () => loadAddOn("qboard-extras.js", "QboardExtras");

/** The add-on `qboard-extras.js`, a second module that this shell drives too. */
async function extras() {
  const program = (await extrasScript())({ CodeEditor, Sandbox, mountSidecar, readCodeFiles });
  if (styles[1].cssRules.length === 0) styles[1].replaceSync(program.styles);
  return /** @type {Promise<ExtraBindings>} */ (startProgram(program));
}

/**
 * The add-on's module, if `text` may name an application and `wasm` is without them. It runs all else too, so a wrong
 * guess does no harm; and if it is missing, `wasm` says so.
 * @param {Bindings} wasm
 * @param {string} text
 * @returns {Promise<Bindings> | undefined}
 */
function moduleFor(wasm, text) {
  return !("Sidecar" in wasm) && RegExp(wasm.applicationPattern()).test(text) ? extras().catch(() => wasm) : undefined;
}

/** What the add-on may know of each board, by its shadow root. @type {WeakMap<Node, object>} */
const hosts = new WeakMap();

/**
 * See `Host` in `src/extras.rs`.
 * @param {HTMLElement} element
 * @param {HTMLElement} root
 * @param {() => Mounted | undefined} board
 */
function offer(element, root, board) {
  hosts.set(root.getRootNode(), {
    ...{ element, root, site: siteAddress(), page: standalonePage },
    scenario: () => board()?.scenario() ?? "{}",
    recordings: () => board()?.recordings() ?? new Uint8Array(),
    fonts: () => FONTS.map(({ family, weight, data }) => `@font-face{font-family:"${family}";font-weight:${weight};src:url(data:font/woff2;base64,${data})}`).join(""),
  });
}

/**
 * See `src/board/sidecar.rs`.
 * @param {HTMLElement} root
 * @param {string} kind
 */
function mountSidecar(root, kind) {
  const part = extras().then(
    (wasm) => (root.isConnected ? new wasm.Sidecar(root, kind, hosts.get(root.getRootNode())) : undefined),
    (error) => void root.append(Object.assign(document.createElement("p"), { className: "missing", textContent: `${error.message} The rest of this panel needs it.` })),
  );
  return () => part.then((part) => part?.free());
}

/**
 * A page with the board and the scripts inside. A page on disk cannot fetch a script, but a function knows its own source.
 * @param {string} json
 * @param {string} site
 */
async function standalonePage(json, site) {
  const escape = (/** @type {string} */ text) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const addOn = await extrasScript().then((open) => `QboardExtras=${open};`, () => "");
  const page = [
    `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">`,
    `<title>${escape(String(JSON.parse(json).view?.title ?? "Qboard"))}</title><link rel="icon" href="data:,">`,
    `<style>html,body,q-board{height:100%;margin:0;color-scheme:light dark}</style>`,
    `<q-board scenario="${escape(json)}"></q-board>`,
    `<script data-site="${escape(site)}">/* Qboard, MIT licence. Fonts: SIL Open Font License 1.1. */${addOn}(${qboard})()</${"script"}>`,
  ];
  return new Blob([page.join("\n")], { type: "text/html" });
}
