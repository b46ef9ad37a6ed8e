/* exported keysAmong, layersOf, namesAndValues, plannedStops */
// Reading a scenario off a `<q-board>`.

/**
 * JSON texts, each overriding those before.
 * @param {HTMLElement} board
 * @param {Source | undefined} source It stands in for the markup.
 */
function layersOf(board, source) {
  const child = board.querySelector(':scope > script[type="application/json"]');
  return (source ? [source.json] : [child?.textContent, board.getAttribute("scenario")]).flatMap((json) => json ?? []);
}

/**
 * The attributes that set keys. A near miss is passed on, to be refused with a suggestion.
 * @param {HTMLElement} board
 * @param {string[]} names
 * @param {Bindings | undefined} wasm
 */
function keysAmong(board, names, wasm) {
  const keys = wasm?.attributeNames();
  return names.filter((name) => keys?.includes(name) || (!(name in board) && wasm?.resemblesKey(name)));
}

/**
 * @param {HTMLElement} board
 * @param {string[]} names
 */
function namesAndValues(board, names) {
  return names.flatMap((name) => (board.hasAttribute(name) ? [name, board.getAttribute(name) ?? ""] : []));
}

/**
 * A deck must know them before the module has loaded.
 * @param {HTMLElement} board
 * @param {Source | undefined} source
 */
function plannedStops(board, source) {
  try {
    const views = layersOf(board, source).filter((json) => json.includes('"stops"')).map((json) => JSON.parse(json).view);
    return Math.min(100, Object.assign({}, ...views, JSON.parse(board.getAttribute("view") ?? "{}")).stops.length) || 0;
  } catch {
    return 0;
  }
}
