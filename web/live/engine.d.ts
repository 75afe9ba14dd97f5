// The engine behind the live book: the simulator, `run` and the exercises' judge, in a worker.
//
// Every string here may come from a reader's kernel, so it must be shown as text. Lines count from 1.

/** Fetches nothing until it is used. One engine serves a whole page. */
export function createEngine(): Engine;

export interface Engine {
  /**
   * Runs a file from its `// launch:` lines, as `first-kernel run --profile` does.
   * Never rejects. An engine does one job at a time: a new one stops the one before it.
   */
  run(request: RunRequest, watch?: Watch): Promise<RunResult | Problem>;
  /** Records one block of a launch for the debugger. Never rejects. */
  debug(request: DebugRequest, watch?: Watch): Promise<Recording | Refusal | Problem>;
  /** Judges an answer, as `first-kernel check` does. Never rejects. */
  judge(request: JudgeRequest, watch?: Watch): Promise<Judgement | Problem>;
  /** The kernel exercises, in order. This fetches a small list, and no WebAssembly. */
  exercises(): Promise<Exercise[] | Problem>;
  /** The text of a file that runs with no compiler, by its path, such as `kernels/reduce.cu`. */
  source(path: string): Promise<string | Problem>;
  /** Whether this is no such file, and so would take the compiler. It fetches only that list. */
  needsCompiler(source: string): Promise<boolean>;
  /** Ends the job under way, which resolves to the problem `stopped`. A download goes on. */
  stop(): void;
  /** The size of the compiler's download, and whether this page has it already. */
  compiler(): Promise<{ bytes: number; isLoaded: boolean } | Problem>;
  /** Starts that download ahead of a run, such as at the first edit. Resolves to null once ready. */
  loadCompiler(watch?: Watch): Promise<Problem | null>;
}

export interface RunRequest {
  /** What messages call the file, such as `vector_add.cu`. */
  file: string;
  /**
   * The whole file. It needs no compiler if it is in `kernels/` or `exercises/originals/`, or is a
   * chapter's `data-file`, or differs from one only in lines that are blank or a `//` comment.
   */
  source: string;
  picture?: PictureFrame;
  photos?: Photos;
}

/** What `file("name")` reads, by that name. */
export type Photos = Record<string, { width: number; height: number; rgba: number[] }>;

/** The part of a launch that a picture shows. */
export interface PictureFrame {
  /** The most that it shows. The default is 16 by 24. */
  threads?: number;
  elements?: number;
  /** Where it starts. The default is a place that shows the mistake, or else a write. */
  firstThread?: number;
  firstElement?: number;
}

export interface JudgeRequest {
  /** An exercise's name, such as `reverse`. */
  exercise: string;
  source: string;
}

export type Watch = (progress: Progress) => void;

export type Progress =
  | { stage: "starting" | "compiling" | "running" }
  /** The compiler's download, in bytes. */
  | { stage: "downloading"; loaded: number; total: number };

/** Why there is no result. The next job starts afresh. */
export interface Problem {
  type: "problem";
  kind:
    | "stopped"
    /** It ran for longer than the page allows. A plain endless loop is a finding instead. */
    | "too-slow"
    /** The source is over 1 MiB. */
    | "too-big"
    | "out-of-memory"
    | "download-failed"
    /** The site has no engine: it was made by plain `mdbook build`, or is still being built. */
    | "not-built"
    /** The page's compiler lacks something that the kernel uses. */
    | "not-available"
    | "crashed";
  /** Whole sentences, for the reader. */
  message: string;
  line: number | null;
  /** What does the same on the reader's machine, such as `first-kernel run add.cu`, if that helps. */
  command: string | null;
}

/** An error or a warning of the compiler's. */
export interface Diagnostic {
  severity: "error" | "warning" | "note";
  /** Null if it is not in the reader's file. */
  line: number | null;
  column: number | null;
  /** One line. */
  message: string;
}

export interface Compilation {
  /** `shipped`: no compiler was needed. */
  by: "shipped" | "clang";
  diagnostics: Diagnostic[];
  /** All that the compiler said, laid out for a fixed-width font. Empty if nothing. */
  log: string;
}

