// qboard.js is a classic script: it exports nothing, and defines the global `Qboard` and the element `<q-board>`.

export type WorldName =
  | "aima-4x3" | "corner-2x2" | "maze-2x2" | "noisy-maze-2x2" | "pawn" | "two-state" | "forest" | "gridworld-4x4"
  | "gridworld-5x5" | "gambler" | "random-walk" | "windy" | "cliff" | "maximisation-bias" | "dyna-maze" | "frozen-lake"
  | "frozen-lake-8x8" | "blocking-maze" | "shortcut-maze" | "student" | "student-mrp" | "racing-car" | "bridge" | "discount-grid"
  | "recycling-robot" | "blackjack" | "car-rental" | "taxi" | "tiger"
  | "random" | "slot-machines" | "testbed" | "bandit-lab" | "bandit-lab-hard";

export type Planner =
  | "solve" | "value-iteration" | "policy-iteration" | "policy-evaluation" | "modified-policy-iteration" | "finite-horizon";

export type Learner =
  | "direct-utility" | "passive-adp" | "td" | "q-learning" | "sarsa" | "expected-sarsa" | "double-q" | "dyna-q"
  | "n-step-td" | "n-step-sarsa" | "off-policy-monte-carlo" | "dyna-q-plus" | "prioritised-sweeping"
  | "monte-carlo" | "active-adp" | "active-td";

export type Strategy =
  | "epsilon-greedy" | "softmax" | "pursuit" | "reinforcement-comparison" | "gradient" | "ucb1" | "ucb1-tuned"
  | "thompson" | "elimination" | "explore-then-commit" | "kl-ucb" | "code";

export type HiddenStateMethod = "belief-value-iteration" | "belief-agent" | "play";

export type Name = string | number;

/** The contents of a file. */
export interface FileText {
  text: string | Uint8Array | ArrayBuffer | { base64: string };
}

/** What each column of a table is: a heading, a position from 1, or null if there is none. */
export type Columns = Partial<
  Record<"state" | "action" | "next_state" | "probability" | "reward" | "done" | "truncated" | "episode", string | number | null>
>;

/** Numbers in a buffer, with the last index running fastest. */
export type Buffered = ArrayBufferView | { shape: number[]; data: ArrayBufferView } | { shape?: number[]; float64: string };

export interface GridSettings {
  /** The chance of going to each side of the intended move. */
  slip?: number;
  step_reward?: number;
  bump_reward?: number;
  /** `state` pays for being in a cell, `arrival` for entering one. */
  convention?: "state" | "arrival";
}

export interface BanditSettings {
  drift?: number;
  switch_every?: number;
}

/** The settings of the built-in worlds; each takes only its own. */
export interface WorldSettings extends GridSettings, BanditSettings {
  states?: number;
  actions?: number;
  branching?: number;
  seed?: number;
  fire?: number;
  p?: number;
  goal?: number;
  left_reward?: number;
  change_after?: number;
  stay_high?: number;
  stay_low?: number;
  search_reward?: number;
  wait_reward?: number;
  move_cost?: number;
  first_requests?: number;
  second_requests?: number;
  first_returns?: number;
  second_returns?: number;
  accuracy?: number;
  start_belief?: number;
  /** Blackjack only: where each hand begins. */
  start?: string;
}

export type Cell =
  | "open" | "wall" | "goal" | { exit: number } | { cliff: number } | { reward: number }
  | { jump: [x: number, y: number]; reward?: number };

export interface GridWorld extends GridSettings {
  grid: string | string[];
  legend?: Record<string, Cell>;
  thin_walls?: [x: number, y: number, side: "up" | "right" | "down" | "left"][];
  wind?: number[];
  start?: [x: number, y: number];
}

export type Transition = [state: Name, action: Name, next: Name, probability: number | string, reward: number | string];

/** Null marks an action that is not available, and a text is an expression in the parameters. */
export type Numbers = (number | string | null)[];

export interface ModelKeys {
  /** Names that probabilities and rewards may use, as in "1 - p". Each gets a slider. */
  parameters?: Record<string, number>;
  ranges?: Record<string, [low: number, high: number]>;
  states?: Name[];
  actions?: Name[];
  terminal?: Name | Name[];
  /** One state, several that are equally likely, or each one's probability. */
  start?: Name | Name[] | Record<string, number>;
  /** Draws the model on a grid whose cells are its states. */
  map?: { grid: string | string[]; directions?: ("up" | "right" | "down" | "left")[] };
}

