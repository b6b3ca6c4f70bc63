// Puts the scripts, the gallery and the engine together in dist/.

import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

const folder = "../../programs";
const names = readdirSync(folder).filter((name) => name.endsWith(".pl"));
const gallery = Object.fromEntries(names.sort().map((name) => [name, readFileSync(`${folder}/${name}`, "utf8")]));

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/index.html", "src/style.css", "src/main.ts", "src/worker.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  target: "es2022",
  loader: { ".html": "copy", ".pl": "text" },
  define: { GALLERY: JSON.stringify(gallery) },
  logLevel: "warning",
});
copyFileSync("target/binding/oxylog_bg.wasm", "dist/oxylog.wasm");
console.log("The page is in repl/web/dist/.");
