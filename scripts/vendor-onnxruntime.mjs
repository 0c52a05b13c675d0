// onnxruntime-node's install script downloads CUDA libraries from NuGet and fails the whole install where it cannot.
// A package cannot switch off the script of a dependency, so the runtime is a devDependency and ships as a copy.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const scripts = dirname(fileURLToPath(import.meta.url));
const source = findRuntime();
const target = join(scripts, "..", "vendor", "onnxruntime");
const { version } = JSON.parse(readFileSync(join(source, "package.json"), "utf8"));

// A release serves every platform. Any other build is for the machine that makes it, at a quarter of the size.
const forAll = process.argv.includes("--all-platforms") || process.env.npm_command === "publish";
const binaries = forAll ? "bin" : join("bin", "napi-v6", process.platform, process.arch);
// Left out: the libraries for a GPU, of which DirectML is not under the MIT licence, and a second copy of macOS's.
const UNUSED = /\.(map|d\.ts)$|_providers_|(DirectML|dxcompiler|dxil)\.dll$|libonnxruntime(\.\d+){3}\.dylib$/;
const needed = (path) => !UNUSED.test(path);

rmSync(target, { recursive: true, force: true });
mkdirSync(target, { recursive: true });
for (const folder of ["dist", binaries]) {
  if (existsSync(join(source, folder))) {
    cpSync(join(source, folder), join(target, folder), { recursive: true, filter: needed });
  } else {
    console.warn(`ONNX Runtime has no build for ${process.platform}/${process.arch}. Use Ollama for explanations.`);
  }
}
writeFileSync(join(target, "package.json"), JSON.stringify({ version, type: "commonjs", main: "dist/index.js" }));

// The npm package holds no licence file, and its terms are word for word those of our own.
const notice = readFileSync(join(scripts, "..", "LICENSE"), "utf8")
  .replace(/^Copyright .*$/m, "Copyright (c) Microsoft Corporation")
  .concat(`\nThird-party notices: https://github.com/microsoft/onnxruntime/blob/v${version}/ThirdPartyNotices.txt\n`);
writeFileSync(join(target, "LICENSE"), notice);

function findRuntime() {
  try {
    return dirname(createRequire(import.meta.url).resolve("onnxruntime-node/package.json"));
  } catch {
    // With --global and a git URL, npm runs `prepare` without having installed anything in the clone.
    console.error(
      process.env.npm_config_global === "true"
        ? "npm cannot build a git URL globally. Run: npm pack URL, then npm install --global on the file that it writes."
        : "Building codegloss needs its devDependencies. Run: npm ci --include=dev",
    );
    process.exit(1);
  }
}
