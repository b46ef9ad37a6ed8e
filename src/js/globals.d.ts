// What `cargo xtask bundle` puts in scope before the scripts in this folder, and what they add to the page.

/** In base64: the gzipped LZMA decoder. */
declare const UNPACKER: string;
declare const PROGRAM: Program;
/** The function that the whole script is. */
declare function qboard(): void;
declare const STYLES: string;
declare const FONTS: { family: string; weight: string; data: string }[];


interface Program {
  /** The compressed module in base64, and its full length. */
  wasm: string;
  length: number;
  /** Evaluates wasm-bindgen's glue. Its source also runs in a worker. */
  glue(): Bindings;
}

/** What a board is to open in place of its markup. */
type Source = { json?: string; link?: string };

type Unpacker = { memory: WebAssembly.Memory; reserve(length: number): number; unpack(length: number): number };

/** The exports of `src/bin/embed/bindings.rs`. */
interface Bindings {
  (input: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(input: { module: WebAssembly.Module }): unknown;
  useWorkers(start: () => Worker): void;
  serve(request: Uint8Array): Uint8Array<ArrayBuffer>;
  run(scenario: string, onProgress: (share: number) => void, aborted: Promise<unknown>): Promise<Packed | Packed[]>;
  attributeNames(): string[];
  stackDepth(): number;
  applicationPattern(): string;
  resemblesKey(name: string): boolean;
  poster(layers: string[], attributes: string[], canvas: HTMLCanvasElement): string | undefined;
  Mounted: new (root: Element, site: string, onChange: () => void) => Mounted;
}

/** Those of `src/bin/extras/main.rs`. */
interface ExtraBindings extends Bindings {
  exportFigure(host: unknown, format: string, options: string): Promise<Blob>;
  Sidecar: new (root: Element, kind: string, host: unknown) => { free(): void };
}

interface Mounted {
  open(layers: string[], attributes: string[]): void;
  openLink(address: string): void;
  patch(attributes: string[], removed: string[]): void;
  scenario(): string;
  link(): string | undefined;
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
  recordings(): Uint8Array;
  play(): void;
  pause(): void;
  setHidden(hidden: boolean): void;
  destroy(): void;
}

interface PackedNames {
  bytes: Uint8Array;
  ends: Uint32Array;
}

/** A result as `src/result.rs` packs it. */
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
  /** As JSON. */
  grade?: string;
  output?: string;
  runs: number;
  steps: number;
  timing: { load_ms: number; run_ms: number };
}

/** A box for code. `show` replaces its text, and `mark` flags a line, or with 0 none. */
interface CodeBox {
  show(code: string, language: string): void;
  mark(line: number, message: string): void;
  destroy(): void;
}

/** What the add-on `qboard-editor.js` leaves on the page. */
interface EditorAddOn {
  mount(host: HTMLElement, onChange: (code: string) => void, onRun: () => void): CodeBox;
  /** Each entry's name, with its extension, and its code, with folders and archives opened. */
  readFiles(sources: (File | FileSystemEntry)[]): Promise<string[]>;
}

/** A student's code in a sandbox's worker. Each call gives the arm that every round pulls next. */
interface Runner {
  start(code: string, arms: string[], rounds: number): number[];
  pay(rewards: Float64Array, isLast: boolean): number[];
}

type PythonFiles = Record<string, ArrayBuffer>;