export interface RunResult {
  type: "run";
  /** `clean` means that no mistake was found, and not that the values are right. */
  verdict: "clean" | "mistake" | "cannot-tell";
  /** The command's closing lines after a clean run, such as "No mistake found. …". */
  conclusion: string | null;
  /**
   * Why nothing was launched, laid out for a fixed-width font: the compiler's log, a launch line
   * that is missing or wrong (with a right one), or a launch or buffer that is too large.
   */
  error: string | null;
  /** The launch line that `error` is about. A compile error's lines are in `compilation`. */
  errorLine: number | null;
  compilation: Compilation;
  /** Up to the first that failed. */
  launches: Launch[];
  /** As they were at the end. */
  buffers: Buffer[];
  /** One for each kernel that ran to its end with no mistake. */
  profiles: Profile[];
  /** Their counts side by side, for a fixed-width font, if there are several. */
  comparison: string | null;
}

export interface Launch {
  line: number;
  /** Such as `add<<<2, 32>>>(random(64), output(64), 64)`. */
  text: string;
  kernel: string;
  grid: [number, number, number];
  block: [number, number, number];
  /** What `printf` wrote. */
  printed: string;
  findings: Finding[];
  warnings: Finding[];
  /** Null if the launch was cut short, as by an endless loop. */
  picture: Picture | null;
}

export interface Finding {
  /** Such as `out-of-bounds`, `race`, `endless-loop` or `never-written`: see docs/run.md. */
  kind: string;
  /** One line, with no `error:` before it. */
  title: string;
  /** The whole report, laid out like an error from rustc. */
  message: string;
  /** The lines to mark, the main one first, each with what a thread did there. May be empty. */
  sites: Site[];
}

export type Triple = [number, number, number];

export interface Site {
  line: number;
  text: string;
  /** The first thread that did it. */
  block: Triple;
  thread: Triple;
  /** The byte that it touched, if the mistake is in an access. */
  offset: number | null;
}

/** Threads against elements. */
export interface Picture {
  /** One for each buffer that is worth drawing, and each shared array. */
  grids: Grid[];
  /**
   * The stretches between barriers, each with the lines that touched memory in it. A kernel with no
   * barrier has one. Every grid has as many.
   */
  steps: { lines: number[] }[];
  /** How many the launch has. It is more than `steps` holds if the drawn threads finish early. */
  stepCount: number;
  /** For a launch in two or three dimensions: its threads from above. */
  map: ThreadMap | null;
  /** Sentences to show below, such as why a buffer is left out. */
  remarks: string[];
}

export interface Grid {
  name: string;
  isShared: boolean;
  /** The buffer's elements. A column below 0, or from here on, lies outside it. */
  len: number;
  /** Such as "10 of 12 threads touched `out`, which has 10 elements." */
  summary: string;
  /** False if the rows and columns are only a part of the launch. */
  isWhole: boolean;
  /** `number` counts through the launch, rises, and may jump. The labels are like `3` or `3,1`. */
  rows: { number: number; block: string; thread: string }[];
  /** Neighbouring elements' indices. */
  columns: number[];
  /** Those of the columns that should have been written, and were not. */
  unwritten: number[];
  /** For the whole launch. */
  marks: Marks;
  /** For each step alone. */
  steps: Marks[];
}

/**
 * A string for each row, with a letter for each column: `.` nothing, `R` read, `W` write, `B` both,
 * and the mistakes `X` out of bounds, `!` race, `?` read of something never written.
 */
export type Marks = string[];

export interface ThreadMap {
  title: string;
  /** The x and y of the first letter, counted through the whole grid. */
  left: number;
  top: number;
  blockWidth: number;
  blockHeight: number;
  /** A letter for each thread: `#` touched memory, `.` did not, `X` went wrong. */
  rows: string[];
}

/** A number too large for a double is rounded. Null is unwritten. */
export type Value = number | "NaN" | "inf" | "-inf" | null;

export interface Buffer {
  name: string;
  /** The launch line that made it. */
  line: number;
  /** Its elements' type, such as `float` or `uchar4`. */
  type: string;
  len: number;
  /** The elements in a row, if it was made with rows. */
  width: number | null;
  /** The numbers in one element: 4 for a `float4`. */
  fields: number;
  /** Such as "`out`: 10 × float, from 0.0 to 9.0, sum 45.0". */
  figures: string;
  /** Its first and last few elements, as the command prints them. */
  excerpt: string;
  unwritten: number;
  nans: number;
  min: Value;
  max: Value;
  sum: Value;
  /** A hash of all its numbers. */
  digest: string;
  /** Its first 4,096 numbers. */
  values: Value[];
  /** Whether a launch wrote to it. */
  isChanged: boolean;
  /**
   * For a buffer with rows, ready for `new ImageData(rgba, width)`. Elements of three or four numbers
   * are colours, and others grey. A large one is thinned to 512 a side. Unwritten pixels are clear.
   */
  image: { width: number; height: number; rgba: Uint8ClampedArray<ArrayBuffer> } | null;
}

