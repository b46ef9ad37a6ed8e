// The types that the modules in this folder and in `src/addons` share, and what the build gives them.

/** `xtask/src/bundle.rs` writes this module. */
declare module "qboard-generated" {
  /** This is the WebAssembly module, gzipped and in base64. */
  export const GZIPPED_WASM: string;
  export const STYLES: string;
  /** Evaluates wasm-bindgen's glue for one instance. It uses nothing outside itself, so its source also runs in a worker. */
  export function makeBindings(shell: { reportPanic(message: string): void }): Bindings;
}

/** esbuild imports a font as base64. */
declare module "*.woff2" {
  const base64: string;
  export default base64;
}

/** The whole of `qboard.js` is this function. */
declare function qboardScript(): void;

interface Uint8ArrayConstructor {
  /** Older browsers lack this. */
  fromBase64?(text: string): Uint8Array<ArrayBuffer>;
}

interface Uint8Array<TArrayBuffer extends ArrayBufferLike> {
  /** Older browsers lack this. */
  toBase64?(): string;
}

/** A source is what a board opens in place of its markup. */
type Source = { json?: string; link?: string };

/** These are the exports of `src/main.rs`. */
interface Bindings {
  (input: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(input: { module: WebAssembly.Module }): unknown;
  useWorkers(start: () => Worker): void;
  serve(request: Uint8Array): Uint8Array<ArrayBuffer>;
  run(scenario: string, onProgress: (share: number) => void, aborted: Promise<unknown>): Promise<Packed | Packed[]>;
  attributeNames(): string[];
  stackDepth(): number;
  startSite(stopped: AbortSignal): void;
  resemblesKey(name: string): boolean;
  poster(layers: string[], attributes: string[], canvas: HTMLCanvasElement): string | undefined;
  Mounted: new (root: Element, site: string, onChange: () => void) => Mounted;
}

interface Mounted {
  open(layers: string[], attributes: string[]): void;
  openLink(address: string): void;
  patch(attributes: string[], removed: string[]): void;
  scenario(): string;
  link(): string | undefined;
  keptLink(): string;
  family(): string | undefined;
  result(): Packed | Packed[] | null;
  settled(): Promise<void>;
  step(steps: number): Promise<void>;
  seek(step: number): Promise<void>;
  cues(): string[];
  stop(): number;
  stops(): number;
  goToStop(index: number): void;
  isPlayed(): boolean;
  curves(): string | undefined;
  error(): string | undefined;
  exportFigure(format: string, options: string): Promise<Blob>;
  play(): void;
  pause(): void;
  setHidden(hidden: boolean): void;
  destroy(): void;
}

interface PackedNames {
  bytes: Uint8Array;
  ends: Uint32Array;
}

/** This is a result as `src/result.rs` packs it. */
interface Packed {
  label: string;
  states: PackedNames;
  actions: PackedNames;
  firstChoice: Uint32Array;
  choiceAction: Uint32Array;
  values: Float64Array;
  q: Float64Array;
  best: Uint8Array;
  bestByStepsLeft: Uint8Array;
  curves: Record<string, Record<string, Float64Array>>;
  summaries: Record<string, Record<string, Float64Array>>;
  swept?: { key: string; value: number };
  warnings: string[];
  regrets: Float64Array;
  startValue?: number;
  /** The grade is JSON. */
  grade?: string;
  output?: string;
  runs: number;
  steps: number;
  timing: { load_ms: number; run_ms: number };
}

/** This is a box for code. `show` replaces its text, and `mark` flags a line, or with 0 none. */
interface CodeBox {
  show(code: string, language: string): void;
  mark(line: number, message: string): void;
  destroy(): void;
}

/** A file that was handed in. One that was opened has its `text`, or a `fault` that says why it could not be read. */
interface ReadFile {
  path: string;
  text?: string;
  fault?: string;
}

/** The add-on `qboard-editor.js` leaves this on the page as `QboardEditor`. */
interface EditorAddOn {
  mount(host: HTMLElement, onChange: (code: string) => void, onRun: () => void): CodeBox;
  /** Lists every file, with folders and archives opened, and reads those that have one of the extensions and are not hidden. */
  readFiles(sources: (File | FileSystemEntry)[], isHidden: (path: string) => boolean, extensions: string[], mostBytes: number): Promise<ReadFile[]>;
}

/** A runner is a student's code in a sandbox's worker. Each call gives the arm that every round pulls next. */
interface Runner {
  start(code: string, arms: string[], rounds: number): number[];
  pay(rewards: Float64Array, isLast: boolean): number[];
}

type PythonFiles = Record<string, ArrayBuffer>;
