// Which of a class's files are entries, and whose they are. A stray row is better than a student who is left out.

const MOST_ENTRIES = 200;
const SOURCE = /\.(py|js)$/i;
const HIDDEN = /(^|\/)(\.[^./]|__MACOSX\/|__pycache__\/|node_modules\/|site-packages\/)/;
const COURSE_FILE = /(^|[/_])(simulator|reference_bandit)\.py$/i;
const TOOLING = /(^|\/)(__init__|conftest|setup|test_[^/]*|[^/]*_test)\.py$/i;
const MEANT_AS_CODE = /\.(ipynb|(py|js)\.\w+)$/i;

/** @param {string} path */
export const isSource = (path) => SOURCE.test(path) && !HIDDEN.test(path);

/** JavaScript that stands in for an entry which cannot be run, and fails with `why`. @param {string} why */
export const failing = (why) => `throw Object.assign(new Error(${JSON.stringify(why)}), { stack: "" })`;

/** @param {string} path */
const folders = (path) => path.split("/").slice(0, -1);
/** @param {string} path */
const stem = (path) => path.slice(path.lastIndexOf("/") + 1).replace(SOURCE, "").toLowerCase();

/**
 * Takes each file's path, and the text of those that are source. Gives each entry's name, with its extension, and code.
 * @param {[string, string][]} files
 * @returns {[string, string][]}
 */
export function callRoll(files) {
  const sources = files.filter(([path]) => isSource(path) && !COURSE_FILE.test(path));
  const shared = folders(sources[0]?.[0] ?? "");
  while (!sources.every(([path]) => path.startsWith([...shared, ""].join("/")))) shared.pop();
  const root = [...shared, ""].join("/");
  /** @param {string} path */
  const owner = (path) => folders(path.slice(root.length))[0];

  const bandits = new Set(sources.filter(([, code]) => /\bclass\s+Bandit\b/.test(code)));
  const banditsOf = new Map();
  for (const [path] of bandits) banditsOf.set(owner(path), (banditsOf.get(owner(path)) ?? 0) + 1);
  /** @param {string} path */
  const isHelper = (path) => TOOLING.test(path) || (owner(path) !== undefined && banditsOf.get(owner(path)) === 1);
  const entries = sources.filter((file) => bandits.has(file) || !isHelper(file[0]));
  if (entries.length > MOST_ENTRIES) throw new Error(`found ${entries.length} entries, but a class has up to ${MOST_ENTRIES}`);

  /** @param {string} path */
  function name(path) {
    const others = entries.filter(([other]) => other !== path && stem(other) === stem(path));
    const own = others.length > 0 && folders(path).find((folder) => others.every(([other]) => !folders(other).includes(folder)));
    const extension = path.slice(path.lastIndexOf("."));
    return own ? own + extension : path.slice(root.length) + (others.length > 0 ? extension : "");
  }
  const roll = new Map();
  for (const [path, code] of entries) roll.set(roll.has(name(path)) ? path : name(path), code);

  const present = new Set(entries.map(([path]) => owner(path)));
  for (const [path] of files.filter(([path]) => path.startsWith(root) && !HIDDEN.test(path))) {
    const absent = owner(path) === undefined ? MEANT_AS_CODE.test(path) && path.slice(root.length) : !present.has(owner(path)) && owner(path);
    if (absent) roll.set(`${absent}.js`, failing("no .py or .js file with a class Bandit was found"));
  }
  return [...roll];
}
