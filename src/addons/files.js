// Reads the files that a class has handed in, and unpacks archives. crates/grading decides whose they are.

import { unzipSync } from "fflate";

const MOST_FILES = 20000;
const MOST_BYTES = 200e6;
const ARCHIVE = /\.zip$/i;

/**
 * Lists a folder, whose reader gives its entries a batch at a time.
 * @param {FileSystemDirectoryEntry} folder
 */
async function* entriesOf(folder) {
  const reader = folder.createReader();
  /** @type {FileSystemEntry[]} */
  let batch;
  while ((batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length > 0) yield* batch;
}

/** @type {EditorAddOn["readFiles"]} */
export async function readFiles(sources, isHidden, extensions, mostBytes) {
  /** @type {ReadFile[]} */
  const found = [];
  /** @param {string} path */
  const isWanted = (path) => (extensions.some((extension) => path.toLowerCase().endsWith(`.${extension}`)) || ARCHIVE.test(path)) && !isHidden(path);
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
    if (ARCHIVE.test(path)) await unzip(path, new Uint8Array(await blob.arrayBuffer()));
    else if (blob.size > mostBytes) found.push({ path, fault: `the file is over ${mostBytes / 1e6} MB` });
    else found.push({ path, text: await blob.text() });
  }

  /**
   * @param {string} path
   * @param {Uint8Array} archive
   */
  async function unzip(path, archive) {
    const inside = (/** @type {string} */ name) => `${path.slice(0, -4)}/${name.replaceAll("\\", "/")}`;
    /** @type {import("fflate").UnzipFileFilter} */
    const filter = ({ name, originalSize }) => {
      if (/[/\\]$/.test(name)) return false;
      const path = inside(name);
      if (isWanted(path)) count(originalSize);
      else found.push({ path });
      return isWanted(path);
    };
    let contents;
    try {
      contents = Object.entries(unzipSync(archive, { filter }));
    } catch (error) {
      if (files > MOST_FILES || bytes > MOST_BYTES) throw new Error(`${path}: ${error}`, { cause: error });
      return found.push({ path, fault: "the archive is damaged" });
    }
    for (const [name, content] of contents) await take(inside(name), new Blob([content.slice()]));
  }

  /** @param {File | FileSystemEntry} source */
  async function visit(source) {
    if (!(source instanceof File) && source.isDirectory) {
      if (isHidden(`${source.name}/`)) return;
      for await (const entry of entriesOf(/** @type {FileSystemDirectoryEntry} */ (source))) await visit(entry);
      return;
    }
    const path = source instanceof File ? source.webkitRelativePath || source.name : source.fullPath.slice(1);
    if (!isWanted(path)) return void found.push({ path });
    /** @type {File} */
    const file = source instanceof File ? source : await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (source).file(resolve, reject));
    count(file.size);
    await take(path, file);
  }

  for (const source of sources) await visit(source);
  return found;
}