export type TableWorld = ModelKeys & (
  | { P: Numbers[] | Numbers[][] | Buffered | string; R: Numbers | Numbers[] | Numbers[][] | Buffered | string; layout?: string }
  | { transitions: (Transition | Record<string, Name | boolean>)[] | Record<string, (Name | boolean)[] | Buffered>; columns?: Columns }
  | { gymnasium: object }
  | (FileText & { columns?: Columns; layout?: string })
);

export type Normal = { normal: [mean: number, sd: number] };

export type BanditWorld = BanditSettings & { actions?: Name[] } & (
  | { arms: ({ bernoulli: number } | Normal)[] }
  | { random_arms: { count?: number; means?: { uniform: [low: number, high: number] } | Normal; sd?: number } }
);

export interface Based {
  /** The built-in world whose defaults, such as `gamma`, this one has. */
  based_on?: WorldName;
  /** A sentence that the board shows. */
  note?: string;
}

export type World = WorldName | ({ name: WorldName } & WorldSettings) | ((GridWorld | TableWorld | BanditWorld) & Based & { gamma?: number });

export interface Schedule {
  start?: number;
  decay?: number;
  linear?: number;
  harmonic?: number;
  floor?: number;
  per?: "episode" | "step" | "visit";
}

/** What a run depends on. */
export interface Settings {
  world?: World;
  /** Recorded experience to learn from, in place of a world. */
  log?: FileText & Based & { columns?: Columns };
  algorithm?: Planner | Learner | Strategy | HiddenStateMethod;
  gamma?: number;
  initial?: number;
  episodes?: number;
  steps?: number;
  max_steps?: number;
  runs?: number;
  /** The episodes or steps over which each run's curves are averaged. */
  smoothing?: number;
  seed?: number;

  // Planning
  /** The most that any final value may be off. */
  tolerance?: number;
  in_place?: boolean;
  berkeley_sweeps?: boolean;
  advice?: boolean;
  policy?: "random" | "first" | "optimal" | Record<string, Name | Name[]>;
  evaluation?: "iterative" | "exact";
  evaluation_sweeps?: number;
  horizon?: number;

  // Learning
  alpha?: number | Schedule;
  epsilon?: number | Schedule;
  lambda?: number;
  traces?: "accumulating" | "replacing";
  visits?: "first" | "every";
  average?: "plain" | "recent";
  planning_steps?: number;
  outcomes?: "all" | "latest";
  kappa?: number;
  theta?: number;
  n?: number;
  sampling?: "weighted" | "ordinary";
  target?: "greedy" | "policy";
  random_first_action?: boolean;
  exploration?: "epsilon-greedy" | "greedy" | "softmax" | "optimistic" | "count-based";
  temperature?: number;
  optimism?: number;
  bonus?: number;
  tries?: number;
  exploring_starts?: boolean;
  policy_loss?: boolean;
  moves?: Name[];
  trials?: string | string[];
  q_table?: FileText;

  // Bandits
  opening_round?: boolean;
  beta?: number;
  baseline?: boolean;
  boldness?: number;
  log_log?: number;
  sureness?: number;
  explore_pulls?: number;
  noise_sd?: number;
  prior_alpha?: number;
  prior_beta?: number;
  prior_mean?: number;
  prior_pulls?: number;

  // The lab
  language?: "python" | "javascript";
  code?: string;
  margin?: number;
  pass_share?: number;
  time_limit?: number;
}

/** One setting, and the values to try. */
export type Sweep = { [Key in keyof Settings]?: number[] };

export interface Variant extends Settings {
  label?: string;
  /** Whether a change to its algorithm's settings on the board is kept to this entry. */
  separate?: boolean;
  sweep?: Sweep | null;
}

export interface Scenario extends Settings {
  version?: 1 | 2;
  /** Where defaults are written out, the keys that were chosen, such as `alpha` or `world.slip`. */
  chosen?: string[];
  /** Written by the board: the stop that it is at, and the state that its stops start from. */
  plan?: object;
  /** Overrides of the other keys, each run beside the others. */
  compare?: Variant[];
  sweep?: Sweep;
  /** Where playback stands: single backups, moves or pulls of the first run. */
  step?: number;
  view?: View;
}

export type Panel =
  | "title" | "picture" | "explanation" | "plot" | "transport" | "sliders" | "edit" | "settings" | "share" | "quiz";

/** A step, or the keys that change. Stops add up; a world's settings and the keys of `view` merge. */
export type Stop = number | (Omit<Scenario, "world"> & { world?: World | WorldSettings });

