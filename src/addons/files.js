import { unzipSync } from "fflate";
import { callRoll, failing, isSource } from "./roll.js";

const MOST_FILES = 20000;
const MOST_SOURCE_BYTES = 1e6;
const MOST_BYTES = 200e6;

/** @param {string} path */
const isWanted = (path) => isSource(path) || /\.zip$/i.test(path);

/**
 * A reader gives its entries a batch at a time.
 * @param {FileSystemDirectoryEntry} folder
 */
async function* entriesOf(folder) {
  const reader = folder.createReader();
  /** @type {FileSystemEntry[]} */
  let batch;
  while ((batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length > 0) yield* batch;
}

/** @type {EditorAddOn["readFiles"]} */
export async function readFiles(sources) {
  /** @type {[string, string][]} */
  const found = [];
  let [files, bytes] = [0, 0];
  /** @param {number} size */
  function count(size) {
    if (++files > MOST_FILES || (bytes += size) > MOST_BYTES) throw new Error("a class can have up to 20,000 files, and 200 MB of code and archives");
  }

  /**
   * @param {string} path
   * @param {Blob} blob
   */
  async function take(path, blob) {
    // An overlong file stands as an entry that fails, so that its author is not silently left out.
    const tooLong = path.toLowerCase().endsWith("py") ? 'raise ValueError("the file is over 1 MB")' : failing("the file is over 1 MB");
    if (isSource(path)) found.push([path, blob.size > MOST_SOURCE_BYTES ? tooLong : await blob.text()]);
    else if (/\.zip$/i.test(path)) await unzip(path, new Uint8Array(await blob.arrayBuffer()));
  }

  /**
   * @param {string} path
   * @param {Uint8Array} archive
   */
  async function unzip(path, archive) {
    const inside = (/** @type {string} */ name) => `${path.slice(0, -4)}/${name.replaceAll("\\", "/")}`;
    /** @type {import("fflate").UnzipFileFilter} */
    const filter = ({ name, originalSize }) => {
      if (!isWanted(name)) found.push([inside(name), ""]);
      return isWanted(name) && (count(originalSize), true);
    };
    let contents;
    try {
      contents = Object.entries(unzipSync(archive, { filter }));
    } catch (error) {
      if (files > MOST_FILES || bytes > MOST_BYTES || sources.length === 1 && !path.includes("/")) throw new Error(`${path}: ${error}`, { cause: error });
      return found.push([`${path}.js`, failing("the archive is damaged")]);
    }
    for (const [name, content] of contents) await take(inside(name), new Blob([content.slice()]));
  }

  /** @param {File | FileSystemEntry} source */
  async function visit(source) {
    if (!(source instanceof File) && source.isDirectory) {
      if (/^\.|^node_modules$/.test(source.name)) return;
      for await (const entry of entriesOf(/** @type {FileSystemDirectoryEntry} */ (source))) await visit(entry);
      return;
    }
    const path = source instanceof File ? source.webkitRelativePath || source.name : source.fullPath.slice(1);
    if (!isWanted(path)) return void found.push([path, ""]);
    /** @type {File} */
    const file = source instanceof File ? source : await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (source).file(resolve, reject));
    count(file.size);
    await take(path, file);
  }

  for (const source of sources) await visit(source);
  return callRoll(found.sort(([a], [b]) => a.localeCompare(b))).flat();
}
