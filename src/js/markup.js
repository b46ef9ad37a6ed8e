// Reads a scenario from a `<q-board>`'s attributes and child script.

/**
 * Gives the scenario as JSON texts, each overriding those before.
 * @param {HTMLElement} board
 * @param {Source | undefined} source If given, it is used in place of the markup.
 */
export function layersOf(board, source) {
  const child = board.querySelector(':scope > script[type="application/json"]');
  return (source ? [source.json] : [child?.textContent, board.getAttribute("scenario")]).flatMap((json) => json ?? []);
}

/**
 * Picks out the attributes that set keys. A near miss is passed on, to be refused with a suggestion.
 * @param {HTMLElement} board
 * @param {string[]} names
 * @param {Bindings | undefined} wasm
 */
export function keysAmong(board, names, wasm) {
  const keys = wasm?.attributeNames();
  return names.filter((name) => keys?.includes(name) || (!(name in board) && wasm?.resemblesKey(name)));
}

/**
 * @param {HTMLElement} board
 * @param {string[]} names
 */
export function namesAndValues(board, names) {
  return names.flatMap((name) => (board.hasAttribute(name) ? [name, board.getAttribute(name) ?? ""] : []));
}

/**
 * Counts the board's stops, which a deck must know before the module has loaded. The board itself reports bad JSON.
 * @param {HTMLElement} board
 * @param {Source | undefined} source
 */
export function plannedStops(board, source) {
  try {
    const views = layersOf(board, source).filter((json) => json.includes('"stops"')).map((json) => JSON.parse(json).view);
    return Math.min(100, Object.assign({}, ...views, JSON.parse(board.getAttribute("view") ?? "{}")).stops.length) || 0;
  } catch {
    return 0;
  }
}
