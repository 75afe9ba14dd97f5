// Indices, lanes and values, in numbers and in words.

/** @import { Recording, Triple } from "../../engine.js" */

const DIGITS = 4;

/** @type {(shape: Triple) => number} */
export function threadsOf([x, y, z]) {
  return x * y * z;
}

/** @type {(index: Triple, shape: Triple) => number} */
export function numberOf([x, y, z], [width, height]) {
  return (z * height + y) * width + x;
}

/** @type {(number: number, shape: Triple) => Triple} */
export function indexOf(number, [width, height]) {
  return [number % width, Math.floor(number / width) % height, Math.floor(number / width / height)];
}

/**
 * The axes that a grid or a block uses.
 * @type {(shape: Triple) => string[]}
 */
export function axesOf([, height, depth]) {
  return ["x", "y", "z"].slice(0, depth > 1 ? 3 : 1 + Number(height > 1));
}

/**
 * The lanes that the watched warp has.
 * @type {(recording: Recording) => number[]}
 */
export function lanesOf({ launches, launch, warp }) {
  return [...Array(Math.min(32, threadsOf(launches[launch].block) - 32 * warp)).keys()];
}

/** @type {(mask: number, lane: number) => boolean} */
export function hasLane(mask, lane) {
  return ((mask >>> lane) & 1) === 1;
}

/**
 * Such as "0 to 3, 8 and 9".
 * @type {(numbers: number[]) => string}
 */
export function listed(numbers) {
  const parts = [];
  for (let start = 0, end = 1; start < numbers.length; start = end++) {
    while (numbers[end] === numbers[end - 1] + 1) end++;
    if (end - start > 2) parts.push(`${numbers[start]} to ${numbers[end - 1]}`);
    else parts.push(...numbers.slice(start, end).map(String));
  }
  if (parts.length > 5) return `${parts.slice(0, 3).join(", ")}, … ${parts.at(-1)}`;
  return new Intl.ListFormat("en-GB").format(parts);
}

/**
 * An ellipsis shows that digits are left out.
 * @type {(value: string, showsAllDigits: boolean) => string}
 */
export function shortened(value, showsAllDigits) {
  if (showsAllDigits) return value;
  return value.replace(/(0\.0*|\d+\.)(\d+)/g, (whole, start, rest) => {
    const kept = start.startsWith("0.") ? DIGITS : Math.max(1, DIGITS + 1 - start.length);
    return rest.length > kept + 1 ? `${start}${rest.slice(0, kept)}…` : whole;
  });
}
