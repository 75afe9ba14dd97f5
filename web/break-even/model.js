// The calculator's arithmetic. It is the prediction in examples/resident/break_even.rs, with each
// part estimated from its times at two sizes. Times are in milliseconds.
/* exported BreakEvenModel */
"use strict";

/**
 * What a processor took for a pass over the arrays, and for a fused step.
 * @typedef {{pass: number, fusedStep: number}} RecordedPace
 */

/** @typedef {"gpu" | "oneCore" | "allCores"} Processor */
/** @typedef {{size: number} & Record<Processor, RecordedPace>} RecordedParts */

/**
 * @typedef {object} Recording
 * @property {RecordedParts} large The section "The parts".
 * @property {RecordedParts} small The section "Fixed costs".
 * @property {number} link The speed of the large copies, in GB/s.
 * @property {number} smallCopies
 */

/**
 * Whatever is left out comes from the recording.
 * @typedef {object} BreakEvenJob
 * @property {number} size
 * @property {boolean} isFused
 * @property {number} [link] In GB/s.
 * @property {number} [bytesIn]
 * @property {number} [bytesOut]
 * @property {number} [gpuStep]
 * @property {number} [cpuStep]
 */

/**
 * A job costs its `copies`, and `steps * step` or `least`, whichever is more. Arithmetic overlaps
 * with the one pass that a fused job makes.
 * @typedef {{copies: number, least: number, step: number}} JobCost
 */

const BreakEvenModel = (() => {
  /** For each element: a balance and a deposit go in, and a balance comes out. */
  const BYTES_IN = 8;
  const BYTES_OUT = 4;
  /** A smaller lead is noise. This is `CLEAR_LEAD` in crates/lessons/src/judge/break_even.rs. */
  const CLEAR_LEAD = 1.2;

  /** @type {(recording: Recording, job: BreakEvenJob) => JobCost} */
  function gpuCost(recording, job) {
    const copies = copyTime(recording, job);
    if (job.gpuStep !== undefined) return { copies, least: 0, step: job.gpuStep };
    return { ...workCost(recording, job, "gpu"), copies };
  }

  /**
   * The GPU's rivals: the reader's own CPU, or else the recording's two.
   * @type {(recording: Recording, job: BreakEvenJob) => {name: string, cost: JobCost}[]}
   */
  function rivals(recording, job) {
    if (job.cpuStep !== undefined) {
      return [{ name: "your CPU", cost: { copies: 0, least: 0, step: job.cpuStep } }];
    }
    return [
      { name: "one core", cost: workCost(recording, job, "oneCore") },
      { name: "all cores", cost: workCost(recording, job, "allCores") },
    ];
  }

  /** @type {(recording: Recording, job: BreakEvenJob) => number} */
  function copyTime(recording, job) {
    const bytesIn = job.bytesIn ?? BYTES_IN * job.size;
    const bytesOut = job.bytesOut ?? BYTES_OUT * job.size;
    const bytes = bytesIn + bytesOut;
    if (bytes === 0) return 0;
    // The fixed cost is the part of the small copies' time that their bytes do not explain.
    const smallBytes = (BYTES_IN + BYTES_OUT) * recording.small.size;
    const fixed = recording.smallCopies - timeOnLink(smallBytes, recording.link);
    // The link's speed was taken from the large copies' whole time, so at their size it includes that cost.
    const largeBytes = (BYTES_IN + BYTES_OUT) * recording.large.size;
    const notIncluded = Math.min(1, Math.max(0, (largeBytes - bytes) / (largeBytes - smallBytes)));
    return Math.max(0, fixed) * notIncluded + timeOnLink(bytes, job.link ?? recording.link);
  }

  /** @type {(bytes: number, gigabytesASecond: number) => number} */
  function timeOnLink(bytes, gigabytesASecond) {
    return bytes / (gigabytesASecond * 1e6);
  }

  /** @type {(recording: Recording, job: BreakEvenJob, who: Processor) => JobCost} */
  function workCost({ small, large }, job, who) {
    /** @param {keyof RecordedPace} part */
    function estimate(part) {
      const low = { size: small.size, time: small[who][part] };
      const high = { size: large.size, time: large[who][part] };
      return timeAt(job.size, low, high);
    }
    if (job.isFused) return { copies: 0, least: estimate("pass"), step: estimate("fusedStep") };
    return { copies: 0, least: 0, step: estimate("pass") };
  }

  /**
   * A part's time at any size, from its two measurements.
   * @param {number} size
   * @param {{size: number, time: number}} low
   * @param {{size: number, time: number}} high
   */
  function timeAt(size, low, high) {
    // The GPU's pass is mostly its launch at both sizes, so its line is flat. That cannot last.
    if (size >= high.size) return (high.time * size) / high.size;
    const power = Math.log(high.time / low.time) / Math.log(high.size / low.size);
    // An element costs more as the arrays outgrow each cache. A straight line would charge a job
    // that still fits for all of that.
    if (power > 1) return low.time * (size / low.size) ** (size < low.size ? 1 : power);
    const slope = (high.time - low.time) / (high.size - low.size);
    return low.time + slope * (size - low.size);
  }

  /** @type {(cost: JobCost, steps: number) => number} */
  function time({ copies, least, step }, steps) {
    return copies + Math.max(least, steps * step);
  }

  /** @type {(gpu: JobCost, cpu: JobCost, steps: number) => "gpu" | "cpu" | "neither"} */
  function winner(gpu, cpu, steps) {
    const onGpu = time(gpu, steps);
    const onCpu = time(cpu, steps);
    if (onCpu >= CLEAR_LEAD * onGpu) return "gpu";
    if (onGpu >= CLEAR_LEAD * onCpu) return "cpu";
    return "neither";
  }

  /**
   * The fewest steps from which the GPU stays level or ahead: Infinity if there are none.
   * @type {(gpu: JobCost, cpu: JobCost) => number}
   */
  function breakEven(gpu, cpu) {
    const gain = cpu.step - gpu.step;
    if (gain < 0 || (gain === 0 && gpu.copies > 0)) return Infinity;
    const byArithmetic = gpu.copies > 0 ? gpu.copies / gain : 0;
    const steps = Math.max(byArithmetic, (gpu.copies + gpu.least) / cpu.step || 0);
    return steps * cpu.step <= cpu.least ? 1 : Math.max(1, Math.ceil(steps));
  }

  return { BYTES_IN, BYTES_OUT, gpuCost, rivals, time, winner, breakEven };
})();