export interface Profile {
  kernel: string;
  /** The command's text, a row to a line, for a fixed-width font. */
  rows: { text: string; isCostly: boolean }[];
  /** What to change. `kind` is like `uncoalesced-loads` or `bank-conflicts`. */
  advice: { kind: string; line: number | null; help: string }[];
  /** The whole kernel's counts, by the names in `run --profile --json`. */
  counts: Record<string, number>;
}

export interface Exercise {
  name: string;
  /** Such as `reverse.cu`. */
  file: string;
  chapter: number;
  title: string;
  /** From a nudge to nearly the answer. Code is in backticks. */
  hints: string[];
  /** The file as a reader first finds it. */
  original: string;
}

export interface Judgement {
  type: "judgement";
  solved: boolean;
  /** For the debugger: the case that fails, or else the first, as a launch line. */
  launch: string;
  sites: Site[];
  /** As in `check --json`. */
  failure: {
    /** Such as `does-not-compile`, `wrong-result` or `race`. */
    reason: string;
    /** Laid out for a fixed-width font, as is the picture. */
    message: string;
    /** The smallest case that fails, such as "n = 10, 3 blocks of 4 threads". */
    case: string | null;
    line: number | null;
    picture: string | null;
    /** The arguments around the first wrong element. */
    values?: string;
    /** What `printf` wrote in that case. */
    printed?: string;
  } | null;
  warnings: string[];
  compilation: Compilation;
}

export interface DebugRequest {
  file: string;
  source: string;
  wish: Wish;
  photos?: Photos;
}

/** Blocks and threads are numbered with x counting fastest. */
export interface Wish {
  launch: number;
  block: number;
  warp: number;
  /** Two threads, whose warps take each other's turns, or else whose blocks do. */
  swap: [number, number] | null;
  goal: Goal;
}

/** A line or a write is the first after the step `after`, or else the first of all. */
export type Goal =
  | { type: "start" }
  | { type: "step"; step: number }
  | { type: "line"; line: number; after: number }
  | { type: "mistake"; lane: number; line: number; offset: number | null }
  /** It may lead to another warp or block. With no `after`, it is the last write of the launch. */
  | { type: "write"; memory: string; element: number; after: number | null };

/** Why nothing was launched, laid out for a fixed-width font. */
export interface Refusal {
  type: "refused";
  reason: string;
}

/** Up to 1,000 steps around the goal. */
export interface Recording {
  type: "recording";
  launches: { text: string; grid: Triple; block: Triple }[];
  launch: number;
  block: number;
  warp: number;
  memories: Memory[];
  rows: Row[];
  /** The number of the first of `steps`, and how many there are in all. */
  first: number;
  total: number;
  steps: Step[];
  /** The number of the state after the block's last step. One more follows if later blocks have run. */
  end: number;
  /** Null if the block never comes to it. */
  goal: number | null;
  notes: string[];
}

export interface Memory {
  name: string;
  kind: "shared" | "constant" | "variable" | "buffer";
  len: number;
  width: number | null;
  /** Those on show, in order. */
  elements: number[];
}

export interface Row {
  name: string;
  /** It is a parameter. */
  isGiven: boolean;
  /** For each lane. It is empty where the variable is out of scope, and `?` where it is unset. */
  values: string[];
}

/** The block just before a step, and what the step then does. Lanes are the bits of a number. */
export interface Step {
  /** Null if the watched warp does not run. */
  line: number | null;
  /** Null in the kernel itself. */
  function: string | null;
  lanes: number;
  alive: number;
  /** A number is the line of the barrier at which a warp waits. */
  warps: (number | "not-started" | "ready" | "finished")[];
  /** Indices into the recording's rows. */
  rows: number[];
  /** What differs from the step before. The first step of a recording has every element. */
  changes: [memory: number, element: number, value: string][];
  /** Read, written, or refused. */
  touches: [memory: number, element: number, how: "R" | "W" | "X"][];
  /** The lanes whose access is refused. */
  faults: number;
  printed: string;
}
