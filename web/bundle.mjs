// Bundles the live book's scripts and styles: npm run bundle [-- FOLDER]
import { readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { build } from "esbuild";

const folder = process.argv[2] ?? "../target/live/site";

const { metafile } = await build({
  entryPoints: [
    "live/engine.js",
    "live/worker.js",
    "live/ui/page.js",
    "live/ui/page.css",
    "live/ui/editor.css",
    "live/ui/result.css",
    "live/ui/debugger/debugger.css",
  ],
  entryNames: "[name]",
  outdir: folder,
  bundle: true,
  splitting: true,
  format: "esm",
  minify: true,
  charset: "utf8",
  // node_modules is a link into the cache, whose path should appear nowhere.
  preserveSymlinks: true,
  metafile: true,
  logLevel: "warning",
});

const inputs = Object.keys(metafile.inputs);
const packages = new Set(inputs.flatMap((file) => file.match(/(?<=node_modules\/)(@[^/]+\/)?[^/]+/g) ?? []));
let licences = "";
for (const name of [...packages].sort()) {
  const root = path.join("node_modules", name);
  const file = (await readdir(root)).find((entry) => entry.toUpperCase() === "LICENSE") ?? "LICENSE";
  const licence = await readFile(path.join(root, file), "utf8");
  licences += `== ${name} ==\n\n${licence.trim()}\n\n`;
}
await writeFile(path.join(folder, "licences-editor.txt"), licences);
