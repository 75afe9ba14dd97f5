// Packs clang for the site, unless that version is there already: npm run pack-clang -- FOLDER
import { existsSync } from "node:fs";
import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";

const PACKAGE = "node_modules/@yowasp/clang";
const MODULES = ["llvm.core.wasm", "llvm.core2.wasm", "llvm.core3.wasm", "llvm.core4.wasm"];

const folder = process.argv[2];
const { version } = JSON.parse(await readFile(`${PACKAGE}/package.json`, "utf8"));
const home = `clang-${version}`;
const listing = path.join(folder, "compiler.json");

if (!existsSync(listing) || !existsSync(path.join(folder, home))) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(path.join(folder, home), { recursive: true });
  const script = `${home}/bundle.js`;
  await copyFile(`${PACKAGE}/gen/bundle.js`, path.join(folder, script));
  const modules = {};
  let bytes = 0;
  for (const name of MODULES) {
    const packed = gzipSync(await readFile(`${PACKAGE}/gen/${name}`));
    // Not `.gz`, which some servers would have the browser unpack.
    modules[name] = `${home}/${name}.packed`;
    await writeFile(path.join(folder, modules[name]), packed);
    bytes += packed.length;
  }
  await writeFile(listing, JSON.stringify({ script, modules, bytes }));
}