/** Presentation, which never changes a result. */
export interface View {
  title?: string;
  theme?: "light" | "dark" | "auto";
  notation?: "russell-norvig" | "sutton-barto" | "auto";
  panels?: Panel[];
  stops?: Stop[];
  autoplay?: boolean;
  /** Whether the board opens with Quiz me, or the kind of question that it asks. */
  quiz?: boolean | "backup" | "update" | "greedy" | "return" | "arm";
  zoom?: number;
  /** Steps a second while playing. */
  speed?: number;
  /** The index of the result whose first run is played. */
  watch?: number;
  plot?: string;
  table?: boolean;
  cell?: string;
  show?: "q" | "values" | "visits" | "traces" | "error" | "wrong";
  picture?: "world" | "routes" | "side-by-side" | "sweeps" | "backup";
  /** The nodes of a graph that have been moved: a state, or a state and an action, and then x and y from 0 to 1. */
  nodes?: ([string, number, number] | [string, string, number, number])[];
  hide_model?: boolean;
  /** The address that Share makes links to. */
  site?: string;
}

/** A mean over runs, with its 95% interval. */
export interface Estimate<Value = number> {
  mean: Value;
  low: Value;
  high: Value;
}

export interface Curve extends Estimate<number[]> {
  x: number[];
}

export interface Result {
  label: string;
  runs: number;
  states: string[];
  actions: string[];
  /** By position in `states`, from the first run. */
  values: number[];
  /** `null` where an action is unavailable. */
  q: (number | null)[][];
  /** The names of all best actions; none in a terminal state. */
  policy: string[][];
  /** Finite horizon only: `policies[n - 1]` is `policy` with n steps left. */
  policies?: string[][][];
  /** Planners have `error`, learners also `return`, and bandits `reward`, `regret` and `best_arm`. */
  curves: Record<string, Curve>;
  sweep?: { key: string; value: number; summary: Record<string, Estimate> };
  /** Bandits: each run's final regret. */
  regrets?: number[];
  /** With hidden state, the value of the starting belief. */
  start_value?: number;
  grade?: { passed: boolean; wins: number; needed: number; rank: number | null; rewards: number[]; reference: number[] } | null;
  /** What the code printed. */
  output?: string;
  warnings: string[];
  /** Environment steps over all runs. */
  steps: number;
  timing: { load_ms: number; run_ms: number };
}

export interface RunOptions {
  signal?: AbortSignal;
  /** Hears the share done, from 0 to 1. */
  onProgress?: (share: number) => void;
}

export interface QboardApi {
  /** Runs to the end. With `compare` or `sweep` it gives a list. Bad input rejects with an `Error` that names the cause. */
  run(scenario: Scenario & ({ compare: Variant[] } | { sweep: Sweep }), options?: RunOptions): Promise<Result[]>;
  run(scenario: Scenario & { compare?: undefined; sweep?: undefined }, options?: RunOptions): Promise<Result>;
  run(scenario: Scenario | string, options?: RunOptions): Promise<Result | Result[]>;
}

export type ExportFormat = "svg" | "png" | "gif" | "tikz" | "latex" | "csv" | "json" | "html";

export interface ExportOptions {
  /** By default the whole board. */
  part?: "picture" | "plot" | "board";
  /** The first and the last step of a GIF. */
  from?: number;
  to?: number;
}

/** `<q-board>`. It fires `change` when its scenario or step has changed. */
export interface QBoardElement extends HTMLElement {
  /** Resolves once the current scenario is drawn with all its curves, or its error is shown. */
  readonly ready: Promise<void>;
  /** With every default and the current `step` written out; `null` until the board has started. */
  get scenario(): Scenario | null;
  set scenario(scenario: Scenario | string);
  readonly result: Result | Result[] | null;
  readonly family: "planning" | "learning" | "bandits" | "lab" | "hidden-state" | "applications" | null;
  /** How many of `view.stops` have been taken; 0 is the opening state. */
  stop: number;
  readonly cues: string[];
  next(): Promise<void>;
  back(): Promise<void>;
  /** `Infinity` goes to the end. */
  seek(step: number): Promise<void>;
  play(): Promise<void>;
  pause(): Promise<void>;
  /** The address of the board as it stands; `null` if its world is too large for one. */
  link(): string | null;
  open(link: string): Promise<void>;
  export(format: ExportFormat, options?: ExportOptions): Promise<Blob>;
}

declare global {
  var Qboard: QboardApi;

  interface HTMLElementTagNameMap {
    "q-board": QBoardElement;
  }
}
