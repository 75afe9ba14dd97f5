// The page's clang, for the tests in tests/clang: a job on each line of input, and its answer on a line of output.
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { loadClang } from "../live/clang.js";

const FOLDER = new URL("../node_modules/@yowasp/clang/gen/", import.meta.url);
const clang = await loadClang(new URL("bundle.js", FOLDER), (name) => readFile(new URL(name, FOLDER)));

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await clang(JSON.parse(line))));
}
